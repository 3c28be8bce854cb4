//! `affected --run` and `--watch`.

use std::fs::{self, File};

use serde_json::Value;

use super::{ABC, NONE, TESTS_OF_ABC, abc, edit, selected};
use crate::support::{ABCD, COVLENS, EVERY_PYTHON, Project, wait_until};

const UNITTESTS: &str = "\
import lib, unittest
class Lib(unittest.TestCase):
    def test_a(self): self.assertEqual(lib.a(), 'a')
    def test_b(self): self.assertEqual(lib.b(), 'b')
";

fn coverage(project: &Project) -> [Value; 3] {
    let report = project.json("report");
    assert_eq!(report["stale"], false);
    assert_eq!(report["complete"], true);
    ["totals", "files", "tests"].map(|field| report[field].clone())
}

#[test]
fn the_record_ends_up_as_after_a_full_run() {
    let project = abc();
    edit(
        &project,
        "lib.py",
        "def a():\n",
        "# moved\n\ndef a():\n    if b():\n        d()\n",
    );
    project
        .covlens("affected --run")
        .exits(0)
        .prints("1 passed, 2 deselected");
    assert_eq!(selected(&project), NONE);
    assert_eq!(project.tests_at("lib.py:8"), ["test_a", "test_b"]);

    let updated = coverage(&project);
    project.covlens("run").exits(0);
    assert_eq!(updated, coverage(&project));
}

#[test]
fn a_failing_test_runs_until_it_passes() {
    let project = abc();
    edit(&project, "lib.py", "'a'", "'x'");
    project
        .covlens("affected --run")
        .exits(1)
        .prints("1 failed");
    project
        .covlens("affected --run")
        .exits(1)
        .prints("1 failed");
    edit(&project, "lib.py", "'x'", "'a'");
    project
        .covlens("affected --run")
        .exits(0)
        .prints("1 passed");
    let idle = project.covlens("affected --run").exits(0);
    assert_eq!(idle.says("no test is affected").stdout, "");
}

#[test]
fn an_edit_that_selects_nothing_still_makes_the_record_fresh() {
    let project = abc();
    project.write("lib.py", format!("# one\n# two\n{ABCD}"));
    assert_eq!(project.covlens("affected --run").exits(0).stdout, "");
    assert_eq!(project.tests_at("lib.py:4"), ["test_a"]);
    project.covlens("report --fail-under 80").exits(0);
}

#[test]
fn tests_that_could_not_be_collected_run_once_that_is_mended() {
    let project = abc();
    edit(&project, "lib.py", "def a():", "import absent\ndef a():");
    project.covlens("affected --run").exits(2);
    edit(&project, "lib.py", "import absent\n", "");
    project
        .covlens("affected --run")
        .exits(0)
        .prints("3 passed");
    assert_eq!(selected(&project), NONE);
    assert_eq!(coverage(&project)[2]["total"], 3);
}

#[test]
fn tests_that_a_stopping_runner_did_not_get_to_stay_selected() {
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", TESTS_OF_ABC)]);
    project.covlens("run -- pytest -x").exits(0);
    edit(&project, "lib.py", "'a'", "'x'");
    edit(&project, "lib.py", "'b'", "'y'");
    project.covlens("affected --run").exits(1);
    assert_eq!(selected(&project), ["test_a", "test_b"]);

    project.write("lib.py", ABCD);
    project
        .covlens("affected --run")
        .exits(0)
        .prints("2 passed");
    assert_eq!(coverage(&project)[2]["passed"], 3);
}

#[test]
fn the_recorded_command_is_used_again() {
    for command in [
        "pytest -n 2",
        "make test",
        "python -m pytest test_lib.py::test_a test_lib.py::test_b",
    ] {
        let makefile = ("Makefile", "test:\n\tpytest\n");
        let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", TESTS_OF_ABC), makefile]);
        project.covlens(&format!("run -- {command}")).exits(0);
        let before = project.outcomes();
        edit(&project, "lib.py", "'a'", "'A'.lower()");
        project
            .covlens("affected --run")
            .exits(0)
            .prints("1 passed");
        assert_eq!(project.outcomes(), before, "{command}");
        assert_eq!(selected(&project), NONE, "{command}");
    }
}

#[test]
fn unittest_runs_only_what_is_selected_on_every_python() {
    for version in EVERY_PYTHON {
        let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", UNITTESTS)]);
        let project = project.on_python(version);
        project.covlens("run -- python -m unittest").exits(0);
        edit(&project, "lib.py", "'a'", "'x'");
        project.write(
            "test_lib.py",
            format!("{UNITTESTS}    def test_c(self): lib.c()\n"),
        );
        assert_eq!(
            selected(&project),
            ["test_lib.Lib.test_a", "test_lib.Lib.test_c"]
        );

        let words = project.covlens("affected --format args").exits(0).stdout;
        project
            .plain(&format!("python -m unittest {words}"))
            .says("Ran 2 tests");
        project
            .covlens("affected --run")
            .exits(1)
            .says("Ran 2 tests");
        assert_eq!(
            project.outcomes(),
            ["test_a failed", "test_b passed", "test_c passed"]
        );
    }
}

#[test]
fn only_the_suites_with_affected_tests_start() {
    let project = Project::with(&[]);
    for folder in ["api", "web"] {
        project.write(&format!("{folder}/pytest.ini"), "[pytest]\n");
        project.write(&format!("{folder}/lib.py"), ABCD);
        project.write(&format!("{folder}/test_lib.py"), TESTS_OF_ABC);
    }
    project.covlens("run").exits(0);
    edit(&project, "web/lib.py", "'a'", "'A'.lower()");
    let output = project
        .covlens("affected --run")
        .exits(0)
        .says("python:web");
    assert!(!output.stderr.contains("python:api"), "{}", output.stderr);
    assert_eq!(coverage(&project)[2]["total"], 6);
}

#[test]
fn a_program_without_tests_runs_whole() {
    let project = Project::with(&[
        ("lib.py", ABCD),
        ("main.py", "import lib\nprint(lib.a())\n"),
    ]);
    project.covlens("run -- python main.py").exits(0);
    edit(&project, "main.py", "lib.a", "lib.b");
    assert_eq!(project.json("affected")["all"], true);
    project.covlens("affected --run").exits(0).prints("b\n");
    assert_eq!(project.lines("lib.py", "missed"), [2, 6, 8]);
}

#[test]
fn watching_runs_the_affected_tests_after_each_edit() {
    let project = abc();
    let log_path = project.root.join("../watch.log");
    let log = File::create(&log_path).unwrap();
    let mut command = project.command(COVLENS);
    command.args(["affected", "--run", "--watch"]);
    command.stdout(log.try_clone().unwrap()).stderr(log);
    let mut watcher = command.spawn().unwrap();
    let printed = || fs::read_to_string(&log_path).unwrap();
    let wait_for_round = |round| {
        wait_until("it watches", || {
            printed().matches("watching for").count() == round
        });
    };

    wait_for_round(1);
    edit(&project, "lib.py", "'a'", "'x'");
    wait_for_round(2);
    assert!(
        printed().contains("1 failed, 2 deselected"),
        "{}",
        printed()
    );
    edit(&project, "lib.py", "'x'", "'a'");
    wait_for_round(3);
    assert!(
        printed().contains("1 passed, 2 deselected"),
        "{}",
        printed()
    );

    project
        .plain(&format!("sh -c 'kill -INT {}'", watcher.id()))
        .exits(0);
    assert_eq!(watcher.wait().unwrap().code(), Some(130));
}

#[test]
fn tests_in_a_new_file_of_any_name_run() {
    let settings = ("pytest.ini", "[pytest]\npython_files = check_*.py\n");
    let project = Project::with(&[("lib.py", ABCD), ("check_lib.py", TESTS_OF_ABC), settings]);
    project.covlens("run -- pytest").exits(0);
    project.write("check_more.py", "def test_more(): pass\n");
    assert_eq!(selected(&project), ["test_more"]);
    project
        .covlens("affected --run")
        .exits(0)
        .prints("1 passed");
    project.write("test_manual.txt", ">>> 1\n2\n");
    project
        .covlens("affected --run")
        .exits(1)
        .prints("1 failed");
}

#[test]
fn the_script_that_runs_the_tests_selects_them_all() {
    let script = ("scripts/check.sh", "pytest\n");
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", TESTS_OF_ABC), script]);
    project.covlens("run -- sh scripts/check.sh").exits(0);
    project.write("scripts/check.sh", "pytest -W error\n");
    assert_eq!(selected(&project), ABC);
}
