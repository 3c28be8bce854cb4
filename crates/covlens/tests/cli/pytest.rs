use serde_json::json;

use crate::support::{ABCD, EVERY_PYTHON, MAIN_PYTHON, Project};

const OUTCOMES: &str = "
import pytest, lib

@pytest.fixture
def broken():
    raise OSError('no disk')

@pytest.fixture
def breaks_later():
    yield
    raise OSError('late')

def test_passes(): lib.a()
def test_fails(): assert lib.b() == __file__, 'tab\\there'
def test_set_up(broken): pass
def test_tear_down(breaks_later): pass
def test_skips(): pytest.skip('not today')
@pytest.mark.xfail(reason='known')
def test_known(): assert not lib.a()
@pytest.mark.parametrize('text', ['x y'])
def test_each(text): lib.c()
";

fn check_outcomes(version: &str, arguments: &str) {
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", OUTCOMES)]).on_python(version);
    project
        .covlens(&format!("run -- pytest {arguments}"))
        .exits(1);
    let expected = [
        "test_each[x y] passed",
        "test_fails failed",
        "test_known expected-failure",
        "test_passes passed",
        "test_set_up error",
        "test_skips skipped",
        "test_tear_down error",
    ];
    assert_eq!(project.outcomes(), expected, "on {version}");
    assert_eq!(project.tests_at("lib.py:2"), ["test_known", "test_passes"]);
    assert_eq!(project.tests_at("lib.py:4"), ["test_fails"]);

    let tests = project.tests("tests");
    assert_eq!(tests["test_fails"]["id"], "test_lib.py::test_fails");
    assert!(
        tests["test_fails"]["message"]
            .as_str()
            .unwrap()
            .starts_with("AssertionError: tab\there")
    );
    assert_eq!(tests["test_set_up"]["message"], "OSError: no disk");
    assert_eq!(tests["test_passes"]["message"], json!(null));
    assert!(tests["test_passes"]["duration_ms"].as_f64().unwrap() > 0.0);

    let report = project.json("report");
    assert_eq!(
        report["tests"],
        json!({"total": 7, "passed": 2, "failed": 3, "skipped": 2})
    );
    assert_eq!(report["complete"], true);
}

#[test]
fn each_test_has_its_outcome_message_and_lines() {
    check_outcomes(MAIN_PYTHON, "");
}

#[test]
fn each_test_has_its_outcome_message_and_lines_on_every_python() {
    for version in EVERY_PYTHON {
        check_outcomes(version, "--import-mode=prepend");
    }
}

#[test]
fn xdist_gives_the_same_record() {
    check_outcomes(MAIN_PYTHON, "-n 2");
}

#[test]
fn a_test_that_passes_on_a_rerun_is_flaky_and_keeps_all_attempts() {
    let tests = "
import lib, pytest
attempts = []
DECORATOR
def test_second_time():
    attempts.append(1)
    assert (lib.a() if len(attempts) == 1 else lib.b()) == 'b'
DECORATOR
def test_never(): assert not lib.c()
";
    let plugins = [
        ("@pytest.mark.flaky(reruns=2)", "-p no:flaky"),
        ("@__import__('flaky').flaky", "-p no:rerunfailures"),
    ];
    for (decorator, arguments) in plugins {
        let tests = tests.replace("DECORATOR", decorator);
        let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", &tests)]);
        project
            .covlens(&format!("run -- pytest {arguments}"))
            .exits(1);
        assert_eq!(
            project.outcomes(),
            ["test_never failed", "test_second_time flaky"]
        );
        assert_eq!(project.json("report")["tests"]["total"], 2);
        assert_eq!(project.tests_at("lib.py:2"), ["test_second_time"]);
        assert_eq!(project.tests_at("lib.py:4"), ["test_second_time"]);
    }
}

#[test]
fn shared_fixtures_and_imports_belong_to_no_test() {
    let tests = "
import lib, pytest
@pytest.fixture(scope='module')
def shared():
    yield lib.a()
    lib.b()
@pytest.fixture
def own():
    yield
    lib.c()
def test_one(shared, own): lib.d()
def test_two(own, shared): pass
";
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", tests)]);
    project.covlens("run -- pytest").exits(0);
    for line in [1, 2, 4] {
        let answer = project.json(&format!("tests lib.py:{line}"));
        assert_eq!(
            (&answer["tests"], &answer["outside_tests"]),
            (&json!([]), &json!(true))
        );
    }
    assert_eq!(project.tests_at("lib.py:6"), ["test_one", "test_two"]);
    assert_eq!(project.tests_at("lib.py:8"), ["test_one"]);
}

#[test]
fn tests_that_a_test_runs_are_part_of_it() {
    let outer = "
import pytest, subprocess, sys
def test_in_process(): assert pytest.main(['inner.py', '-k', 'test_a']) == 0
def test_in_child(): subprocess.check_call([sys.executable, '-m', 'pytest', 'inner.py', '-k', 'test_b'])
";
    let inner = "import lib\ndef test_a(): lib.a()\ndef test_b(): lib.b()\n";
    let project = Project::with(&[
        ("lib.py", ABCD),
        ("test_outer.py", outer),
        ("inner.py", inner),
    ]);
    project.covlens("run -- pytest").exits(0);
    assert_eq!(
        project.outcomes(),
        ["test_in_child passed", "test_in_process passed"]
    );
    assert_eq!(project.tests_at("lib.py:2"), ["test_in_process"]);
    assert_eq!(project.tests_at("lib.py:4"), ["test_in_child"]);
}

#[test]
fn a_failing_subtest_fails_its_test_and_a_skipped_one_does_not_skip_it() {
    let tests = "
import lib, pytest, unittest
class Cases(unittest.TestCase):
    def test_fails(self):
        with self.subTest(1): self.fail(lib.a())
def test_passes(subtests):
    with subtests.test(): pytest.skip()
";
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", tests)]);
    project.covlens("run -- pytest").exits(1);
    assert_eq!(
        project.outcomes(),
        ["test_fails failed", "test_passes passed"]
    );
}

#[test]
fn a_repeated_id_is_two_tests() {
    let project = Project::with(&[
        ("lib.py", ABCD),
        ("test_lib.py", "import lib\ndef test_a(): lib.a()"),
    ]);
    project.covlens("run -- sh -c 'pytest && pytest'").exits(0);
    assert_eq!(
        project.json("tests lib.py:2")["tests"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn a_session_that_stops_early_is_incomplete() {
    let tests = "import lib\ndef test_a(): assert not lib.a()\ndef test_b(): pass\n";
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", tests)]);
    project
        .covlens("run -- pytest -x")
        .exits(1)
        .says("did not run all tests");
    assert_eq!(project.json("report")["complete"], false);

    project.write("test_broken.py", "import absent\n");
    project
        .covlens("run -- pytest")
        .exits(2)
        .says("could not collect");
    assert_eq!(project.outcomes(), ["test_broken.py error"]);
}

#[test]
fn sources_that_pytest_rewrites_are_measured_and_keep_its_assert_messages() {
    let plugin = "def check(n):\n    assert n and n == 2\n    return n or 1\n";
    let project = Project::with(&[
        ("plugin.py", plugin),
        (
            "test_it.py",
            "import plugin\ndef test_check(): plugin.check(1)\n",
        ),
    ]);
    for _ in ["cold", "cached"] {
        let output = project
            .covlens("run -- python -m pytest -p plugin")
            .exits(1);
        output
            .prints("assert (1 and 1 == 2)")
            .says("plugin.py:2: pytest rewrites this assert");
        assert_eq!(project.tests_at("plugin.py:2"), ["test_check"]);
    }
}

#[test]
fn doctests_are_tests() {
    let source = "def double(n):\n    '''\n    >>> double(2)\n    4\n    '''\n    return n * 2\n";
    let project = Project::with(&[("lib.py", source)]);
    project
        .covlens("run -- pytest --doctest-modules lib.py")
        .exits(0);
    assert_eq!(project.tests_at("lib.py:6"), ["lib.py::lib.double"]);
}

#[test]
fn a_later_line_and_a_lambda_count_for_their_statement() {
    let source = "key = lambda n: -n\ndef f():\n    return max(\n        1, 2)\n";
    let tests = "import lib\ndef test_key(): lib.key(1)\ndef test_f(): lib.f()\n";
    let project = Project::with(&[("lib.py", source), ("test_lib.py", tests)]);
    project.covlens("run -- pytest").exits(0);
    assert_eq!(project.tests_at("lib.py:1"), ["test_key"]);
    assert_eq!(project.tests_at("lib.py:4"), ["test_f"]);
}

#[test]
fn pytest_failing_before_its_session_is_incomplete_but_help_is_not() {
    let project = Project::with(&[("lib.py", ABCD), ("conftest.py", "import lib\n")]);
    for (arguments, complete) in [("--help", true), ("--no-such-flag", false)] {
        project.covlens(&format!("run -- pytest {arguments}"));
        assert_eq!(project.json("report")["complete"], complete, "{arguments}");
    }
    project.write("conftest.py", "import lib\nraise OSError\n");
    project.covlens("run -- pytest").says("incomplete");
}

#[test]
fn an_id_that_holds_the_projects_path_is_given_back_exactly() {
    let tests = "import lib, pytest\n@pytest.mark.parametrize('path', [lib.__file__, 'lib.py'])\n\
                 def test_a(path): pass\n";
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", tests)]);
    project.covlens("run -- pytest").exits(0);
    let with_path = format!("test_a[{}/lib.py] passed", project.root.display());
    assert_eq!(project.outcomes(), [&with_path, "test_a[lib.py] passed"]);
}

#[test]
fn resuming_a_generator_reaches_the_loop_that_it_is_in() {
    let source = "def count(n=0):\n    while n < 5:\n        yield n\nshared = count()\n";
    let tests = "import lib\ndef test_one(): next(lib.shared)\ndef test_two(): next(lib.shared)\n";
    let project = Project::with(&[("lib.py", source), ("test_lib.py", tests)]);
    project.covlens("run -- pytest").exits(0);
    assert_eq!(project.tests_at("lib.py:2"), ["test_one", "test_two"]);
}
