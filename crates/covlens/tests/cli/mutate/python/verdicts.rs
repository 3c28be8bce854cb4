//! Switched code means what the edit does.

use super::{PYTEST, UNITTEST, mutated_under, project, statuses, times_noted};
use crate::support::EVERY_PYTHON;

const VARIED: &str = r#"
from __future__ import annotations
import functools

def counted(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        wrapper.calls += 1
        seen.append(arguments)
        return function(*arguments)
    seen, wrapper.calls = list(), int()
    return wrapper

@counted
def grade(score: Undefined):
    """Has a docstring."""
    if 0 <= score < 50 or score > 100:
        return f"{score - 1} é"
    return "pass" if score >= 60 else "retry"

class Base:
    def __init__(self):
        self.items = []

class Basket(Base):
    def __init__(self, owner="nobody", *, limit=2):
        super().__init__()
        self.__limit = limit
        self.owner = owner

    def add(self, item):
        if len(self.items) >= self.__limit:
            raise ValueError(
                "full"
            )
        self.items.append(item)

    class Label:
        def shout(self, text): return text.upper() + "!"

def odd(numbers):
    for number in numbers:
        if not number % 2:
            continue
        yield number

async def positive(numbers):
    return [it for it in numbers if it > 0]

double = lambda it: it * 2; halve = lambda it: it // 2
"#;

const VARIED_TESTS: &str = "
import app
class Tests(unittest.TestCase):
    def test_grades(self):
        self.assertEqual([app.grade(it) for it in (10, 50, 70)], ['9 é', 'retry', 'pass'])
        self.assertEqual(app.grade.__doc__, 'Has a docstring.')
        self.assertTrue(app.grade.calls)
    def test_basket(self):
        basket = app.Basket('me')
        basket.add(1), basket.add(2)
        self.assertRaises(ValueError, basket.add, 3)
        self.assertIn('A', app.Basket.Label().shout('a'))
    def test_odd(self):
        self.assertEqual(list(app.odd([1, 2, 5])), [1, 5])
    def test_positive(self):
        with self.assertRaises(StopIteration) as stop:
            app.positive([-1, 3]).send(None)
        self.assertEqual(stop.exception.value, [3])
    def test_lambdas(self):
        self.assertEqual((app.double(2), app.halve(0)), (4, 0))
";

#[test]
fn each_verdict_is_that_of_the_real_edit_under_unittest_and_pytest() {
    let project = project(VARIED, VARIED_TESTS);
    let report = mutated_under(&project, UNITTEST);
    assert!(report.with_status("Killed").len() > 25);
    assert!(report.with_status("Survived").len() > 10);
    report.agrees_with_real_edits(&project, UNITTEST);
    assert_eq!(
        statuses(&mutated_under(&project, PYTEST)),
        statuses(&report)
    );
}

#[test]
fn the_verdicts_are_the_same_and_come_from_forks_on_every_python() {
    let expected = statuses(&mutated_under(&project(VARIED, VARIED_TESTS), UNITTEST));
    for version in EVERY_PYTHON {
        let project = project(VARIED, VARIED_TESTS).on_python(version);
        let report = mutated_under(&project, UNITTEST);
        assert_eq!(statuses(&report), expected, "{version}");
        // The others are for the decorator's own code, and for two lambdas that share a line.
        assert!(times_noted(&project, "loaded") < 15, "{version}");
    }
}

#[test]
fn a_test_is_not_run_for_a_mutant_that_gives_it_the_same_values() {
    let tests = "
import app
class Tests(unittest.TestCase):
    def test_far_from_the_limit(self):
        note('ran')
        app.is_small(3, 9)
";
    let app = "def is_small(size, limit=9):\n    return size < limit\n";
    let project = project(app, tests);
    let report = mutated_under(&project, UNITTEST);
    assert_eq!(report.with_status("Survived").len(), 3);
    // Once in the survey, and once for `>=`.
    assert_eq!(times_noted(&project, "ran"), 2);
}

#[test]
fn a_default_is_seen_by_a_call_that_leaves_it_out_and_by_its_signature() {
    let app = "def f(a=1, b=5, *, c=True): pass\ndef g(a=7): return a\ndef h(a=9): pass\n";
    let tests = "
import app, inspect
EARLY = inspect.signature(app.h)
class Tests(unittest.TestCase):
    def test_signatures(self):
        self.assertEqual(str(inspect.signature(app.f)), '(a=1, b=5, *, c=True)')
        self.assertEqual(str(EARLY), '(a=9)')
    def test_call(self):
        self.assertEqual(app.g(), 7)
";
    let report = mutated_under(&project(app, tests), UNITTEST);
    assert_eq!(report.with_status("Killed").len(), 6);
    assert_eq!(report.mutants().len(), 6);
}

#[test]
fn a_file_in_another_encoding_is_mutated_at_import_in_a_fork_and_in_a_child() {
    let tests = r#"
import app, subprocess, sys
class Tests(unittest.TestCase):
    def test_all(self):
        self.assertEqual((app.PAIR, app.f()), (('é', 1), ('é', 3)))
        check = "import app; assert app.g() == ('\\xe9', 5)"
        subprocess.run([sys.executable, '-B', '-c', check], check=True)
"#;
    let text = "PAIR = 'é', 1\r\ndef f(): return 'é', 3\r\ndef g(): return 'é', 5\r\n";
    let latin1 = "# coding: latin-1\r\n".chars().chain(text.chars());
    let latin1: Vec<u8> = latin1.map(|it| it as u8).collect();
    for source in [latin1, format!("\u{feff}{text}").into_bytes()] {
        let project = project("", tests);
        project.write("app.py", source);
        let report = mutated_under(&project, UNITTEST);
        assert_eq!(report.mutants().len(), 8);
        assert_eq!(report.with_status("Killed").len(), 8);
        let mutants = report.mutants();
        let mut reasons = mutants.iter().map(|it| it.reason());
        assert!(reasons.any(|it| it.contains("('é', 4)")));
    }
}
