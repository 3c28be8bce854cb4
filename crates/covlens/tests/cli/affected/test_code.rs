//! Edits to Python tests, fixtures and helpers.

use std::fs;

use super::{ABC, NONE, TESTS_OF_ABC, abc, edit, listed, recorded, selected, selected_by};

#[test]
fn an_edited_test_is_selected_alone() {
    assert_eq!(
        selected_by(&abc(), "test_lib.py", "== 'b'", "== 'x'"),
        ["test_b"]
    );
}

#[test]
fn new_tests_have_the_ids_that_the_runner_will_give_them() {
    let project = abc();
    project.write(
        "test_lib.py",
        format!("{TESTS_OF_ABC}def test_d(): lib.d()\n"),
    );
    project.write(
        "more/test_more.py",
        "class TestMore:\n    def test_it(self): pass\n",
    );
    let new = [
        "more/test_more.py::TestMore::test_it",
        "test_lib.py::test_d",
    ];
    assert_eq!(listed(&project, ""), new);

    project
        .covlens("affected --run")
        .exits(0)
        .prints("2 passed");
    let tests = project.json("tests")["tests"].to_string();
    assert!(new.iter().all(|id| tests.contains(id)), "{tests}");
    assert_eq!(selected(&project), NONE);
}

#[test]
fn a_removed_test_is_not_listed_and_leaves_the_record() {
    let project = abc();
    project.write("test_more.py", "import lib\ndef test_d(): lib.d()\n");
    project.covlens("affected --run").exits(0);
    fs::remove_file(project.root.join("test_more.py")).unwrap();
    edit(
        &project,
        "test_lib.py",
        "def test_c(): assert lib.c() == 'c'\n",
        "",
    );
    assert_eq!(selected(&project), NONE);

    project.covlens("affected --run").exits(0);
    assert_eq!(project.outcomes(), ["test_a passed", "test_b passed"]);
    assert_eq!(project.lines("lib.py", "missed"), [6, 8]);
}

#[test]
fn an_edit_between_the_tests_of_a_file_selects_them_all() {
    let project = abc();
    project.write("test_more.py", "def test_more(): pass\n");
    project.covlens("run").exits(0);
    assert_eq!(
        selected_by(&project, "test_lib.py", "import lib", "import os as lib"),
        ABC
    );
}

#[test]
fn shared_fixtures_and_helpers_select_the_tests_that_may_use_them() {
    let project = recorded(&[
        ("lib.py", "x = 1\n"),
        (
            "tests/conftest.py",
            "import pytest\n@pytest.fixture\ndef one(): return 1\n",
        ),
        ("tests/helpers.py", "def two(): return 2\n"),
        (
            "tests/test_it.py",
            "import helpers\ndef test_it(one): assert one + 1 == helpers.two()\n",
        ),
    ]);
    assert_eq!(
        selected_by(&project, "tests/conftest.py", "1", "5"),
        ["test_it"]
    );
    assert_eq!(
        selected_by(&project, "tests/helpers.py", "2", "5"),
        ["test_it"]
    );
}

#[test]
fn a_test_that_another_file_inherits_is_selected_there_too() {
    let base = "import lib\nclass TestBase:\n    def test_it(self): assert 1\n";
    let project = recorded(&[
        ("lib.py", "x = 1\n"),
        ("test_base.py", base),
        (
            "test_child.py",
            "import test_base\nclass TestChild(test_base.TestBase): pass\n",
        ),
        ("test_other.py", "def test_other(): pass\n"),
    ]);
    let names = selected_by(&project, "test_base.py", "1", "0");
    assert_eq!(names, ["TestBase::test_it", "TestChild::test_it"]);
}

#[test]
fn new_cases_of_a_test_run_and_old_ones_leave() {
    let tests = "import lib, pytest\n@pytest.mark.parametrize('n', [1, 2])\ndef test_n(n): assert n < 3\ndef test_other(): pass\n";
    let project = recorded(&[("lib.py", "x = 1\n"), ("test_lib.py", tests)]);
    edit(&project, "test_lib.py", "[1, 2]", "[2, 3]");
    project
        .covlens("affected --format args")
        .prints("test_lib.py::test_n\n");
    project
        .covlens("affected --run")
        .exits(1)
        .prints("1 failed, 1 passed");
    assert_eq!(
        project.outcomes(),
        ["test_n[2] passed", "test_n[3] failed", "test_other passed"]
    );
}

#[test]
fn a_test_is_told_from_its_namesake_in_another_class() {
    let tests = "\
import lib
class TestOne:
    def test_it(self): assert 1
class TestTwo:
    def test_it(self): assert 2
class TestThree(TestTwo): pass
";
    let project = recorded(&[("lib.py", "x = 1\n"), ("test_lib.py", tests)]);
    assert_eq!(
        selected_by(&project, "test_lib.py", "1", "0"),
        ["TestOne::test_it"]
    );
    let names = selected_by(&project, "test_lib.py", "2", "0");
    assert!(
        names.contains(&"TestThree::test_it".to_owned()),
        "{names:?}"
    );
}

#[test]
fn a_file_of_tests_that_changes_the_process_selects_the_tests_of_other_files() {
    let project = abc();
    project.write(
        "test_more.py",
        "import lib\nlib.a = None\ndef test_more(): pass\n",
    );
    assert_eq!(
        selected(&project),
        ["test_a", "test_b", "test_c", "test_more"]
    );
}
