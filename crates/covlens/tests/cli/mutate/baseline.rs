//! Only a test that would have passed can kill.

use super::{ADULT, mutate};
use crate::support::Project;

fn with_tests(tests: &str) -> Project {
    let tests = format!("import lib, os, pathlib, time\n{tests}");
    Project::with(&[("lib.py", ADULT), ("test_lib.py", &tests)])
}

#[test]
fn failing_and_quarantined_tests_are_named_and_kill_nothing() {
    let project = with_tests(
        "import pytest
def test_weak(): lib.is_adult(30)
def test_broken(): assert lib.is_adult(3)
@pytest.mark.parametrize('age', [30])
def test_shaky(age): assert lib.is_adult(age)
",
    );
    project.write(
        "covlens.toml",
        "quarantine = ['test_lib.py::test_shaky', 'test_gone']\n",
    );
    (project.covlens("mutate").exits(0))
        .says("test_lib.py::test_broken is failing, and kills nothing")
        .says("test_lib.py::test_shaky[30] is quarantined")
        .says("`test_gone` under `quarantine` matches no test");
    assert_eq!(mutate(&project, "").with_status("Killed"), [""; 0]);
}

#[test]
fn a_test_that_fails_now_and_then_is_found_out() {
    for period in [2, 3] {
        let project = with_tests(&format!(
            "def test_flaky():
    runs = pathlib.Path('../runs')
    runs.write_text(runs.read_text() + 'x' if runs.exists() else 'x')
    lib.is_adult(30)
    assert len(runs.read_text()) % {period}
def test_weak():
    time.sleep(0.05)
    lib.is_adult(30)
"
        ));
        let report = mutate(&project, "--jobs 1");
        assert_eq!(report.with_status("Killed"), [""; 0]);
        assert_eq!(report.0["excused_tests"][0]["reason"], "flaky");
    }
}

#[test]
fn a_test_that_needs_an_earlier_one_kills_only_what_it_would_in_the_suite() {
    let project = with_tests(
        "ages = []
def test_first(): ages.append(30)
def test_second(): assert lib.is_adult(ages[0])
",
    );
    let report = mutate(&project, "");
    assert_eq!(report.giving("age > 18").status(), "Survived");
    assert_eq!(
        report.giving("age < 18").killer(),
        "test_lib.py::test_second"
    );
}

#[test]
fn a_test_that_another_would_upset_out_of_order_does_not_kill_for_that() {
    let project = with_tests(
        "mess = []
def test_tidy():
    time.sleep(0.05)
    lib.is_adult(30)
    assert not mess
def test_messy():
    lib.is_adult(30)
    mess.append(1)
",
    );
    assert_eq!(mutate(&project, "").with_status("Killed"), [""; 0]);
}

#[test]
fn tests_that_share_a_file_give_the_same_verdicts_with_several_jobs() {
    let project = with_tests(
        "def test_through_a_file():
    with open('result.txt', 'x') as file:
        file.write(str(lib.is_adult(30)))
    time.sleep(0.05)
    text = pathlib.Path('result.txt').read_text()
    os.remove('result.txt')
    assert text == 'True'
",
    );
    let report = mutate(&project, "--jobs 4");
    assert_eq!(report.0["excused_tests"], serde_json::json!([]));
    report.agrees_with_real_edits(&project, "python3 -B -m pytest -q");
}

#[test]
fn a_program_without_tests_kills_by_its_status() {
    let project = Project::with(&[
        ("lib.py", ADULT),
        ("check.py", "import lib\nassert lib.is_adult(30)\n"),
    ]);
    project.covlens("run -- python3 check.py").exits(0);
    let report = mutate(&project, "lib.py");
    assert_eq!(report.giving("age < 18").status(), "Killed");
    report.agrees_with_real_edits(&project, "python3 -B check.py");

    project.write("check.py", "import lib\nassert lib.is_adult(3)\n");
    (project.covlens("mutate lib.py --fail-under 1").exits(2)).says("fails with no mutant on");
}

#[test]
fn a_failing_test_that_a_mutant_makes_crash_does_not_kill_it_in_a_whole_run() {
    let project = with_tests(
        "ages = []
def test_broken():
    assert lib.with_fee(1) == 3 or os._exit(3)
    assert False
def test_first(): ages.append(30)
def test_second(): lib.with_fee(ages[0])
",
    );
    assert_eq!(
        mutate(&project, "").giving("price - 2").status(),
        "Survived"
    );
}

#[test]
fn a_mutant_survives_only_if_its_tests_pass_in_the_suites_order() {
    let source = "class Counter:\n    n = 0\ndef bump(k):\n    before = Counter.n\n    Counter.n = before + k\n    return before\n";
    let project = with_tests(
        "def test_slow(): time.sleep(0.05); lib.bump(2)\ndef test_quick(): assert lib.bump(0) >= 0\n",
    );
    project.write("lib.py", source);
    assert_eq!(
        mutate(&project, "").giving("before - k").killer(),
        "test_lib.py::test_quick"
    );
}

fn with_lock_at(path: &str) -> Project {
    let project = with_tests(&format!(
        "def test_job(): assert lib.job('{path}') is None\n"
    ));
    let source = "import os\ndef job(lock):\n    open(lock, 'x').close()\n    os.remove(lock)\n    unused = len(lock) * 3\n";
    project.write("lib.py", source);
    project
}

#[test]
fn a_file_that_a_trial_leaves_in_the_project_is_moved_out_of_the_way() {
    let project = with_lock_at("job.lock");
    project.covlens("mutate").exits(0).says("such as job.lock");
    assert_eq!(mutate(&project, "").giving("* 4").status(), "Survived");
    assert!(!project.root.join("job.lock").exists());
}

#[test]
fn a_file_that_only_a_mutant_makes_misleads_no_other_trial() {
    let project = with_tests("def test_missing(): assert lib.load('absent.txt') is None\n");
    let source = "\
def load(path):
    if path.endswith('.new'):
        open(path, 'x').close()
    unused = len(path) * 3 + 1
    try:
        return open(path).read()
    except FileNotFoundError:
        return None
";
    project.write("lib.py", source);
    let report = mutate(&project, "--jobs 3");
    assert_eq!(report.giving("* 4").status(), "Survived");
    assert_eq!(report.0["excused_tests"], serde_json::json!([]));
    assert!(!project.root.join("absent.txt").exists());
}

#[test]
fn what_a_trial_leaves_elsewhere_stops_the_run_and_kills_nothing() {
    let project = with_lock_at("../job.lock");
    (project.covlens("mutate --jobs 1").exits(2)).says("a mutant has left something behind");
    std::fs::remove_file(project.root.join("../job.lock")).unwrap();
    assert_eq!(mutate(&project, "").giving("* 4").status(), "Survived");
}

#[test]
fn a_test_that_only_checks_an_earlier_ones_result_can_kill() {
    let project = with_tests(
        "results = []
def test_step(): results.append(lib.with_fee(1))
def test_check(): assert results == [3]
",
    );
    assert_eq!(
        mutate(&project, "").giving("price - 2").killer(),
        "test_lib.py::test_check"
    );
}
