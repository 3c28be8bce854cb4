//! The list itself: its order, its formats and `--base`.

use super::{ABC, NONE, TESTS_OF_ABC, abc, edit, listed, recorded, selected};
use crate::support::{ABCD, Project};

#[test]
fn without_a_record_everything_must_run() {
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", TESTS_OF_ABC)]);
    let answer = project.json("affected");
    assert_eq!(answer["all"], true);
    assert_eq!(answer["complete"], false);
    project
        .covlens("affected --format args")
        .exits(2)
        .says("run them all");

    project
        .covlens("affected --run")
        .exits(0)
        .prints("3 passed");
    assert_eq!(project.json("affected")["all"], false);
}

#[test]
fn listing_never_marks_a_change_as_seen() {
    let project = abc();
    edit(&project, "lib.py", "'a'", "'x'");
    let first = project.json("affected");
    assert_eq!(first["stale"], true);
    assert_eq!(first["tests"][0]["id"], "test_lib.py::test_a");
    assert_eq!(
        first["tests"][0]["reason"],
        "reaches the change at lib.py:2"
    );
    assert_eq!(project.json("affected"), first);
}

#[test]
fn failed_tests_come_first_then_edited_ones_then_the_quickest() {
    let tests = "\
import lib, time
def test_slow(): lib.a(); time.sleep(0.5)
def test_quick(): lib.a()
def test_edited(): time.sleep(0.6)
def test_failing(): time.sleep(0.7); assert False
";
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", tests)]);
    project.covlens("run").exits(1);
    assert_eq!(selected(&project), ["test_failing"]);
    edit(&project, "lib.py", "'a'", "'x'");
    edit(&project, "test_lib.py", "0.6", "0.1");
    let order = ["failing", "edited", "quick", "slow"].map(|it| format!("test_lib.py::test_{it}"));
    assert_eq!(listed(&project, ""), order);
}

#[test]
fn a_record_that_was_cut_short_cannot_leave_any_test_out() {
    let project = abc();
    edit(&project, "lib.py", "'a'", "'x'");
    project.covlens("run -- pytest -x").exits(1);
    assert_eq!(project.json("affected")["all"], true);
}

#[test]
fn arguments_make_the_runner_run_the_selected_tests() {
    let tests = "\
import lib, pytest
@pytest.mark.parametrize('text', ['two words', 'it\\'s', 'é'])
def test_a(text): lib.a()
def test_b(): lib.b()
";
    let project = recorded(&[("lib.py", ABCD), ("test_lib.py", tests)]);
    assert_eq!(
        project.covlens("affected --format args").exits(0).stdout,
        ""
    );
    edit(&project, "lib.py", "'a'", "'x'");
    let words = project.covlens("affected --format args").exits(0).stdout;
    project
        .plain(&format!("pytest {words}"))
        .exits(0)
        .prints("3 passed");
}

#[test]
fn a_base_adds_changes_that_the_record_has_already_seen() {
    let project = abc();
    let commit = "git -c user.name=T -c user.email=t@example.com commit -qm";
    project.plain("git init -qb main").exits(0);
    project.plain("git add lib.py test_lib.py").exits(0);
    project.plain(&format!("{commit} first")).exits(0);
    project.plain("git switch -qc topic").exits(0);
    edit(&project, "lib.py", "'b'", "'B'.lower()");
    project.plain(&format!("{commit} second lib.py")).exits(0);
    project.covlens("run").exits(0);

    assert_eq!(selected(&project), NONE);
    assert_eq!(listed(&project, "--base main"), ["test_lib.py::test_b"]);
    project
        .covlens("affected --base main --run")
        .exits(0)
        .prints("1 passed");
    project
        .covlens("affected --base nowhere")
        .exits(2)
        .says("nowhere");
}

#[test]
fn an_exported_record_selects_in_another_checkout() {
    let first = abc();
    first.covlens("export ../record.covlens").exits(0);
    let second = Project::with(&[("lib.py", ABCD), ("test_lib.py", TESTS_OF_ABC)]);
    let file = first.root.join("../record.covlens");
    second
        .covlens(&format!("import {}", file.display()))
        .exits(0);
    assert_eq!(selected(&second), NONE);

    edit(&second, "lib.py", "'c'", "'x'");
    second
        .covlens("affected --run")
        .exits(1)
        .prints("1 failed, 2 deselected");
    assert_eq!(second.tests("tests").into_keys().collect::<Vec<_>>(), ABC);
}
