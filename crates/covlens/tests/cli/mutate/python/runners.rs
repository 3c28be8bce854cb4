//! pytest with its plugins and caches.

use std::fs;

use super::{mutated_under, project, times_noted};

const APP: &str = "def f(): return 1, 5\n";

#[test]
fn trials_are_forks_of_one_session_also_with_xdist_and_reruns() {
    let tests = "
import app
def test_f(tmp_path):
    assert not list(tmp_path.iterdir())
    (tmp_path / 'left').touch()
    assert app.f()[0] == 1
";
    let mut project = project(APP, tests);
    project.env.remove("PYTEST_DISABLE_PLUGIN_AUTOLOAD");
    let report = mutated_under(&project, "python -m pytest -n 1 --reruns 1 -x");
    assert_eq!(report.with_status("Survived"), ["1: 5 => 6"]);
    assert!(report.giving("2, 5").reason().contains("assert 2 == 1"));
    assert_eq!(times_noted(&project, "loaded"), 1);
}

#[test]
fn a_source_that_pytest_rewrites_is_mutated_and_no_cache_keeps_the_mutant() {
    let app = "LIMIT = 7\ndef f(n):\n    assert n\n    return n + 3\n";
    let tests = "import app\ndef test_f(): assert (app.LIMIT, app.f(1)) == (7, 4)\n";
    let project = project(app, tests);
    let command = "python -m pytest -p app";
    let report = mutated_under(&project, command);
    assert_eq!(report.with_status("Killed").len(), 4);

    let cached = fs::read_dir(project.root.join("__pycache__")).unwrap();
    let mut names = cached.map(|it| it.unwrap().file_name().into_string().unwrap());
    assert!(names.all(|name| name.starts_with("test_app.")));
    let failures = project.root.join(".pytest_cache/v/cache/lastfailed");
    assert!(!failures.exists());
    project.plain(command).exits(0);
}

#[test]
fn a_plugin_that_runs_the_tests_itself_is_not_passed_over() {
    let conftest = "
import app
def pytest_runtestloop(session):
    app.is_ready = True
";
    let project = project(
        APP,
        "import app\ndef test_f(): assert app.f()[0] == app.is_ready\n",
    );
    project.write("conftest.py", conftest);
    let report = mutated_under(&project, "python -m pytest");
    assert_eq!(report.with_status("Survived"), ["1: 5 => 6"]);
    assert_eq!(report.with_status("Killed").len(), 2);
}

#[test]
fn a_mutant_that_breaks_the_set_up_of_a_class_is_killed() {
    let tests = "
import app
class Tests(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        assert app.f()[0] == 1
    def test_nothing(self):
        pass
";
    let project = project(APP, tests);
    let report = mutated_under(&project, "python -m unittest");
    assert_eq!(report.with_status("Survived"), ["1: 5 => 6"]);
    assert!(report.giving("2, 5").reason().contains("setUpClass"));
}

#[test]
fn a_mutant_that_runs_at_collection_is_tried_without_starting_pytest_again() {
    let app = "LIMITS = [3, 5]\nFIRST = LIMITS[1]\nCASES = range(7, 8)\n";
    let tests = "
import app, pytest
def test_limit(): assert app.LIMITS[0] == 3
@pytest.mark.parametrize('case', app.CASES)
def test_case(case): assert case == 7
";
    let project = project(app, tests);
    project.write(
        "tests/starts.py",
        "open('../notes', 'a').write('started\\n')\n",
    );
    let report = mutated_under(&project, "python -m pytest -p tests.starts");
    assert!(report.giving("[4, 5]").killer().ends_with("test_limit"));
    assert!(report.giving("LIMITS[2]").reason().contains("IndexError"));
    assert_eq!(report.giving("range(7, 9)").status(), "Killed");
    assert_eq!(report.with_status("Survived"), ["1: 5 => 6", "3: 7 => 8"]);

    project.write(
        "app.py",
        app.replace("range(7, 8)", "[7]  # pragma: no mutate"),
    );
    mutated_under(&project, "python -m pytest -p tests.starts");
    assert_eq!(times_noted(&project, "started"), 1);
}
