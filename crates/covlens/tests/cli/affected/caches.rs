//! Values that one Python test computes and a later one gets without running the code again.

use super::{NONE, edit, recorded, selected, selected_by};

const TESTS: &str = "\
import lib
def test_first(): lib.get()
def test_second(): assert lib.get() == 1
def test_unrelated(): lib.unrelated()
";

#[track_caller]
fn both_users_are_selected(keeping: &str) {
    let lib = format!("def compute():\n    return 1\ndef unrelated():\n    pass\n{keeping}");
    let project = recorded(&[("lib.py", &lib), ("test_lib.py", TESTS)]);
    assert_eq!(project.tests_at("lib.py:2"), ["test_first"]);
    let names = selected_by(&project, "lib.py", "return 1", "return 2");
    assert_eq!(names, ["test_first", "test_second"]);
}

#[test]
fn a_value_kept_by_a_decorator() {
    both_users_are_selected(
        "import functools\n@functools.cache\ndef get():\n    return compute()\n",
    );
}

#[test]
fn a_value_kept_by_the_projects_own_decorator() {
    both_users_are_selected(
        "\
def once(function):
    results = []
    def wrapper():
        if not results:
            results.append(function())
        return results[0]
    return wrapper
@once
def get():
    return compute()
",
    );
}

#[test]
fn a_value_kept_in_a_global() {
    both_users_are_selected(
        "\
value = None
def get():
    global value
    if value is None:
        value = compute()
    return value
",
    );
}

#[test]
fn a_value_kept_in_a_table() {
    both_users_are_selected(
        "\
table = {}
def get():
    if 'key' not in table:
        table['key'] = compute()
    return table['key']
",
    );
}

#[test]
fn a_value_kept_by_a_singleton() {
    both_users_are_selected(
        "\
class Settings:
    instance = None
    def __init__(self):
        self.value = compute()
    @classmethod
    def default(cls):
        if cls.instance is None:
            cls.instance = cls()
        return cls.instance
def get():
    return Settings.default().value
",
    );
}

#[test]
fn a_value_kept_by_a_long_lived_object() {
    both_users_are_selected(
        "\
import functools
class Settings:
    @functools.cached_property
    def value(self):
        return compute()
SETTINGS = Settings()
def get():
    return SETTINGS.value
",
    );
}

#[test]
fn a_module_that_an_earlier_test_imported() {
    let tests = "\
def test_first(): import lazy
def test_second():
    import lazy
    assert lazy.VALUE == 1 + lazy.MORE
";
    let project = recorded(&[
        ("lib.py", "def compute():\n    return 1\n"),
        ("lazy.py", "import lib\nMORE = 0\nVALUE = lib.compute()\n"),
        ("test_lazy.py", tests),
    ]);
    let both = ["test_first", "test_second"];
    assert_eq!(selected_by(&project, "lib.py", "1", "2"), both);
    assert_eq!(selected_by(&project, "lazy.py", "0", "1"), both);
}

#[test]
fn a_fixture_that_serves_several_tests() {
    let tests = "\
import lib, pytest
@pytest.fixture(scope='session')
def value(): return lib.compute()
def test_first(value): pass
def test_second(value): assert value == 1
";
    let project = recorded(&[
        ("lib.py", "def compute():\n    return 1\n"),
        ("test_lib.py", tests),
    ]);
    assert_eq!(
        selected_by(&project, "lib.py", "1", "2"),
        ["test_first", "test_second"]
    );
}

#[test]
fn a_file_that_an_earlier_test_read_into_a_cache() {
    let lib = "\
import functools
@functools.cache
def get():
    with open('value.txt') as file:
        return int(file.read())
def unrelated():
    pass
";
    let project = recorded(&[("lib.py", lib), ("value.txt", "1"), ("test_lib.py", TESTS)]);
    assert_eq!(
        selected_by(&project, "value.txt", "1", "2"),
        ["test_first", "test_second"]
    );
}

#[test]
fn a_value_from_a_function_that_was_imported_under_another_name() {
    let lib = "\
import functools
from maths import compute as make
@functools.cache
def get():
    return make()
def unrelated():
    pass
";
    let tests = format!("{TESTS}def test_direct(): lib.make()\n");
    let maths = ("maths.py", "def compute():\n    return 1\n");
    let project = recorded(&[maths, ("lib.py", lib), ("test_lib.py", &tests)]);
    let names = selected_by(&project, "maths.py", "1", "2");
    assert_eq!(names, ["test_direct", "test_first", "test_second"]);
}

#[test]
fn a_pool_of_processes_that_an_earlier_test_started() {
    let lib = "\
from concurrent.futures import ProcessPoolExecutor
POOL = ProcessPoolExecutor(1)
def double(x):
    if x == 0:
        return 0
    return 2 * x
";
    let tests = "\
from lib import POOL, double
def test_first(): POOL.submit(double, 0).result()
def test_second(): assert POOL.submit(double, 2).result() == 4
";
    let project = recorded(&[("lib.py", lib), ("test_lib.py", tests)]);
    assert_eq!(
        selected_by(&project, "lib.py", "2 *", "3 *"),
        ["test_first", "test_second"]
    );
}

#[test]
fn the_next_user_of_a_cache_runs_again_once_its_filler_is_gone() {
    let lib = "\
import functools
def compute():
    return 1
@functools.cache
def get():
    return compute()
def unrelated():
    pass
";
    let project = recorded(&[("lib.py", lib), ("test_lib.py", TESTS)]);
    edit(&project, "test_lib.py", "def test_first(): lib.get()\n", "");
    project.covlens("affected --run").exits(0);
    assert_eq!(project.tests_at("lib.py:3"), ["test_second"]);
    assert_eq!(selected(&project), NONE);
}

#[test]
fn a_value_that_is_renewed_when_a_flag_says_so() {
    both_users_are_selected(
        "\
class View:
    dirty = True
    def value(self):
        if self.dirty:
            self.kept = compute()
            self.dirty = False
        return self.kept
VIEW = View()
def get():
    return VIEW.value()
",
    );
}

#[test]
fn a_value_that_a_table_makes_when_it_is_missing() {
    let get = "def get():\n    return TABLE['key']\n";
    both_users_are_selected(&format!(
        "import collections\nTABLE = collections.defaultdict(compute)\n{get}"
    ));
    let class = "class Table(dict):\n    def __missing__(self, key):\n        self[key] = compute()\n        return self[key]\n";
    both_users_are_selected(&format!("{class}TABLE = Table()\n{get}"));
}

#[test]
fn a_cached_function_that_is_called_through_a_table() {
    both_users_are_selected(
        "\
import functools
@functools.cache
def load():
    return compute()
LOADERS = {'key': load}
def get():
    return LOADERS['key']()
",
    );
}

#[test]
fn a_value_that_is_checked_and_stored_in_one_statement() {
    both_users_are_selected(
        "value = None\ndef get():\n    global value\n    value = value or compute()\n    return value\n",
    );
}
