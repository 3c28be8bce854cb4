//! Where clones start and end, and what share of a file they make up.

use serde_json::json;

use super::{OTHER, TOTAL, assert_no_clones, clones, renamed, shares};
use crate::support::Project;

#[test]
fn a_copy_is_found_without_a_record_and_nothing_is_written() {
    let project = Project::with(&[("a.py", TOTAL), ("b.py", &format!("{OTHER}{}", renamed()))]);
    let answer = project.json("duplicates");
    let place =
        |path, start, end| json!({"path": path, "start": start, "end": end, "coverage": null});
    assert_eq!(answer["schema"], 1);
    assert_eq!(
        answer["clones"],
        json!([{
            "lines": 11,
            "places": [place("a.py", 1, 11), place("b.py", 2, 12)],
            "unevenly_tested": false,
        }])
    );
    assert!(!project.root.join(".covlens").exists());

    let expected = "\
11 lines in 2 places
  a.py:1-11
  b.py:2-12

File  Duplicated   Share
a.py       11/11  100.0%
b.py       11/12   91.6%

Compared 2 files and found 1 clone. 95.6% (22/23) of the lines are duplicated.
";
    assert_eq!(project.covlens("duplicates").exits(0).stdout, expected);
}

#[test]
fn ten_lines_are_no_copy_unless_asked_for() {
    let shorter = TOTAL.replace("    result = 0\n", "");
    let project = Project::with(&[("a.py", &shorter), ("b.py", &format!("{OTHER}{shorter}"))]);
    (project.covlens("duplicates").exits(0)).prints("No copies of 11 lines or more in 2 files.");
    assert_eq!(clones(&project, "--min-lines 10"), ["a.py:1-10 b.py:2-11"]);

    project.write("b.py", shorter.replace("    for", "    # Why.\n\n    for"));
    assert_no_clones(&project, "");
}

#[test]
fn the_least_length_can_be_raised_but_not_be_nothing() {
    let project = Project::with(&[("a.py", TOTAL), ("b.py", TOTAL)]);
    assert_no_clones(&project, "--min-lines 12");
    assert_no_clones(&project, "--min-lines 4294967295");
    (project.covlens("duplicates --min-lines 0").exits(2)).says("--min-lines");
}

#[test]
fn identical_files_are_duplicated_from_first_line_to_last() {
    let text = format!("# Licence\n'''About.'''\nimport os\n\n{TOTAL}\n# The end\n");
    let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let project = Project::with(&[("a.py", &text), ("b.py", &from_windows), ("c.py", OTHER)]);
    assert_eq!(clones(&project, ""), ["a.py:1-17 b.py:1-17"]);
    assert_eq!(
        shares(&project, ""),
        ["a.py 17/17", "b.py 17/17", "c.py 0/1"]
    );
}

#[test]
fn a_clone_is_reported_once_with_all_its_places() {
    let twice = format!("{TOTAL}{OTHER}{}", renamed());
    let project = Project::with(&[("a.py", TOTAL), ("b.py", TOTAL), ("c.py", &twice)]);
    assert_eq!(
        clones(&project, ""),
        ["a.py:1-11 b.py:1-11 c.py:1-11 c.py:13-23"]
    );
}

#[test]
fn a_part_with_more_places_is_a_clone_of_its_own_and_its_lines_count_once() {
    let longer = |text: &str| format!("{text}{OTHER}del os\nprint(1, 2)\n");
    let project = Project::with(&[
        ("a.py", &longer(TOTAL)),
        ("b.py", &longer(&renamed())),
        ("c.py", TOTAL),
    ]);
    assert_eq!(
        clones(&project, ""),
        ["a.py:1-11 b.py:1-11 c.py:1-11", "a.py:1-14 b.py:1-14"]
    );
    assert_eq!(
        shares(&project, ""),
        ["a.py 14/14", "b.py 14/14", "c.py 11/11"]
    );
}

#[test]
fn a_block_that_repeats_in_a_row_is_one_clone() {
    let project = Project::with(&[("a.py", &TOTAL.repeat(4))]);
    assert_eq!(
        clones(&project, ""),
        ["a.py:1-11 a.py:12-22 a.py:23-33 a.py:34-44"]
    );
}

#[test]
fn one_line_repeated_is_one_clone_of_two_halves() {
    let project = Project::with(&[("a.py", &"x = f(x) + 1\n".repeat(20_000))]);
    assert_eq!(clones(&project, ""), ["a.py:1-10000 a.py:10001-20000"]);

    project.write("a.py", "x = f(x) + 1\n".repeat(21));
    assert_no_clones(&project, "");
}

#[test]
fn the_ends_of_neighbouring_functions_are_no_part_of_a_clone() {
    let project = Project::with(&[
        (
            "a.py",
            &format!("def a():\n    return 1\n{TOTAL}def b():\n    pass\n"),
        ),
        (
            "b.py",
            &format!("def c(x):\n    return 2\n{TOTAL}def d():\n    yield\n"),
        ),
    ]);
    assert_eq!(clones(&project, ""), ["a.py:3-13 b.py:3-13"]);
}

#[test]
fn another_operator_makes_other_code() {
    let project = Project::with(&[("a.py", TOTAL), ("b.py", &TOTAL.replace('*', "/"))]);
    assert_no_clones(&project, "");
}
