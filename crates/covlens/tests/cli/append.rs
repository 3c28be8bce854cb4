use crate::support::{ABCD, Project};

fn recorded() -> Project {
    let tests = "import lib, other\ndef test_a(): lib.a()\ndef test_b(): other.b()\n";
    let project = Project::with(&[("lib.py", ABCD), ("other.py", ABCD), ("test_lib.py", tests)]);
    project.covlens("run").exits(0);
    project
}

#[test]
fn tests_that_run_again_are_replaced_and_the_rest_stay() {
    let project = recorded();
    project.write(
        "test_lib.py",
        "import lib\ndef test_a(): lib.c(); 1 / 0\ndef test_new(): pass\n",
    );
    project.covlens("run --append -- pytest").exits(1);
    assert_eq!(
        project.outcomes(),
        ["test_a failed", "test_b passed", "test_new passed"]
    );
    assert_eq!(project.json("report")["tests"]["total"], 3);
    assert_eq!(project.lines("lib.py", "missed"), [2, 4, 8]);
    assert_eq!(project.tests_at("other.py:4"), ["test_b"]);
}

#[test]
fn without_append_the_record_starts_afresh() {
    let project = recorded();
    project.covlens("run -- pytest -k test_b").exits(0);
    assert_eq!(project.outcomes(), ["test_b passed"]);
}

#[test]
fn hits_move_with_their_code_and_affected_tests_stay_due() {
    let project = recorded();
    project.write("other.py", format!("x = 1\n{ABCD}"));
    let output = project.covlens("run --append -- pytest -k test_a").exits(0);
    output.says("1 test has not run since a change");
    assert_eq!(project.tests_at("other.py:5"), ["test_b"]);
    let affected = project.json("affected");
    assert_eq!(affected["tests"].as_array().unwrap().len(), 1);
    assert_eq!(affected["tests"][0]["id"], "test_lib.py::test_b");
}

#[test]
fn old_records_are_pruned_with_the_sources_that_only_they_had() {
    let project = Project::with(&[]);
    for turn in 0..13 {
        project.write("main.py", format!("x = {turn}\n"));
        let label = if turn == 0 { "--label first" } else { "" };
        project
            .covlens(&format!("run {label} -- python main.py"))
            .exits(0);
    }
    let database = rusqlite::Connection::open(project.root.join(".covlens/records.db")).unwrap();
    let count = |table: &str| -> i64 {
        database
            .query_row(&format!("SELECT count(*) FROM {table}"), [], |row| {
                row.get(0)
            })
            .unwrap()
    };
    assert_eq!(count("records"), 11);
    // A source for each record, and an outline for one digit and for two.
    assert_eq!(count("blobs"), 13);
}

#[test]
fn a_test_that_runs_again_keeps_its_hits_in_files_that_are_not_measured_this_time() {
    let project = recorded();
    project.covlens("run --append --source lib.py").exits(0);
    assert_eq!(project.tests_at("other.py:4"), ["test_b"]);
    assert_eq!(project.json("report")["tests"]["total"], 2);
}

#[test]
fn what_ran_outside_of_tests_is_carried_over_an_edit_too() {
    let project = Project::with(&[("lib.py", ABCD)]);
    project
        .covlens("run -- python -c 'import lib; lib.a()'")
        .exits(0);
    project.write("lib.py", format!("# edited\n{ABCD}"));
    project.covlens("run --append -- python lib.py").exits(0);
    assert_eq!(project.lines("lib.py", "missed"), [5, 7, 9]);
}

#[test]
fn running_everything_again_mends_an_incomplete_record() {
    let project = recorded();
    project.write("test_more.py", "import absent\n");
    project.covlens("run").exits(2);
    project.write("test_more.py", "def test_more(): pass\n");
    project.covlens("run --append").exits(0);
    assert_eq!(
        project.outcomes(),
        ["test_a passed", "test_b passed", "test_more passed"]
    );
    assert_eq!(project.json("report")["complete"], true);
}

#[test]
fn the_same_id_in_another_folder_is_another_test() {
    let test = "import lib\ndef test_a(): lib.a()\n";
    let project = Project::with(&[("covlens.toml", "")]);
    for folder in ["api", "web"] {
        project.write(&format!("{folder}/lib.py"), ABCD);
        project.write(&format!("{folder}/test_lib.py"), test);
    }
    project.covlens("run").exits(0);
    project.covlens("-C api run --append -- pytest").exits(0);
    assert_eq!(project.json("report")["tests"]["total"], 2);
    assert_eq!(
        project.json("tests web/lib.py:2")["tests"][0]["suite"],
        "python:web"
    );
}
