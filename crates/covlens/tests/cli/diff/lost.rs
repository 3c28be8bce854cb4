//! Unchanged lines that lose their coverage, and the record of the base that tells.

use super::*;

fn stop_testing_b(project: &Project) {
    replace(project, "test_lib.py", "lib.b()", "pass");
}

fn has_base_record(project: &Project) -> bool {
    project.json("diff")["base"]["has_record"]
        .as_bool()
        .unwrap()
}

#[test]
fn a_lost_line_is_followed_through_edits_and_renames() {
    let project = library();
    record(&project);
    stop_testing_b(&project);
    record(&project);
    assert_diff(&project, &["lib.py lost 4"]);

    git(&project, "mv lib.py shop.py");
    replace(&project, "test_lib.py", "import lib", "import shop as lib");
    replace(&project, "shop.py", "def a", "x = 1\ndef a");
    record(&project);
    assert_diff(&project, &["shop.py covered 1 lost 5"]);
    project.covlens("diff --fail-under 100").exits(0);
}

#[test]
fn without_a_record_of_the_base_lost_lines_are_said_to_be_unknown() {
    let changes: [fn(&Project); 3] = [
        stop_testing_b,
        |project| edit(project, "lib.py", 'a'),
        |project| drop(git(project, "rm -q test_more.py")),
    ];
    for change in changes {
        let more = ("test_more.py", "import lib\ndef test_c(): lib.c()\n");
        let project = repository(&[("lib.py", ABCD), ("test_lib.py", TESTS), more]);
        change(&project);
        // Both records name the base's commit, but neither is of its files.
        record(&project);
        record(&project);
        assert!(!has_base_record(&project));
        project.covlens("diff").prints("Lost lines are unknown");
    }
}

#[test]
fn a_record_from_just_before_the_base_was_committed_is_of_the_base() {
    let project = library();
    edit(&project, "lib.py", 'a');
    record(&project);
    commit(&project);
    stop_testing_b(&project);
    record(&project);
    assert_eq!(verdicts(&project, "diff --base HEAD"), ["lib.py lost 4"]);
}

#[test]
fn stray_files_beside_the_base_do_not_rule_its_record_out() {
    let project = library();
    project.write("notes.txt", "later");
    project.write("scratch.py", "# later\n");
    record(&project);
    stop_testing_b(&project);
    record(&project);
    assert_diff(&project, &["lib.py lost 4"]);
}

#[test]
fn an_edit_to_data_can_lose_lines() {
    let test = "import lib\ndef test_it(): getattr(lib, open('name.txt').read())()\n";
    let project = repository(&[("lib.py", ABCD), ("test_lib.py", test), ("name.txt", "a")]);
    record(&project);
    project.write("name.txt", "b");
    record(&project);
    record(&project);
    assert_diff(&project, &["lib.py lost 2"]);
}

#[test]
fn the_record_of_the_base_outlives_many_runs() {
    let project = repository(&[("lib.py", ABCD), ("main.py", "import lib\nlib.b()\n")]);
    project.covlens("run -- python main.py").exits(0);
    project.write("main.py", "import lib\n");
    for round in 0..24 {
        if round == 12 {
            assert_diff(&project, &["lib.py lost 4"]);
            commit(&project);
        }
        project.covlens("run -- python main.py").exits(0);
    }
    assert_diff(&project, &["lib.py lost 4"]);
}

#[test]
fn an_incomplete_record_is_not_taken_for_the_base() {
    let project = library();
    let killed = "run -- python -c 'import lib, os; lib.c(); os.kill(os.getpid(), 9)'";
    project.covlens(killed).exits(137);
    stop_testing_b(&project);
    record(&project);
    assert!(!has_base_record(&project));
}

#[test]
fn lines_lost_to_a_narrower_command_come_with_a_warning() {
    let project = library();
    record(&project);
    edit(&project, "lib.py", 'a');
    project
        .covlens("run -- python -m pytest -k test_a")
        .exits(0);
    assert_diff(&project, &["lib.py covered 2 lost 4"]);
    project
        .covlens("diff")
        .says("the base was recorded with other commands");
}
