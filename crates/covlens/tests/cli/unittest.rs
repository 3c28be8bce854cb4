use crate::support::{ABCD, EVERY_PYTHON, MAIN_PYTHON, Project};

const CASES: &str = "
import unittest, lib

class Cases(unittest.TestCase):
    @classmethod
    def setUpClass(cls): lib.d()
    def tearDown(self): lib.c()
    def test_passes(self): lib.a()
    def test_fails(self): self.assertEqual(lib.b(), 'x')
    def test_raises(self): raise OSError('no disk')
    @unittest.skip('not today')
    def test_skips(self): pass
    @unittest.expectedFailure
    def test_known(self): self.fail()
    @unittest.expectedFailure
    def test_surprise(self): pass
    def test_sub_fails(self):
        for n in (0, 1):
            with self.subTest(n): self.assertTrue(n)
    def test_sub_skips(self):
        with self.subTest(): self.skipTest('this one')

class Broken(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError
    def test_unreached(self): pass

if __name__ == '__main__':
    unittest.main()
";

fn check_outcomes(version: &str, arguments: &str) {
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", CASES)]).on_python(version);
    project
        .covlens(&format!("run -- python {arguments}"))
        .exits(1);
    let mut outcomes = project.outcomes();
    outcomes.retain(|outcome| !outcome.ends_with(".Broken) error"));
    let expected = [
        "test_fails failed",
        "test_known expected-failure",
        "test_passes passed",
        "test_raises error",
        "test_skips skipped",
        "test_sub_fails failed",
        "test_sub_skips passed",
        "test_surprise failed",
    ];
    assert_eq!(outcomes, expected, "on {version}");
    assert_eq!(project.json("report")["tests"]["total"], 9);
    assert_eq!(project.json("report")["complete"], true);
    assert_eq!(
        project.tests("tests")["test_raises"]["message"],
        "OSError: no disk"
    );
    assert_eq!(project.tests_at("lib.py:2"), ["test_passes"]);
    assert_eq!(project.tests_at("lib.py:6").len(), 7);
    assert_eq!(project.tests_at("lib.py:8"), [""; 0]);
}

#[test]
fn a_test_file_can_run_itself() {
    check_outcomes(MAIN_PYTHON, "test_lib.py");
}

#[test]
fn each_test_has_its_outcome_and_lines_on_every_python() {
    for version in EVERY_PYTHON {
        check_outcomes(version, "-m unittest");
    }
}

#[test]
fn ids_are_unittests_own_and_failfast_is_incomplete() {
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", CASES)]);
    project
        .covlens("run -- python -m unittest -f test_lib.Cases")
        .exits(1)
        .says("stopped early");
    assert_eq!(
        project.json("tests")["tests"][0]["id"],
        "test_lib.Cases.test_fails"
    );
}

#[test]
fn cases_and_results_that_go_around_their_base_class_are_followed() {
    let runner = "
import unittest, lib
class Cases(unittest.TestCase):
    def run(self, result=None): return unittest.TestCase.run(self, result)
    def test_passes(self): lib.a()
    def test_fails(self): self.fail()
class Quiet(unittest.TestResult):
    def startTest(self, test): pass
    def addSuccess(self, test): pass
    def addFailure(self, test, err): pass
unittest.defaultTestLoader.loadTestsFromTestCase(Cases).run(Quiet())
# What a parallel runner does with the results of its workers.
Quiet().startTest(Cases('test_passes'))
";
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", runner)]);
    project.covlens("run -- python test_lib.py").exits(0);
    assert_eq!(
        project.outcomes(),
        ["test_fails failed", "test_passes passed"]
    );
    assert_eq!(project.json("report")["tests"]["total"], 2);
}
