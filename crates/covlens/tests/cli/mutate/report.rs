//! What is shown, and what may be asked for.

use std::fs;

use serde_json::json;

use super::{ADULT, adult, mutate};
use crate::support::Project;

#[test]
fn a_survivor_is_shown_as_a_diff_with_its_tests_and_a_hint() {
    let project = adult();
    (project.covlens("mutate").exits(0))
        .prints("lib.py:2  survived: boundary")
        .prints("  -     return age >= 18\n  +     return age > 18\n")
        .prints("reached by: test_lib.py::test_adult")
        .prints("hint: test a case in which both sides are equal")
        .prints("No passing test reaches the mutants on these lines:\n  lib.py: 4\n")
        .prints("Mutation score: ");
    assert_eq!(
        fs::read_to_string(project.root.join("lib.py")).unwrap(),
        ADULT
    );
}

#[test]
fn json_follows_strykers_schema_even_when_it_has_to_record_first() {
    let report = mutate(&adult(), "");
    let answer = &report.0;
    assert_eq!(answer["schemaVersion"], "2");
    assert_eq!(
        (&answer["stale"], &answer["complete"]),
        (&json!(false), &json!(true))
    );
    assert_eq!(answer["files"]["lib.py"]["source"], ADULT);

    let killed = report.giving("age < 18");
    let test = "test_lib.py::test_adult";
    assert_eq!((killed.status(), killed.killer()), ("Killed", test));
    assert_eq!(killed.json["coveredBy"], json!([test]));
    assert_eq!(answer["testFiles"]["test_lib.py"]["tests"][0]["id"], test);
    assert_eq!(report.giving("price - 2").status(), "NoCoverage");
}

#[test]
fn the_gate_goes_by_the_share_that_the_tests_notice() {
    let project = adult();
    project.covlens("mutate --fail-under 10").exits(0);
    (project.covlens("mutate --fail-under 90").exits(1)).says("less than the 90% required");
}

#[test]
fn comments_skip_a_line_a_block_or_a_stretch_and_those_are_counted() {
    let source = "\
def a(x):
    return x + 2  # covlens: no-mutate
# covlens: no-mutate
def b(x):
    return x + 3
# covlens: no-mutate-start
def c(x):
    return x + 4
# covlens: no-mutate-end
def d(x):
    return x + 5  # pragma: no cover
def e(x):
    return x + 6
";
    let test = "import lib\ndef test_e(): assert lib.e(1) == 7\n";
    let project = Project::with(&[("lib.py", source), ("test_lib.py", test)]);
    let report = mutate(&project, "--fail-under 100");
    for mutant in report.mutants() {
        let expected = if mutant.line() == 13 {
            "Killed"
        } else {
            "Ignored"
        };
        assert_eq!(mutant.status(), expected, "{}", mutant.describe());
    }
    let skipped = report.with_status("Ignored").len();
    assert!(skipped >= 8);
    assert_eq!(report.0["totals"]["skipped"], skipped);
}

#[test]
fn a_stretch_without_an_end_is_named_and_stops_a_gate() {
    let project = adult();
    project.write("lib.py", format!("# covlens: no-mutate-start\n{ADULT}"));
    (project.covlens("mutate --fail-under 1").exits(2)).says("needs a `no-mutate-end`");
}

#[test]
fn the_patch_of_a_mutant_applies_however_the_file_was_saved() {
    let lines = "def is_adult(age):\n    note = 'é😀'; return age >= 18";
    let saved = [
        format!("{lines}\n"),
        lines.to_owned(),
        format!("\u{feff}{}\r\n", lines.replace('\n', "\r\n")),
    ];
    for source in saved {
        let test = "from my_lib.ages import *\ndef test_adult(): assert is_adult(30)\n";
        let project = Project::with(&[("my_lib/ages.py", &source), ("test_ages.py", test)]);
        let report = mutate(&project, "");
        let mutant = report.giving("age > 18");
        let patch = project
            .covlens(&format!("mutate --show {}", mutant.id()))
            .exits(0);
        project.write("mutant.patch", patch.stdout);
        project.plain("git apply mutant.patch").exits(0);

        let patched = fs::read_to_string(project.root.join("my_lib/ages.py")).unwrap();
        assert_eq!(patched, source.replace(">=", ">"));
        assert_eq!(patched.trim_start_matches('\u{feff}'), mutant.spliced());
    }
}

#[test]
fn an_id_survives_edits_around_its_mutant() {
    let project = adult();
    let before = mutate(&project, "");
    let moved = ADULT.replace("    return age", "    age = int(age)\n    return age");
    project.write(
        "lib.py",
        format!("def new(x):\n    return x >= 18\n{moved}"),
    );
    assert_eq!(
        mutate(&project, "").giving("age > 18").id(),
        before.giving("age > 18").id()
    );
}

#[test]
fn wrong_usage_is_refused_before_any_test_runs() {
    let project = adult();
    let refusals = [
        ("nothing.py", "matches no source file"),
        ("--show 0123456789abcd", "no mutant `0123456789abcd`"),
        ("--shard 0/3", "JOB_COMPLETION_INDEX + 1"),
        ("--shard 4/3", "K from 1 to N"),
        ("--jobs 0", "--jobs"),
        ("--timeout soon", "number of seconds"),
        ("--changed", "git"),
    ];
    for (arguments, message) in refusals {
        project
            .covlens(&format!("mutate {arguments}"))
            .exits(2)
            .says(message);
    }
    project
        .covlens("report")
        .exits(2)
        .says("nothing is recorded");
}

#[test]
fn tests_that_cannot_be_loaded_give_no_verdicts() {
    let project = adult();
    project.write("test_broken.py", "import nothing_of_this_name\n");
    project.covlens("mutate").exits(2).says("incomplete record");
}
