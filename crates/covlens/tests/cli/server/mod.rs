//! The team server. Each test runs on SQLite and on PostgreSQL.

/// Makes two tests of each function that takes a database.
macro_rules! on_both {
    ($(fn $name:ident($database:ident) $body:block)*) => {$(
        mod $name {
            use super::*;

            fn check($database: &Database) $body

            #[test]
            fn on_sqlite() {
                check(&Database::sqlite());
            }

            #[test]
            fn on_postgres() {
                check(&Database::postgres());
            }
        }
    )*};
}

mod access;
mod exchanging;
mod graphs;
pub mod harness;
mod in_chromium;
mod lasting;
mod limits;
mod live;
mod requirements;
mod settings;
mod tracing;

use serde_json::{Value, json};

use crate::diff::{commit, git, initialised, replace};
use crate::support::{ABCD, Project};
use harness::{ADMIN, Database, Server};

const TESTS: &str = "\
import lib
def test_a(): assert lib.a()
def test_b(): assert lib.b()
";

/// `ABCD` on `main`, where `a` and `b` are tested.
fn library(server: &Server) -> Project {
    let project = initialised(Project::with(&[("lib.py", ABCD), ("test_lib.py", TESTS)]));
    commit(&project);
    server.welcomes(project)
}

#[track_caller]
fn run_and_push(project: &Project, flags: &str) {
    project.covlens("run").exits(0);
    project.covlens(&format!("push {flags}")).exits(0);
}

/// Imports a report in which these of the four lines of `app.c` ran.
fn import(project: &Project, flags: &str, reached: &[u32]) {
    project.write("app.c", "a();\nb();\nc();\nd();\n");
    let lines = (1..=4).map(|it| format!("DA:{it},{}\n", u32::from(reached.contains(&it))));
    let report = format!("SF:app.c\n{}end_of_record\n", String::from_iter(lines));
    project.write(".git-ignored/lcov.info", report);
    project
        .covlens(&format!("import .git-ignored/lcov.info {flags}"))
        .exits(0);
}

/// A repository whose only source is `app.c`.
fn app(server: &Server) -> Project {
    let files = [
        (".gitignore", ".git-ignored\n"),
        ("app.c", "a();\nb();\nc();\nd();\n"),
    ];
    let project = initialised(Project::with(&files));
    commit(&project);
    server.welcomes(project)
}

fn ratio(covered: u64, total: u64) -> Value {
    json!({ "covered": covered, "total": total })
}

/// A link is `project branch`, and perhaps the branch that it is measured on.
fn requirement(name: &str, links: &[&str]) -> Value {
    let links = links.iter().map(|link| {
        let words = Vec::from_iter(link.split(' '));
        json!({ "project": words[0], "branch": words[1], "measured_on": words.get(2) })
    });
    json!({ "name": name, "links": Value::from_iter(links) })
}

fn require(server: &Server, name: &str, links: &[&str]) {
    server.admin("POST /api/v1/requirements", requirement(name, links));
}
