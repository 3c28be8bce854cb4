//! The terminal, Markdown and GitHub's annotations.

use super::*;

/// Has a line of each verdict. Returns the base's short commit too.
fn with_every_verdict() -> (Project, String) {
    let project = library();
    record(&project);
    replace(&project, "test_lib.py", "lib.b()", "pass");
    replace(
        &project,
        "lib.py",
        "    return 'a'",
        "    x = 1\n    return 2 if x else 3",
    );
    replace(
        &project,
        "lib.py",
        "    return 'd'",
        "    x = 4\n\n    return x",
    );
    record(&project);
    let commit = git(&project, "rev-parse main")[..7].to_owned();
    (project, commit)
}

#[test]
fn the_terminal_shows_the_diff_with_a_verdict_beside_each_line() {
    let (project, commit) = with_every_verdict();
    let expected = format!(
        "\
lib.py  25.0% (1/4)
            1   def a():
              -     return 'a'
covered     2 +     x = 1
partial     3 +     return 2 if x else 3  <- never false
            4   def b():
lost        5       return 'b'
            6   def c():
            7       return 'c'
            8   def d():
              -     return 'd'
missed      9 +     x = 4
           10 +
missed     11 +     return x

Covered 1 of 4 lines changed since main ({commit}): 25.0%, 1 partial, 2 missed.
Lost the coverage of 1 line that did not change.
"
    );
    assert_eq!(project.covlens("diff").exits(0).stdout, expected);
}

#[test]
fn markdown_has_the_gates_a_table_and_the_lines_that_need_a_test() {
    let (project, _) = with_every_verdict();
    (project
        .covlens("diff --format markdown --fail-under 80")
        .exits(1))
    .prints("- **Failed:** 25.0% of the changed lines are covered")
    .prints("| lib.py | 25.0% (1/4) | 3 | 9-11 | 5 |\n")
    .prints("```diff\n")
    .prints("\n+ missed      9     x = 4\n");
    edit(&project, "lib.py", 'c');
    (project
        .covlens("diff --format markdown --fail-under 80")
        .exits(2))
    .prints("> **Warning:** the record is stale")
    .prints("> **Warning:** a gate cannot judge");
}

#[test]
fn github_gets_an_annotation_for_each_run_of_lines() {
    let (project, _) = with_every_verdict();
    let output = project
        .covlens("diff --format github --fail-under 80")
        .exits(1);
    let lines: Vec<_> = output.stdout.lines().collect();
    assert!(lines[0].starts_with("::error title=Coverage gate::25.0%25 of the changed lines"));
    assert!(lines[1].starts_with("::notice title=Coverage of the change::Covered 1 of 4"));
    assert_eq!(
        lines[2..],
        [
            "::warning file=lib.py,line=3,endLine=3,title=Partly covered::Line 3: never false.",
            "::warning file=lib.py,line=5,endLine=5,title=Coverage lost::No test reaches line 5 any more.",
            "::warning file=lib.py,line=9,endLine=11,title=Not covered::No test reaches lines 9-11.",
        ]
    );
    let lenient = project.covlens("diff --format github --lenient").stdout;
    assert!(!lenient.contains("Partly covered"), "{lenient}");
}

#[test]
fn names_and_code_stay_text_in_every_format() {
    let project = library();
    let name = "<b>|@team,100%:\n::error::\u{1b}[1m.py";
    project.write(name, "x = '''\u{1b}[2J\n````\n</details>'''\n");
    record(&project);
    assert_eq!(project.json("diff")["files"][0]["path"], name);

    let mut coloured = project.command(crate::support::COVLENS);
    let coloured = crate::support::Output::of(coloured.arg("diff").env("CLICOLOR_FORCE", "1"));
    coloured
        .prints("\u{1b}[31mmissed")
        .prints(r"x = '''\u{1b}[2J")
        .prints(r"\n::error::\u{1b}[1m.py");

    (project.covlens("diff --format markdown"))
        .prints(r"| &lt;b&gt;\|@&#8203;team,100%:\\n::error::\\u{1b}\[1m.py | 0.0% (0/1) |")
        .prints("\n`````diff\n");
    (project.covlens("diff --format github"))
        .prints(r"file=<b>|@team%2C100%25%3A%0A%3A%3Aerror%3A%3A\u{1b}[1m.py,line=1,");

    // GitHub reads commands from standard error too.
    project.write(name, "def (:\n");
    let refused = project
        .covlens("diff --format github --fail-under 1")
        .exits(2);
    let mut warnings = refused.stderr.lines();
    assert!(
        warnings.all(|it| it.starts_with("covlens: ")),
        "{refused:?}"
    );
}

#[test]
fn a_name_is_no_link_and_code_cannot_turn_the_line_round() {
    let project = library();
    project.write("www.example.com/a.py", "x = '\u{202e}'\n");
    record(&project);
    project.covlens("diff").prints(r"x = '\u{202e}'");
    let markdown = project.covlens("diff --format markdown");
    markdown.prints("| www&#8203;.example.com/a.py |");
}

#[test]
fn the_markdown_of_a_huge_change_fits_into_a_comment() {
    let project = library();
    for number in 0..600 {
        project.write(
            &format!("a_long_name_for_a_folder/module_{number}.py"),
            ABCD,
        );
    }
    record(&project);
    let output = project.covlens("diff --format markdown").exits(0);
    let output = output
        .prints("Covered 0 of 4800 lines")
        .prints("There is no room for");
    assert!(output.stdout.len() < 65_536);
    assert!(output.stdout.ends_with("</details>\n"));
}
