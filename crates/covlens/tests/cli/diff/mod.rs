//! `covlens diff`, in real git repositories.

mod bases;
mod carrying;
mod catching_up;
mod clauses;
mod files;
mod formats;
mod gates;
mod lines;
mod lost;
mod recipe;

use serde_json::Value;

use crate::support::{ABCD, Project};

/// Reaches lines 2 and 4 of `ABCD`, but not 6 and 8.
const TESTS: &str = "import lib\ndef test_a(): lib.a()\ndef test_b(): lib.b()\n";

/// With `files` committed on `main`, and the branch `topic` checked out.
fn repository(files: &[(&str, &str)]) -> Project {
    on_topic(Project::with(files))
}

fn library() -> Project {
    repository(&[("lib.py", ABCD), ("test_lib.py", TESTS)])
}

pub fn on_topic(project: Project) -> Project {
    let project = initialised(project);
    commit(&project);
    git(&project, "checkout -qb topic");
    project
}

pub fn initialised(mut project: Project) -> Project {
    project.env.extend(
        [
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("GIT_AUTHOR_NAME", "A"),
            ("GIT_AUTHOR_EMAIL", "a@example.com"),
            ("GIT_COMMITTER_NAME", "A"),
            ("GIT_COMMITTER_EMAIL", "a@example.com"),
            ("GIT_ALLOW_PROTOCOL", "file"),
            ("PYTHONDONTWRITEBYTECODE", "1"),
        ]
        .map(|(name, value)| (name, value.to_owned())),
    );
    git(&project, "init -qb main");
    project
}

#[track_caller]
pub fn git(project: &Project, arguments: &str) -> String {
    let output = project.plain(&format!("git {arguments}")).exits(0);
    output.stdout.trim().to_owned()
}

#[track_caller]
pub fn commit(project: &Project) {
    git(project, "add -A");
    git(project, "commit -qm change");
}

/// Goes on in another folder beside the project, such as a clone of it.
fn enter(project: &mut Project, name: &str) {
    project.root.set_file_name(name);
}

#[track_caller]
pub fn replace(project: &Project, path: &str, old: &str, new: &str) {
    let text = std::fs::read_to_string(project.root.join(path)).unwrap();
    assert!(text.contains(old), "no {old:?} in {path}");
    project.write(path, text.replacen(old, new, 1));
}

/// Gives a function of `ABCD` another body.
#[track_caller]
fn edit(project: &Project, path: &str, function: char) {
    replace(
        project,
        path,
        &format!("'{function}'"),
        &format!("'{function}!'"),
    );
}

#[track_caller]
fn record(project: &Project) {
    project.covlens("run -- python -m pytest -q").exits(0);
}

/// One line per file, such as `lib.py covered 2 4 missed 6`.
#[track_caller]
fn verdicts(project: &Project, arguments: &str) -> Vec<String> {
    let answer = project.json(arguments);
    answer["files"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect()
}

fn describe(file: &Value) -> String {
    let mut words = vec![file["path"].as_str().unwrap().to_owned()];
    for verdict in ["covered", "partial", "missed", "lost"] {
        let lines = file[format!("{verdict}_lines")].as_array().unwrap();
        if !lines.is_empty() {
            words.push(verdict.to_owned());
            words.extend(lines.iter().map(Value::to_string));
        }
    }
    words.join(" ")
}

#[track_caller]
fn assert_diff(project: &Project, expected: &[&str]) {
    assert_eq!(verdicts(project, "diff"), expected);
}

#[track_caller]
fn verdicts_after(project: &Project, command: &str) -> Vec<String> {
    project.covlens(command).exits(0);
    verdicts(project, "diff")
}
