//! `covlens deploy-workflows`: the files, what their steps do, and what they keep out of a run.

mod exclusions;
mod files;
mod languages;
mod machine;
mod permissions;
mod steps;

use std::fs;

use serde_json::Value;

use crate::diff::{commit, git, initialised, replace};
use crate::support::{self, ABCD, Output, Project};

const DASHBOARD: &str = ".github/workflows/dashboard.yml";
const MUTATE: &str = ".github/workflows/mutate.yml";
const DEPLOY: &str = "deploy-workflows --target .";

const TESTS: &str = "\
import lib
def test_a(): assert lib.a() == 'a'
def test_b(): lib.b()
";
const PYTHON: [(&str, &str); 2] = [("lib.py", ABCD), ("test_lib.py", TESTS)];

fn repository(files: &[(&str, &str)]) -> Project {
    let project = initialised(Project::with(files));
    commit(&project);
    project
}

#[track_caller]
fn deployed(files: &[(&str, &str)]) -> Project {
    let project = repository(files);
    project.covlens(DEPLOY).exits(0);
    lint(&project).exits(0);
    project
}

fn lint(project: &Project) -> Output {
    // actionlint passes over the scripts in silence if it cannot run this.
    let shellcheck = support::repository().join(".tools/actionlint/bin/shellcheck");
    assert!(shellcheck.exists(), "no shellcheck: run scripts/test");
    let shellcheck = shellcheck.to_str().unwrap();
    let arguments = ["-shellcheck", shellcheck, DASHBOARD, MUTATE];
    project.tool("actionlint/bin/actionlint", &arguments)
}

fn read(project: &Project, path: &str) -> String {
    fs::read_to_string(project.root.join(path)).unwrap()
}

/// By the YAML parser that Mocha brings.
fn parsed(project: &Project, path: &str) -> Value {
    let parser = "javascript/runners/node_modules/js-yaml/bin/js-yaml.js";
    serde_json::from_str(&project.tool(parser, &[path]).exits(0).stdout).unwrap()
}

fn steps_of(job: &Value) -> &[Value] {
    job["steps"].as_array().unwrap()
}
