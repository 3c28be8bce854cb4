//! Paths in records that are added to, merged and carried over edits.

use serde_json::json;

use super::{TWO_IFS, has_paths};
use crate::support::Project;

const TESTS: &str = "\
import lib
def test_both(): lib.grade(1, 1)
def test_neither(): lib.grade(0, 0)
def test_other(): lib.other(1)
";

fn library(other_result: u8) -> String {
    format!("def other(a):\n    if a:\n        return {other_result}\n{TWO_IFS}")
}

fn project() -> Project {
    Project::with(&[("lib.py", &library(1)), ("test_lib.py", TESTS)])
}

#[test]
fn a_selective_run_keeps_the_paths_of_unchanged_functions_and_records_the_others() {
    let project = project();
    project.covlens("run --paths").exits(0);
    project.write("lib.py", format!("\n\n{}", library(2)));
    project
        .covlens("affected --run")
        .exits(0)
        .says("1 of 3 tests");
    let report = project.json("report lib.py");
    has_paths(&report, "grade", 4, 6);
    has_paths(&report, "other", 1, 3);
}

#[test]
fn the_paths_of_shards_add_up_unless_one_lacks_them() {
    let project = project();
    for (name, flag) in [("both", "--paths"), ("neither", "--paths"), ("other", "")] {
        project
            .covlens(&format!("run {flag} -- pytest -k {name}"))
            .exits(0);
        project.covlens(&format!("export {name}.covlens")).exits(0);
    }
    project
        .covlens("import both.covlens neither.covlens")
        .exits(0);
    has_paths(&project.json("report lib.py"), "grade", 4, 6);

    project.covlens("import --append other.covlens").exits(0);
    let totals = &project.json("report")["totals"];
    assert_eq!(totals["paths"], json!(null));
    assert_eq!(totals["branches"], json!({ "covered": 5, "total": 6 }));
    assert_eq!(project.tests_at("lib.py:6"), ["test_both"]);
}

#[test]
fn adding_paths_to_a_record_without_them_is_warned_of() {
    let project = project();
    project.covlens("run").exits(0);
    let output = project.covlens("run --paths --append -- pytest -k both");
    output.exits(0).says("paths are left out");
    assert_eq!(project.json("report")["totals"]["paths"], json!(null));
}

#[test]
fn a_record_with_paths_serves_the_other_commands() {
    let project = project();
    let failing = format!("{TESTS}def test_wrong(): assert lib.other(1) == 2\n");
    project.write("test_lib.py", failing);
    project.covlens("run --paths --counts").exits(1);
    assert_eq!(project.json("suspects")["suspects"][0]["function"], "other");

    project.write("lib.py", library(2));
    project.covlens("run --paths").exits(0);
    let mutants = &project.json("mutate")["files"]["lib.py"]["mutants"];
    assert!(
        mutants
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["status"] == "Killed")
    );
    has_paths(&project.json("report lib.py"), "grade", 4, 6);
}

#[test]
fn a_mirror_records_paths() {
    let source = "function f(a) { if (a) return 1; return 2 }\nf(1)";
    let project = Project::with(&[("main.js", source)]);
    project
        .covlens("instrument --paths --out ../mirror")
        .exits(0);
    project.plain("node ../mirror/main.js").exits(0);
    project.covlens("import ../mirror").exits(0);
    has_paths(&project.json("report main.js"), "f", 1, 3);
}
