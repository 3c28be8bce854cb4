//! Copies that are tested in one place but not in another.

use serde_json::{Value, json};

use super::{TOTAL, renamed};
use crate::support::Project;

const CALLS_A: &str = "\
from types import SimpleNamespace as Item
import a, b
a.total([Item(price=9, count=200), Item(price=99)], 10)
";

fn after_running(script: &str) -> Project {
    let project = Project::with(&[("a.py", TOTAL), ("b.py", &renamed()), ("main.py", script)]);
    project.covlens("run -- python main.py").exits(0);
    project
}

fn only_clone(project: &Project) -> Value {
    project.json("duplicates")["clones"][0].take()
}

#[test]
fn the_place_that_tests_miss_is_pointed_out() {
    let project = after_running(CALLS_A);
    let clone = only_clone(&project);
    assert_eq!(clone["unevenly_tested"], true);
    assert_eq!(
        clone["places"][0]["coverage"],
        json!({"covered": 10, "total": 11})
    );
    assert_eq!(
        clone["places"][1]["coverage"],
        json!({"covered": 1, "total": 11})
    );
    project.covlens("duplicates").exits(0).prints(
        "\
11 lines in 2 places, unevenly tested
  a.py:1-11  10/11 lines covered
  b.py:1-11  only 1/11 lines covered
",
    );
}

#[test]
fn places_that_are_tested_alike_are_not_pointed_out() {
    let clone = only_clone(&after_running("import a, b\n"));
    assert_eq!(clone["places"][1]["coverage"]["covered"], 1);
    assert_eq!(clone["unevenly_tested"], false);
}

#[test]
fn nothing_is_said_of_a_file_that_changed_since_the_run() {
    let project = after_running(CALLS_A);
    project.write("b.py", format!("\n{}", renamed()));
    let clone = only_clone(&project);
    assert_eq!(clone["places"][0]["coverage"]["covered"], 10);
    assert_eq!(clone["places"][1]["coverage"], Value::Null);
    assert_eq!(clone["unevenly_tested"], false);
}
