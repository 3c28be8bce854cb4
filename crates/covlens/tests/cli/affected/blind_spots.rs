//! What a selection cannot cover is said.

use std::fs;

use super::{TESTS_OF_ABC, abc, edit, recorded};
use crate::support::{ABCD, Project};

#[test]
fn an_edit_to_code_beside_the_project_in_its_repository_is_named() {
    let project = Project::with(&[
        ("service/lib.py", ABCD),
        ("service/test_lib.py", TESTS_OF_ABC),
        ("common/rates.py", "RATE = 1\n"),
        ("common/rates.go", "package common\n"),
    ]);
    let commit = "git -c user.name=t -c user.email=t@example.com commit -qm first";
    for step in ["git init -q", "git add .", commit] {
        project.plain(step).exits(0);
    }
    project.covlens("-C service run").exits(0);
    project.write("common/rates.go", "package rates\n");
    project.write("service/lib.py", format!("{ABCD}# edited\n"));
    assert_eq!(project.covlens("-C service affected").exits(0).stderr, "");

    project.write("common/rates.py", "RATE = 2\n");
    for command in ["affected", "affected --base HEAD", "affected --run"] {
        (project.covlens(&format!("-C service {command}")).exits(0))
            .says("selects no test: ../common/rates.py.");
    }
}

#[test]
fn a_test_that_skips_itself_in_place_of_checking_the_change_is_named() {
    let tests = "import lib, os, pytest
@pytest.mark.skipif(os.path.exists('../offline'), reason='')
def test_a(): assert lib.a() == 'a'
";
    let project = recorded(&[("lib.py", ABCD), ("test_lib.py", tests)]);
    project.write("../offline", "");
    edit(&project, "lib.py", "'a'", "'x'");
    (project.covlens("affected --run").exits(0)).says("checked the change: test_lib.py::test_a");
}

#[test]
fn a_new_test_that_the_recorded_command_leaves_out_is_named() {
    let project = abc();
    project.covlens("run -- pytest -k test_a").exits(0);
    let tests = format!("{TESTS_OF_ABC}def test_new(): assert False\ndef test_again(): pass\n");
    project.write("test_lib.py", tests);
    let output = project.covlens("affected --run").exits(0);
    let output = output.says("test_new in test_lib.py");
    assert!(!output.stderr.contains("test_again"), "{}", output.stderr);
}

#[test]
fn a_runner_that_finds_no_test_at_all_keeps_its_status() {
    let project = abc();
    fs::remove_file(project.root.join("test_lib.py")).unwrap();
    (project.covlens("affected --run").exits(5)).says("3 of 3 tests seem to be gone");
}

#[test]
fn a_report_says_that_its_tests_are_gone() {
    let project = abc();
    fs::remove_file(project.root.join("test_lib.py")).unwrap();
    (project.covlens("report")).says("may now reach other lines: test_lib.py");
}
