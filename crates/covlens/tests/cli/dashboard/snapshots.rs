use std::fs;

use serde_json::{Value, json};

use super::{assert_shows, section};
use crate::diff::on_topic;
use crate::support::{ABCD, Project};

fn library() -> Project {
    let mut project = on_topic(Project::with(&[("src/lib.py", ABCD)]));
    // Commits of one second must keep their order too.
    project
        .env
        .insert("GIT_COMMITTER_DATE", "2026-03-09T14:05:00Z".into());
    project
}

/// Commits a program that calls these functions, and records it.
fn record_calls(project: &Project, functions: &str) {
    let calls = String::from_iter(functions.chars().map(|it| format!("lib.{it}()\n")));
    project.write("main.py", format!("from src import lib\n{calls}"));
    project.plain("git add -A").exits(0);
    project.plain("git commit -qm change").exits(0);
    project
        .covlens("run --source src -- python main.py")
        .exits(0);
}

fn names(project: &Project) -> Vec<String> {
    let listing = project.plain("ls -A coverage_history").stdout;
    listing.lines().map(str::to_owned).collect()
}

#[test]
fn a_commit_has_one_small_versioned_file() {
    let project = library();
    record_calls(&project, "a");
    project
        .covlens("dashboard --snapshot")
        .exits(0)
        .says("archived");
    project.covlens("dashboard --snapshot").exits(0);

    let commit = project.plain("git rev-parse HEAD").stdout.trim().to_owned();
    let name = format!("2026-03-09T140500Z-{commit:.12}.json");
    assert_eq!(names(&project), [&*name]);
    let text = fs::read_to_string(project.root.join("coverage_history").join(name)).unwrap();
    let snapshot: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(snapshot["covlens_snapshot"], 1);
    assert_eq!(snapshot["commit"], commit);
    assert_eq!(snapshot["totals"], project.json("report")["totals"]);
    assert_eq!(snapshot["files"], json!({ "src/lib.py": [5, 8] }));
    assert_shows(&project, "trend", "no earlier snapshot");
}

#[test]
fn the_difference_is_against_the_snapshot_before_this_run() {
    let project = library();
    for functions in ["", "ab", "abcd", "a", "abc"] {
        record_calls(&project, functions);
        project.covlens("dashboard --snapshot").exits(0);
    }

    let history = project.json("report --history");
    let snapshots = history["history"].as_array().unwrap().iter();
    let covered = snapshots.map(|it| it["totals"]["lines"]["covered"].as_u64().unwrap());
    assert_eq!(Vec::from_iter(covered), [4, 6, 8, 5, 7]);
    for row in ["src/", "src/lib.py", "Total"] {
        assert_shows(
            &project,
            "coverage",
            &format!("{row} 87.5% 1 87.5% 75.0% ▲ +25.0"),
        );
    }
    assert_eq!(section(&project, "trend").matches(": Lines").count(), 5);
    assert_shows(&project, "trend", "62.5% this run: Lines 87.5%");
}

#[test]
fn uncommitted_work_is_compared_with_the_snapshot_of_its_commit() {
    let project = library();
    record_calls(&project, "abcd");
    project.covlens("dashboard --snapshot").exits(0);
    project.write("src/new.py", "x = 1\ny = 2\n");
    project
        .covlens("run --source src -- python main.py")
        .exits(0);

    assert_shows(&project, "coverage", "src/new.py 0.0% 2 0.0% – new");
    assert_shows(&project, "coverage", "▼ −20.0");
    project
        .covlens("dashboard --snapshot")
        .exits(0)
        .says("not committed");
}

#[test]
fn a_stale_record_is_not_archived() {
    let project = library();
    record_calls(&project, "a");
    project.write("src/lib.py", "");

    project
        .covlens("dashboard --snapshot")
        .exits(2)
        .prints("index.html")
        .says("no snapshot is archived, since the record is stale");
    assert!(names(&project).is_empty());
}

#[test]
fn a_snapshot_selects_no_test() {
    let tests = "import lib\ndef test_a(): lib.a()\n";
    let project = on_topic(Project::with(&[("lib.py", ABCD), ("test_lib.py", tests)]));
    project.covlens("run").exits(0);
    project.covlens("dashboard --snapshot").exits(0);

    let affected = project.json("affected");
    assert_eq!(
        (&affected["all"], &affected["tests"]),
        (&json!(false), &json!([]))
    );
}

#[test]
fn a_snapshot_reads_the_same_however_it_was_saved_and_a_bad_one_is_named() {
    let project = library();
    record_calls(&project, "a");
    project.covlens("dashboard --snapshot").exits(0);
    let path = format!("coverage_history/{}", names(&project)[0]);
    let text = fs::read_to_string(project.root.join(&path)).unwrap();
    record_calls(&project, "ab");
    let clean = section(&project, "coverage");

    project.write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(section(&project, "coverage"), clean);

    for (damaged, cause) in [
        (
            text.replace("snapshot\": 1", "snapshot\": 2"),
            "upgrade covlens",
        ),
        (
            text.replace("[5, 8]", "[9, 8]"),
            "more covered than there is",
        ),
        (text[..text.len() / 2].to_owned(), "EOF"),
    ] {
        project.write(&path, damaged);
        project
            .covlens("dashboard")
            .exits(0)
            .says(&path)
            .says(cause);
    }
}
