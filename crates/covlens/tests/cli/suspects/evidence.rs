//! Which tests count, and which code.

use super::{PYTEST, calling, failing, place, scores, suspects, tests_calling};
use crate::support::{ABCD, Project};

fn functions(project: &Project, arguments: &str) -> String {
    let mut names = Vec::from_iter(scores(project, arguments).into_iter().map(|it| it.0));
    names.sort();
    names.join(" ")
}

#[test]
fn a_failing_run_ends_with_the_top_three_and_leaves_the_commands_output_alone() {
    let project = calling(&["abcd_x", "a", "ab", "abc"]);
    let output = project
        .covlens(PYTEST)
        .exits(1)
        .says("1. lib.py:8 in d")
        .says("3. lib.py:4 in b");
    assert!(!output.stderr.contains("lib.py:2") && !output.stdout.contains("suspects"));
    project
        .covlens("affected --run")
        .exits(1)
        .says("1. lib.py:8 in d");
}

#[test]
fn too_little_evidence_gets_a_clear_message() {
    let passing = calling(&["a"]);
    passing
        .covlens("suspects --deep")
        .exits(0)
        .says("no failing test");
    assert!(suspects(&passing, "").is_empty());
    assert!(!passing.covlens(PYTEST).stderr.contains("suspects"));

    let failing = calling(&["a_x"]);
    failing
        .covlens("suspects")
        .exits(0)
        .says("no passing test")
        .prints("lib.py:2");
    assert_eq!(
        scores(&failing, "--locator tarantula"),
        [("a".to_owned(), 1.0)]
    );

    calling(&["x", "a"])
        .covlens("suspects")
        .exits(0)
        .says("reach no code under test");

    passing.covlens("run -- python3 lib.py").exits(0);
    passing
        .covlens("suspects")
        .exits(0)
        .says("the record has no tests");
    Project::with(&[])
        .covlens("suspects")
        .exits(2)
        .says("nothing is recorded");
}

#[test]
fn quarantined_flaky_and_skipped_tests_are_no_evidence() {
    let more = "\
import pytest
attempts = []
@pytest.mark.flaky(reruns=1)
def test_flaky():
    attempts.append(lib.a() + lib.c())
    assert len(attempts) > 1
@pytest.mark.xfail
def test_expected():
    assert lib.a() == lib.d()
";
    let tests = tests_calling(&["a_x", "b_x", "a", "a_2"]) + more;
    let project = failing(&[("lib.py", ABCD), ("test_lib.py", &tests)]);
    project.write(
        "covlens.toml",
        "quarantine = ['*::test_b_x', '*::test_a_2']",
    );
    assert_eq!(
        scores(&project, "--locator failure-ratio"),
        [("a".to_owned(), 0.5)]
    );
    project
        .covlens("suspects")
        .says("test_lib.py::test_b_x fails, but is quarantined");
}

#[test]
fn suites_choose_the_tests_and_paths_the_code() {
    let tests = "import lib, more.other\ndef test_x(): assert lib.a() == more.other.b()\n";
    let project = Project::with(&[
        ("lib.py", ABCD),
        ("more/other.py", ABCD),
        ("test_one.py", tests),
        ("test_two.py", &tests_calling(&["c_x"])),
    ]);
    project.covlens("run --suite one -- python3 -m pytest test_one.py");
    project.covlens("run --append --suite two -- python3 -m pytest test_two.py");
    assert_eq!(functions(&project, ""), "a b c");
    assert_eq!(functions(&project, "--suite one"), "a b");
    assert_eq!(functions(&project, "more"), "b");
    assert_eq!(functions(&project, "--suite one 'l*.py'"), "a");
    project
        .covlens("suspects --suite three")
        .exits(2)
        .says("it has one, two");
    project
        .covlens("suspects nowhere")
        .exits(2)
        .says("matches no source");
}

#[test]
fn test_code_is_no_suspect_even_where_it_is_measured() {
    let module = "\
import unittest, lib
def double(n):
    return lib.a() * n
class DoubleCase(unittest.TestCase):
    def test_double(self):
        if double(2) != 'a':
            self.fail()
";
    let project = Project::with(&[
        ("lib.py", ABCD),
        ("module.py", module),
        ("test_lib.py", &tests_calling(&["a_x"])),
    ]);
    let sources = "--source lib.py --source module.py --source test_lib.py";
    project
        .covlens(&format!(
            "run {sources} -- python3 -m pytest module.py test_lib.py"
        ))
        .exits(1);
    for arguments in ["", "--locator ochiai"] {
        let mut places = Vec::from_iter(suspects(&project, arguments).iter().map(place));
        places.sort();
        assert_eq!(places, ["lib.py:2", "module.py:3"]);
    }
}

#[test]
fn a_stale_record_answers_from_its_own_sources_and_runs_nothing() {
    let project = calling(&["a_x", "b"]);
    project.write("lib.py", "a = b = None\n");
    project
        .covlens("suspects")
        .exits(0)
        .says("stale")
        .prints("return 'a'");
    project
        .covlens("suspects --deep")
        .exits(2)
        .says("lib.py has changed since the record");
}

#[test]
fn source_text_cannot_drive_the_terminal() {
    let source = "\u{feff}def a():\r\n    return '\u{1b}[2J é'\r\n";
    let project = failing(&[
        ("lib.py", source),
        ("test_lib.py", &tests_calling(&["a_x"])),
    ]);
    project
        .covlens("suspects")
        .prints("2 |     return '\\u{1b}[2J é'\n");
}

#[test]
fn a_doctest_makes_no_test_code_of_what_is_named_like_a_test() {
    let module = "\
def testimonial():
    '''
    >>> testimonial()
    'good'
    '''
    return 'bad'
";
    let project = Project::with(&[("lib.py", module)]);
    (project.covlens("run -- python3 -m pytest --doctest-modules")).exits(1);
    assert_eq!(place(&suspects(&project, "")[0]), "lib.py:6");
}
