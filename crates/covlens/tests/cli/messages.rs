//! Trouble is named, with its mend, and never passes as 0% or 100%.

use serde_json::json;

use crate::support::{ABCD, Project};

#[test]
fn a_file_with_a_syntax_error_is_listed_and_has_no_figures() {
    let project = Project::with(&[("lib.py", ABCD), ("broken.py", "x = 1\ndef f(:\n")]);
    project
        .covlens("run -- python lib.py")
        .exits(0)
        .says("broken.py:2: syntax error");
    let skipped = &project.json("report")["skipped"][0];
    assert_eq!(
        (&skipped["path"], &skipped["line"]),
        (&json!("broken.py"), &json!(2))
    );
    assert_eq!(project.paths(), ["lib.py"]);
    project
        .covlens("report")
        .prints("Not measured:\n  broken.py:2");
    project
        .covlens("report broken.py --fail-under 0")
        .exits(2)
        .says("no line was measured");
}

#[test]
fn files_past_a_limit_or_unreadable_run_as_they_are() {
    let project = Project::with(&[("lib.py", ABCD)]);
    let cases: [(Vec<u8>, &str); 6] = [
        (
            format!("x = {}1", "1+".repeat(500_000)).into(),
            "nested more than 1000",
        ),
        (format!("x = {}", "(".repeat(100_000)).into(), "odd.py:1:"),
        (vec![b'\n'; 17 << 20], "larger than 16 MiB"),
        (b"x = 1\ny = '\xE9'\n".into(), "odd.py:2: not UTF-8"),
        (b"# coding: cp437\n".into(), "cp437, which is not supported"),
        (
            b"x = 1\n# covlens: ignore-start\n".into(),
            "odd.py:2: `covlens: ignore-start` needs",
        ),
    ];
    for (content, complaint) in cases {
        project.write("odd.py", content);
        project
            .covlens("run -- python lib.py")
            .exits(0)
            .says(complaint);
    }
}

#[test]
fn syntax_that_is_too_new_for_the_interpreter_is_named() {
    let project = Project::with(&[("main.py", "x = 1\ntype X = int\n")]);
    project
        .covlens("run -- python main.py")
        .exits(1)
        .says("main.py:2: Python 3.11");
}

#[test]
fn a_missing_interpreter_is_named_and_the_last_record_stays() {
    let mut project = Project::with(&[("lib.py", ABCD)]);
    project.covlens("run -- python lib.py").exits(0);
    let before = project.json("report");
    project
        .covlens("run -- python3.99 lib.py")
        .exits(2)
        .says("cannot start `python3.99`");
    project.write("test_lib.py", "");
    project.env.insert("PATH", "/nonexistent".to_owned());
    project
        .covlens("run")
        .exits(2)
        .says("no Python interpreter found");
    project.write(".venv/pyvenv.cfg", "");
    project
        .covlens("run")
        .exits(2)
        .says("create the environment again");
    assert_eq!(project.json("report"), before);
}

#[test]
fn a_run_that_measured_nothing_says_why_and_passes_no_gate() {
    let project = Project::with(&[("lib.py", ABCD)]);
    let cases = [
        ("python -I lib.py", "without -I"),
        ("python -c pass", "loaded none of the project's"),
    ];
    for (command, advice) in cases {
        project
            .covlens(&format!("run -- {command}"))
            .says("nothing was measured")
            .says(advice);
        project
            .covlens("report")
            .exits(0)
            .says("nothing was measured");
        project.covlens("report --fail-under 0").exits(2);
    }
}

#[test]
fn a_project_without_sources_or_a_record_says_so() {
    let project = Project::with(&[("README", "")]);
    project
        .covlens("report")
        .exits(2)
        .says("start with `covlens run`");
    project
        .covlens("run -- true")
        .exits(2)
        .says("found no source file");
    project
        .covlens("-C absent report")
        .exits(2)
        .says("cannot change to absent");
    assert!(!project.root.join(".covlens").exists());
}

#[test]
fn a_mistake_in_the_settings_is_pointed_at() {
    let project = Project::with(&[("lib.py", ABCD), ("covlens.toml", "\nignroe = []\n")]);
    project
        .covlens("run")
        .exits(2)
        .says("line 2")
        .says("unknown field `ignroe`");
    project.write("covlens.toml", "[[suite]]\nname = 'a'\ndir = '..'\n");
    project
        .covlens("run")
        .exits(2)
        .says("no folder in the project");
}

#[test]
fn a_damaged_or_newer_database_is_refused_and_left_alone() {
    let project = Project::with(&[("lib.py", ABCD)]);
    project.covlens("run -- python lib.py").exits(0);
    let database = rusqlite::Connection::open(project.root.join(".covlens/records.db")).unwrap();
    database.pragma_update(None, "user_version", 99).unwrap();
    project
        .covlens("run -- python lib.py")
        .exits(2)
        .says("format version 99")
        .says("upgrade");
    project.write(
        ".covlens/records.db",
        "not a database, but long enough to have a header",
    );
    project
        .covlens("report")
        .exits(2)
        .says("delete it and record again");
}

#[test]
fn a_damaged_cache_mends_itself() {
    let project = Project::with(&[("lib.py", ABCD)]);
    project.covlens("run -- python lib.py").exits(0);
    let before = project.json("report");
    for entry in std::fs::read_dir(project.root.join(".covlens/cache")).unwrap() {
        std::fs::write(entry.unwrap().path(), "").unwrap();
    }
    project.covlens("run -- python lib.py").exits(0);
    assert_eq!(project.json("report"), before);
}
