//! `covlens suspects`, on small projects with a known fault.

mod clues;
mod deep;
mod evidence;
mod locators;

use serde_json::Value;

use crate::support::{ABCD, Project};

const PYTEST: &str = "run -- python3 -m pytest -q";

/// Records tests that each call the functions in their name, and fail if that ends in `x`.
fn calling(names: &[&str]) -> Project {
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", &tests_calling(names))]);
    project.covlens(PYTEST);
    project
}

fn tests_calling(names: &[&str]) -> String {
    let mut text = "import lib\n".to_owned();
    for name in names {
        text += &format!("def test_{name}():\n");
        for function in name.chars().filter(|it| ('a'..='d').contains(it)) {
            text += &format!("    lib.{function}()\n");
        }
        text += if name.ends_with('x') {
            "    assert False\n"
        } else {
            "    pass\n"
        };
    }
    text
}

fn failing(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.covlens(PYTEST).exits(1);
    project
}

#[track_caller]
fn suspects(project: &Project, arguments: &str) -> Vec<Value> {
    let answer = project.json(&format!("suspects {arguments}"));
    answer["suspects"].as_array().unwrap().clone()
}

/// Each function with its score, best first.
#[track_caller]
fn scores(project: &Project, arguments: &str) -> Vec<(String, f64)> {
    let suspects = suspects(project, &format!("--level function {arguments}"));
    let pair = |it: &Value| {
        (
            it["function"].as_str().unwrap().to_owned(),
            it["score"].as_f64().unwrap(),
        )
    };
    suspects.iter().map(pair).collect()
}

fn place(suspect: &Value) -> String {
    format!("{}:{}", suspect["path"].as_str().unwrap(), suspect["line"])
}

/// The place that comes first, in no tie.
#[track_caller]
fn prime_suspect(project: &Project, arguments: &str) -> String {
    let suspects = suspects(project, arguments);
    assert_eq!(suspects[0]["tied"], 1, "{suspects:#?}");
    place(&suspects[0])
}
