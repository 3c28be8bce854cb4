//! Code that runs before a test does, in another process, or once for many tests.

use super::{PYTEST, UNITTEST, mutated_under, project, times_noted};

#[test]
fn code_that_ran_or_was_suspended_while_the_tests_were_loaded_is_mutated_too() {
    let app = "
def square(n): return n * n
def ticket():
    yield
    yield 7
TABLE = [square(3)]
TICKETS = ticket()
next(TICKETS)
";
    let tests = "
import app
class Tests(unittest.TestCase):
    def test_table(self):
        self.assertEqual(app.TABLE, [9])
    def test_ticket(self):
        self.assertEqual(next(app.TICKETS), 7)
";
    let project = project(app, tests);
    let report = mutated_under(&project, UNITTEST);
    assert_eq!(report.giving("n / n").status(), "Killed");
    assert_eq!(report.giving("yield 8").status(), "Killed");
    report.agrees_with_real_edits(&project, UNITTEST);
}

#[test]
fn a_module_that_a_test_imports_is_mutated_in_the_fork_for_all_who_use_it() {
    let tests = "
class Tests(unittest.TestCase):
    def test_first_to_import(self):
        import app
    def test_limit(self):
        import app
        self.assertEqual(app.LIMIT, 4)
";
    let project = project("def twice(n): return n * 2\nLIMIT = twice(2)\n", tests);
    let report = mutated_under(&project, UNITTEST);
    assert_eq!(report.with_status("Survived"), [""; 0]);
    assert_eq!(report.giving("twice(3)").status(), "Killed");
    assert_eq!(times_noted(&project, "loaded"), 1);
}

#[test]
fn a_value_from_a_cache_or_a_wider_fixture_kills_in_the_test_that_only_uses_it() {
    let app = "
import functools
@functools.cache
def rate(): return 3
def size(): return 5
";
    let tests = "
import app, pytest
@pytest.fixture(scope='module')
def size():
    note('set up')
    yield app.size()
    note('torn down')
def test_fills(size): app.rate()
def test_rate(): assert app.rate() == 3
def test_size(size): assert size == 5
";
    let project = project(app, tests);
    let report = mutated_under(&project, PYTEST);
    assert!(report.giving("return 4").killer().ends_with("test_rate"));
    assert!(report.giving("return 6").killer().ends_with("test_size"));
    assert_eq!(
        times_noted(&project, "set up"),
        times_noted(&project, "torn down")
    );
}

#[test]
fn a_child_process_sees_the_mutant_however_it_is_started() {
    let app = "
def spawned(): return 1
def forked(): return 3
def early(): return 5
if __name__ == '__main__':
    print(7)
";
    let tests = "
import app, subprocess, sys
def output(*words, **options):
    return subprocess.check_output([sys.executable, '-B', *words], text=True, **options).strip()
class Tests(unittest.TestCase):
    def test_clean_environment(self):
        self.assertEqual(output('-c', 'import app; print(app.spawned())', env={}), '1')
    def test_script(self):
        self.assertEqual(output('app.py'), '7')
    def test_fork(self):
        if not os.fork():
            os._exit(app.forked())
        self.assertEqual(os.wait()[1] >> 8, 3)
";
    let in_tests = project(app, tests);
    let report = mutated_under(&in_tests, UNITTEST);
    assert_eq!(report.with_status("Killed").len(), 4);
    assert_eq!(times_noted(&in_tests, "loaded"), 1);

    let at_load = "\
    def test_early(self):
        self.assertEqual(EARLY, '5')
EARLY = output('-c', 'import app; print(app.early())')
";
    let report = mutated_under(&project(app, &format!("{tests}    {at_load}")), UNITTEST);
    assert_eq!(report.giving("return 6").status(), "Killed");
}

#[test]
fn what_one_trial_leaves_in_memory_or_in_files_made_at_import_does_not_reach_the_next() {
    let app = "
def remember(seen, path):
    seen.append(path)
    path.touch()
    len(seen)
";
    let tests = "
import app, pathlib, random, tempfile
random.seed(1)
SEEN, SOURCE = [], open(__file__)
PATH = pathlib.Path(tempfile.mkdtemp(dir='..'), 'made')
class Tests(unittest.TestCase):
    def test_remembers(self):
        app.remember(SEEN, PATH)
        self.assertEqual((len(SEEN), PATH.exists()), (1, True))
        self.assertIn('import', SOURCE.read())
        self.assertEqual(random.random(), random.Random(1).random())
";
    let report = mutated_under(&project(app, tests), UNITTEST);
    assert_eq!(report.with_status("Killed").len(), 2);
    assert_eq!(report.with_status("Survived"), ["5: len(seen) => pass"]);
}

#[test]
fn a_thread_that_loading_leaves_behind_is_there_in_each_trial() {
    let tests = "
import app, concurrent.futures
POOL = concurrent.futures.ThreadPoolExecutor(1)
POOL.submit(int).result()
class Tests(unittest.TestCase):
    def test_in_pool(self):
        self.assertEqual(POOL.submit(app.f).result()[0], 1)
";
    let report = mutated_under(&project("def f(): return 1, 5\n", tests), UNITTEST);
    assert_eq!(report.with_status("Killed").len(), 2);
    assert_eq!(report.with_status("Survived"), ["1: 5 => 6"]);
}

#[test]
fn a_test_that_inspects_a_source_finds_its_functions_after_an_edit_that_removes_lines() {
    let app = "len(\n    dir()\n)\ndef f():\n    len(\n        dir()\n    )\ndef g(): pass\n";
    let check = "self.assertEqual(inspect.getsource(app.g), 'def g(): pass\\n')";
    for (at_top, in_test) in [("import app", "pass"), ("", "import app")] {
        let tests = format!(
            "import inspect\n{at_top}\nclass Tests(unittest.TestCase):\n  def test_source(self):\n    \
             {in_test}; app.f(); {check}\n"
        );
        let report = mutated_under(&project(app, &tests), UNITTEST);
        assert_eq!(report.with_status("Survived").len(), 2);
    }
}
