//! Copies that start or end inside a statement.

use std::ops::Range;

use super::{OTHER, TOTAL, assert_no_clones, clones};
use crate::support::Project;

/// A row for each number, which takes the place of `@`.
fn rows(row: &str, numbers: Range<usize>) -> String {
    let numbered = numbers.map(|it| row.replace('@', &it.to_string()) + "\n");
    numbered.collect()
}

fn table(rows: &str) -> String {
    format!("TABLE = [\n{rows}]\n")
}

#[test]
fn eleven_shared_rows_are_a_copy_and_ten_are_not() {
    let holders = [
        ("py", "TABLE = [\n", "    (@, 'name@'),", "]\n"),
        ("py", "call(\n", "    option@=@,", ")\n"),
        ("py", "TEXT = '''\n", "Line @ of a text.", "'''\n"),
        ("py", "'''\n", "Line @ of a docstring.", "'''\n"),
        ("js", "const text = `\n", "Line @ of a text.", "`;\n"),
        ("go", "package p; var t = []Row{\n", "{@, \"n@\"},", "}\n"),
    ];
    for (extension, head, row, tail) in holders {
        let (a, b) = (format!("a.{extension}"), format!("b.{extension}"));
        let holder = |numbers| format!("{head}{}{tail}", rows(row, numbers));
        let project = Project::with(&[(&a, &holder(0..20)), (&b, &holder(9..30))]);
        assert_eq!(clones(&project, ""), [format!("{a}:11-21 {b}:2-12")]);

        project.write(&b, holder(10..30));
        assert_no_clones(&project, "");
    }
}

#[test]
fn lines_that_only_start_or_end_alike_do_not_lengthen_a_copy() {
    let shared = rows("    (@, 'name@'),", 0..10);
    let around = |it| {
        table(&format!(
            "    ({it}, 'same'),\n{shared}    ('same', {it}),\n"
        ))
    };
    let project = Project::with(&[("a.py", &around(50)), ("b.py", &around(60))]);
    assert_no_clones(&project, "");
}

#[test]
fn a_table_that_repeats_itself_is_no_clone() {
    let project = Project::with(&[("a.py", &table(&rows("    (@, 'name@'),", 0..15).repeat(3)))]);
    assert_no_clones(&project, "");
}

#[test]
fn padding_in_two_tables_is_no_clone() {
    let padded = |count| table(&"    'unused',\n".repeat(count));
    let project = Project::with(&[("a.py", &padded(30)), ("b.py", &padded(40))]);
    assert_no_clones(&project, "");
}

#[test]
fn a_clone_goes_on_into_the_equal_rows_of_a_table() {
    let source = |count| TOTAL.to_owned() + &table(&rows("    (@, 'name@'),", 0..count));
    let project = Project::with(&[("a.py", &source(20)), ("b.py", &source(30))]);
    assert_eq!(clones(&project, ""), ["a.py:1-32 b.py:1-32"]);
}

#[test]
fn a_neighbour_that_ends_with_the_same_wrapped_call_is_left_off() {
    let source = |head| format!("{head}\n    return f(\n 1,\n 2,\n 3,\n)\n{TOTAL}");
    let project = Project::with(&[
        ("a.py", &source("def a():")),
        ("b.py", &source("def b(x):")),
    ]);
    assert_eq!(clones(&project, ""), ["a.py:7-17 b.py:7-17"]);
}

#[test]
fn a_few_more_rows_in_some_places_are_no_second_clone() {
    let source = |count| table(&rows("    (@, 'name@'),", 0..count));
    let project = Project::with(&[
        ("a.py", &source(40)),
        ("b.py", &source(42)),
        ("c.py", &source(43)),
    ]);
    assert_eq!(clones(&project, ""), ["a.py:1-41 b.py:1-41 c.py:1-41"]);
}

#[test]
fn imports_do_not_make_the_lines_around_them_long() {
    let (imports, constants) = (rows("import m@", 0..20), rows("LIMIT_@ = @", 0..6));
    let shared = format!("'''About.'''\n{imports}{constants}");
    let project = Project::with(&[("a.py", &shared), ("b.py", &format!("{shared}{OTHER}"))]);
    assert_no_clones(&project, "");
}

#[test]
fn a_part_of_a_clone_is_listed_unless_nearly_all_its_places_are_known() {
    let source = |count| table(&rows("    (@, 'name@'),", 0..count));
    let whole = source(40);
    let project = Project::with(&[("a.py", &whole), ("b.py", &whole), ("z.py", &source(12))]);
    assert_eq!(
        clones(&project, ""),
        ["a.py:1-42 b.py:1-42", "a.py:1-13 b.py:1-13 z.py:1-13"]
    );

    project.write("c.py", &whole);
    project.write("d.py", &whole);
    assert_eq!(
        clones(&project, ""),
        ["a.py:1-42 b.py:1-42 c.py:1-42 d.py:1-42"]
    );
}
