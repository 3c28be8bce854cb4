use serde_json::json;

use crate::support::{ABCD, Project};

const LIB: &str = "\
def sign(n):
    if n < 0 and n != -1:
        n = -n

        return -1
    return 1
";

fn recorded() -> Project {
    let project = Project::with(&[
        ("lib.py", LIB),
        ("test_lib.py", "import lib\ndef test_it(): lib.sign(1)"),
    ]);
    project.covlens("run -- pytest").exits(0);
    project
}

#[test]
fn json_has_the_promised_shape() {
    let ratio = |covered, total| json!({"covered": covered, "total": total});
    let totals = json!({
        "lines": ratio(3, 5),
        "statements": ratio(3, 5),
        "branches": ratio(1, 2),
        "conditions": ratio(1, 2),
        "functions": ratio(1, 1),
        "paths": null,
    });
    let expected = json!({
        "schema": 1,
        "stale": false,
        "complete": true,
        "gaps": [], "owed_tests": 0,
        "commit": null,
        "branch": null,
        "label": null,
        "totals": totals,
        "tests": {"total": 1, "passed": 1, "failed": 0, "skipped": 0},
        "files": [{
            "path": "lib.py",
            "totals": totals,
            "has_source": true,
            "complexity": 3,
            "covered_lines": [1, 2, 6],
            "partial_lines": [2],
            "missed_lines": [3, 5],
        }],
        "skipped": [],
        "riskiest_functions": [],
        "labels": [],
        "imported_mutation": null,
    });
    assert_eq!(recorded().json("report"), expected);
}

#[test]
fn the_table_shows_missed_ranges_without_colour_in_a_pipe() {
    let expected = "\
File    Covered  Lines  Branches  Conditions  Functions  Missed lines
lib.py      3/5  60.0%     50.0%       50.0%     100.0%  3-5
-------------------------------------------------------
Total       3/5  60.0%     50.0%       50.0%     100.0%

Recorded 1 test (1 passed).
";
    assert_eq!(recorded().covlens("report").stdout, expected);
}

#[test]
fn one_file_is_shown_as_it_was_recorded() {
    let project = recorded();
    project.write("lib.py", "changed = True\n");
    let expected = "\
1 + def sign(n):
2 ~     if n < 0 and n != -1:  <- never true, condition at column 18 never evaluated
3 !         n = -n
";
    project
        .covlens("report lib.py")
        .exits(0)
        .prints(expected)
        .says("stale");
}

#[test]
fn markdown_is_a_table() {
    let row =
        "| lib.py | 60.0% (3/5) | 60.0% (3/5) | 50.0% (1/2) | 50.0% (1/2) | 100.0% (1/1) | 3-5 |";
    recorded()
        .covlens("report --format markdown")
        .exits(0)
        .prints(row);
}

#[test]
fn the_gate_compares_exactly() {
    let project = recorded();
    project.covlens("report --fail-under 60").exits(0);
    project
        .covlens("report --fail-under 60.01")
        .exits(1)
        .says("60.0% of the lines");
    project
        .covlens("report --fail-under NaN")
        .exits(2)
        .says("from 0 to 100");
}

#[test]
fn an_edited_removed_or_added_source_makes_the_record_stale() {
    let project = recorded();
    let is_stale =
        || project.json("report")["stale"] == true && project.json("tests")["stale"] == true;
    project.write("lib.py", LIB);
    assert!(!is_stale());
    project.write("new.py", ABCD);
    assert!(is_stale());
    project
        .covlens("report --fail-under 0")
        .exits(2)
        .says("new.py");
    std::fs::rename(project.root.join("lib.py"), project.root.join("new.py")).unwrap();
    std::fs::remove_file(project.root.join("new.py")).unwrap();
    assert!(is_stale());
}

#[test]
fn a_place_without_tests_is_explained() {
    let project = recorded();
    project
        .covlens("tests lib.py:1")
        .exits(0)
        .says("ran outside any test");
    project
        .covlens("tests lib.py:3")
        .exits(0)
        .says("no test reached lib.py:3");
    project
        .covlens("tests lib.py:4")
        .exits(0)
        .says("no measured statement");
    project
        .covlens("tests lib.py:7")
        .exits(2)
        .says("the file has 6 lines");
    project
        .covlens("tests lib.py")
        .exits(2)
        .says("a file and a line");
    project
        .covlens("tests src/LIB.py:1")
        .exits(2)
        .says("did you mean lib.py?");
}
