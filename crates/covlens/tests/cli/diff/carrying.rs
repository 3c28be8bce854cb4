//! What becomes of a record's hits when its sources are edited.

use super::*;
use crate::go::with_go;

#[test]
fn edits_since_the_record_start_missed_and_earlier_ones_keep_their_hits() {
    let project = library();
    edit(&project, "lib.py", 'a');
    record(&project);
    edit(&project, "lib.py", 'b');
    replace(&project, "lib.py", "def a", "# Moves every line.\ndef a");
    project.write("new.py", "x = 1\n");

    assert_diff(&project, &["lib.py covered 3 missed 5", "new.py missed 1"]);
    assert_eq!(project.json("diff")["stale"], true);
    project.covlens("diff").exits(0).says("the record is stale");
}

const BRANCHES: &str = "\
def f(x):
    if x:
        x = 1
    try:
        x += 1
    except KeyError:
        pass
    return x
f(0), f(1)
";

/// The verdicts on all lines of a script that was recorded before its first commit, and then edited.
#[track_caller]
fn carried(text: &str, old: &str, new: &str) -> Vec<String> {
    let project = initialised(Project::with(&[("a.py", text)]));
    project.covlens("run -- python a.py").exits(0);
    replace(&project, "a.py", old, new);
    verdicts(&project, "diff")
}

#[test]
fn only_new_and_edited_statements_start_missed() {
    let cases = [
        ("    return x\n", "", "covered 1 2 3 4 5 8 missed 7"),
        ("x = 1", "x = (1)  # One.", "covered 1 2 3 4 5 8 9 missed 7"),
        ("if x:", "if not x:", "covered 1 3 4 5 8 9 missed 2 7"),
        ("f(x):", "f(x=0):", "covered 2 3 4 5 8 9 missed 1 7"),
        // It shares a probe with the statement before it.
        (
            "    if x:",
            "    pass\n    if x:",
            "covered 1 3 4 5 6 9 10 missed 2 8",
        ),
        (
            "x = 1\n",
            "x = 1\n    else:\n        x = 2\n",
            "covered 1 2 3 6 7 10 11 missed 5 9",
        ),
        ("KeyError", "OSError", "covered 1 2 3 4 5 8 9 missed 7"),
        (
            "    return x",
            "    if False:\n        return x",
            "covered 1 2 3 4 5 10 missed 7 8 9",
        ),
    ];
    for (old, new, expected) in cases {
        assert_eq!(
            carried(BRANCHES, old, new),
            [format!("a.py {expected}")],
            "{new}"
        );
    }
}

#[test]
fn an_edit_on_a_later_line_makes_the_whole_statement_missed() {
    let text = "x = [\n    1,\n]\ny = 2\n";
    assert_eq!(carried(text, "1,", "2,"), ["a.py covered 4 missed 1"]);
}

#[test]
fn a_source_that_no_longer_parses_is_named() {
    let project = library();
    record(&project);
    replace(&project, "lib.py", "def c():", "def c(:");
    assert_diff(&project, &[]);
    project
        .covlens("diff")
        .prints("Not measured:\n  lib.py:5: ");
}

#[test]
fn hits_follow_a_file_that_is_renamed_or_given_other_line_ends() {
    let project = library();
    edit(&project, "lib.py", 'a');
    record(&project);
    git(&project, "mv lib.py shop.py");
    assert_diff(&project, &["shop.py covered 2"]);
    edit(&project, "shop.py", 'b');
    replace(&project, "shop.py", "def a():\n", "\u{feff}def a():\r\n");
    assert_diff(&project, &["shop.py covered 2 missed 4"]);
}

#[test]
fn hits_are_carried_in_javascript_and_go() {
    let javascript = "function f() {\n  let x = 1;\n  return x;\n}\nf();\n";
    let go = "package main\nfunc main() {\n\tx := 1\n\tprintln(x)\n}\n";
    let module = ("go.mod", "module example.com/m\n\ngo 1.22\n");
    let files = [("a.js", javascript), ("m.go", go), module];
    let project = initialised(with_go(Project::with(&files)));
    project
        .covlens("run -- sh -c 'node a.js && go run .'")
        .exits(0);
    replace(&project, "a.js", "  let x = 1;", "  // Two.\n  let x = 2;");
    replace(&project, "m.go", "\tx := 1", "\t// Two.\n\tx := 2");
    assert_diff(
        &project,
        &["a.js covered 4 6 missed 3", "m.go covered 5 missed 4"],
    );
}

#[test]
fn lines_that_stay_keep_their_tests() {
    let project = library();
    record(&project);
    replace(&project, "lib.py", "def c():\n    return 'c'\n", "");
    replace(
        &project,
        "lib.py",
        "def a():\n",
        "# Moves every line.\ndef a():\n    x = 1\n",
    );
    project.covlens("run --append -- python -c pass").exits(0);
    assert_eq!(project.tests_at("lib.py:3"), [""; 0]);
    assert_eq!(project.tests_at("lib.py:4"), ["test_a"]);
    assert_eq!(project.tests_at("lib.py:6"), ["test_b"]);
    assert_eq!(project.lines("lib.py", "missed"), [3, 8]);
}

#[test]
fn code_that_ran_unmeasured_stays_listed_after_an_edit_to_its_comments() {
    let test = "import subprocess, sys
def test_it(): subprocess.check_call([sys.executable, '-I', 'tool.py'])
";
    let project = repository(&[("tool.py", "x = 1\n"), ("test_tool.py", test)]);
    record(&project);
    project.write("tool.py", "x = 1  # One.\n");
    project.covlens("run --append -- python -c pass").exits(0);
    assert_eq!(project.json("diff")["skipped"][0]["path"], "tool.py");
}

#[test]
fn an_edit_to_tests_since_the_record_is_warned_of() {
    let project = library();
    edit(&project, "lib.py", 'a');
    record(&project);
    let warning = "have changed since the record, and may now reach other lines: test_lib.py";
    replace(&project, "test_lib.py", "lib.a()", "pass");
    project.covlens("diff").exits(0).says(warning);
    git(&project, "rm -qf test_lib.py");
    project.covlens("diff").exits(0).says(warning);
}
