//! A command may no longer run its tests as it did when it was recorded.

use std::fs;

use super::{ADULT, ADULT_TEST, adult, mutate};
use crate::support::Project;

#[test]
fn a_command_that_fails_before_its_tests_judges_no_mutant() {
    let project = adult();
    project.write("check.sh", "! grep -q 21 lib.py && python -m pytest\n");
    project.covlens("run -- sh check.sh").exits(0);
    project.write("lib.py", ADULT.replace("18", "21"));
    project
        .covlens("mutate")
        .exits(2)
        .says("mutants cannot be judged");
}

#[test]
fn a_command_that_has_broken_since_the_record_lets_no_mutant_survive() {
    let project = adult();
    project.write("check.sh", "cat ../database && python -m pytest\n");
    project.write("../database", "");
    project.covlens("run -- sh check.sh").exits(0);
    fs::remove_file(project.root.join("../database")).unwrap();

    (project.covlens("mutate --fail-under 1").exits(2))
        .says("mutants that were not tried")
        .says("../database: No such file");
    assert_eq!(mutate(&project, "").with_status("Survived"), [""; 0]);
}

#[test]
fn a_mutant_that_stops_an_always_failing_command_before_its_tests_does_not_survive() {
    let project = adult();
    project.write(
        "test_lib.py",
        "import lib
ages = []
def test_first(): ages.append(30)
def test_second(): lib.is_adult(ages[0])
",
    );
    project.write("conftest.py", "import lib\nassert lib.is_adult(30)\n");
    project.write("check.sh", "python -m pytest; exit 1\n");
    project.covlens("run -- sh check.sh").exits(1);
    let report = mutate(&project, "");
    assert_eq!(report.giving("age > 18").status(), "Survived");
    assert_ne!(report.giving("age < 18").status(), "Survived");
}

/// Records `command` beside a database, and takes that away for the first `mutate`.
#[track_caller]
fn has_no_verdict_without_database(project: &Project, command: &str, warning: &str) {
    project.write("../database", "");
    project.covlens(&format!("run -- {command}")).exits(0);
    fs::remove_file(project.root.join("../database")).unwrap();
    project.covlens("mutate").says(warning);
    let report = mutate(project, "");
    for status in ["Survived", "Killed", "CompileError"] {
        assert_eq!(report.with_status(status), [""; 0], "{command}");
    }

    project.write("../database", "");
    assert_eq!(mutate(project, "").giving("age < 18").status(), "Killed");
}

#[test]
fn a_test_that_skips_itself_now_lets_no_mutant_survive() {
    let is_gone = "not os.path.exists('../database')";
    for guard in [
        format!("pytestmark = pytest.mark.skipif({is_gone}, reason='')"),
        format!("if {is_gone}: pytest.skip(allow_module_level=True)"),
    ] {
        let project = adult();
        let tests = format!("import os, pytest\n{guard}\n{ADULT_TEST}");
        project.write("test_lib.py", tests);
        project.write("test_other.py", "def test_other(): pass\n");
        has_no_verdict_without_database(&project, "python -m pytest", "no longer runs as it did");
    }
}

#[test]
fn a_script_that_leaves_out_the_tests_now_lets_no_mutant_survive() {
    let other = "python -m pytest test_other.py";
    for (script, warning) in [
        ("cat ../database || exit 0", "no longer runs as it did"),
        (
            &format!("{other} && cat ../database || exit 1"),
            "not tried",
        ),
    ] {
        let project = adult();
        project.write("test_other.py", "def test_other(): pass\n");
        let script = format!("{script}\npython -m pytest test_lib.py\n");
        project.write("check.sh", script);
        has_no_verdict_without_database(&project, "sh check.sh", warning);
    }
}

#[test]
fn a_program_that_no_longer_starts_after_the_tests_lets_no_mutant_survive() {
    let project = Project::with(&[
        ("lib.py", ADULT),
        ("test_other.py", "def test_other(): pass\n"),
        ("covlens.toml", "sources = ['lib.py']\n"),
        ("check.py", "import lib\nassert lib.is_adult(30)\n"),
    ]);
    let command = "sh -c 'python -m pytest && cat ../database && python check.py'";
    has_no_verdict_without_database(&project, command, "not tried");
}

#[test]
fn a_build_that_has_broken_since_the_record_is_not_blamed_on_the_mutants() {
    let project = crate::go::project(&[
        (
            "m.go",
            "package m\nfunc IsAdult(age int) bool { return age >= 18 }\n",
        ),
        (
            "m_test.go",
            "package m\nimport (\"testing\"; \"other\")\n\
             func TestAdult(t *testing.T) { if !IsAdult(other.Age) { t.Error() } }\n",
        ),
    ]);
    let module = "module example.com/m\ngo 1.22\nrequire other v0.0.0\nreplace other => ../other\n";
    project.write("go.mod", module);
    project.write("../other/go.mod", "module other\n");
    project.write("../other/other.go", "package other\nconst Age = 30\n");
    project.covlens("run -- go test").exits(0);

    project.write("../other/other.go", "package other\n");
    (project.covlens("mutate --fail-under 1").exits(2)).says("undefined: other.Age");
    assert_eq!(mutate(&project, "").with_status("CompileError"), [""; 0]);
}

#[test]
fn a_mutant_that_keeps_the_tests_from_loading_is_killed_behind_a_pipe_too() {
    let project = adult();
    project.write("lib.py", format!("{ADULT}FIRST = [7][0]\n"));
    project.write("conftest.py", "import lib\n");
    (project.covlens("run -- sh -c 'python -m pytest | cat'")).exits(0);
    let report = mutate(&project, "");
    assert_eq!(report.giving("[7][1]").status(), "Killed");
    assert_eq!(report.giving("[8][0]").status(), "Survived");
}

#[test]
fn a_mutant_that_makes_its_test_skip_survives_and_casts_no_doubt_on_the_test() {
    let project = Project::with(&[
        ("lib.py", "IS_READY = True\n"),
        (
            "test_lib.py",
            "import lib, unittest\nclass Ready(unittest.TestCase):\n    \
             @unittest.skipUnless(lib.IS_READY, '')\n    def test_ready(self): pass\n    \
             def test_other(self): pass\n",
        ),
    ]);
    project.covlens("run -- python -m unittest").exits(0);
    let report = mutate(&project, "");
    assert_eq!(report.giving("False").status(), "Survived");
    assert_eq!(report.0["excused_tests"], serde_json::json!([]));
}

#[test]
fn tests_whose_ids_differ_in_each_run_still_judge() {
    let project = adult();
    project.write(
        "test_lib.py",
        "import lib, os, pytest
@pytest.mark.parametrize('name', [os.urandom(8).hex()])
def test_adult(name): assert lib.is_adult(30)
",
    );
    let report = mutate(&project, "");
    assert_eq!(report.giving("age < 18").status(), "Killed");
    assert_eq!(report.giving("age > 18").status(), "Survived");
}
