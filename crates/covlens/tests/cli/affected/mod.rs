//! `covlens affected`: which tests an edit selects, and what running them does to the record.

mod blind_spots;
mod caches;
mod files;
mod go;
mod javascript;
mod listing;
mod running;
mod sources;
mod test_code;

use std::fs;

use crate::support::{ABCD, Project};

const NONE: [&str; 0] = [];
const TESTS_OF_ABC: &str = "\
import lib
def test_a(): assert lib.a() == 'a'
def test_b(): assert lib.b() == 'b'
def test_c(): assert lib.c() == 'c'
";
const ABC: [&str; 3] = ["test_a", "test_b", "test_c"];

fn abc() -> Project {
    recorded(&[("lib.py", ABCD), ("test_lib.py", TESTS_OF_ABC)])
}

/// A project whose tests have all passed in `covlens run`.
#[track_caller]
fn recorded(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.covlens("run").exits(0);
    project
}

/// The ids that `covlens affected` lists with these arguments, in its order.
#[track_caller]
fn listed(project: &Project, arguments: &str) -> Vec<String> {
    let answer = project.json(&format!("affected {arguments}"));
    let tests = answer["tests"].as_array().unwrap().iter();
    tests
        .map(|test| test["id"].as_str().unwrap().to_owned())
        .collect()
}

/// The ids of the affected tests without their files or packages, sorted.
#[track_caller]
pub fn selected(project: &Project) -> Vec<String> {
    let ids = listed(project, "");
    let names = ids.iter().map(|id| match id.split_once("::") {
        Some((_, name)) => name,
        None if id.starts_with("example.com/") => id.rsplit('.').next().unwrap(),
        None => id,
    });
    let mut names: Vec<_> = names.map(str::to_owned).collect();
    names.sort();
    names
}

/// Replaces the one place at which the file has `old`.
#[track_caller]
pub fn edit(project: &Project, path: &str, old: &str, new: &str) {
    let text = fs::read_to_string(project.root.join(path)).unwrap();
    assert_eq!(text.matches(old).count(), 1, "{old:?} in {path}");
    project.write(path, text.replace(old, new));
}

/// What the edit selects. It is undone afterwards.
#[track_caller]
pub fn selected_by(project: &Project, path: &str, old: &str, new: &str) -> Vec<String> {
    let before = fs::read(project.root.join(path)).unwrap();
    edit(project, path, old, new);
    let names = selected(project);
    project.write(path, before);
    names
}

/// What a new file selects. It is removed afterwards.
#[track_caller]
fn selected_by_new(project: &Project, path: &str, text: &str) -> Vec<String> {
    project.write(path, text);
    let names = selected(project);
    fs::remove_file(project.root.join(path)).unwrap();
    names
}
