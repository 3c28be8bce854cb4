use serde_json::json;

use crate::support::*;

fn snapshot(covered: u32) -> String {
    let statements = json!({ "statement": { "covered": covered, "total": 4 } });
    json!({ "summary": { "Total": statements, "lib/Cart.pm": statements } }).to_string()
}

#[test]
fn the_trend_lists_snapshots_oldest_first_and_ends_in_the_current_record() {
    let project = Project::with(&[
        ("coverage_history/2026-03-10-abc1234.json", &snapshot(3)),
        ("coverage_history/2026-03-09-def5678.json", &snapshot(1)),
        ("coverage_history/README.md", "Snapshots"),
        ("cover.json", &snapshot(4)),
    ]);
    assert_eq!(project.json("report --history")["current"], json!(null));

    project.covlens("import cover.json").exits(0);

    let text = project.covlens("report --history").exits(0).stdout;
    let rows = text
        .lines()
        .map(|it| Vec::from_iter(it.split_whitespace().take(4)));
    assert_eq!(
        Vec::from_iter(rows.skip(1)),
        [
            ["2026-03-09", "def5678", "-", "25.0%"],
            ["2026-03-10", "abc1234", "-", "75.0%"],
            ["current", "-", "-", "100.0%"],
        ]
    );
}

#[test]
fn snapshots_of_one_day_follow_their_commits() {
    let project = Project::with(&[]);
    project.plain("git init").exits(0);
    for hour in 1..=4 {
        let commit = format!(
            "env GIT_COMMITTER_DATE=2026-03-09T0{hour}:00:00Z GIT_AUTHOR_DATE=2026-03-09T00:00:00Z \
             git -c user.name=test -c user.email=test@example.com commit --allow-empty -m change"
        );
        project.plain(&commit).exits(0);
        let hash = project.plain("git rev-parse --short HEAD").stdout;
        let path = format!("coverage_history/2026-03-09-{}.json", hash.trim());
        project.write(&path, snapshot(hour));
    }

    let answer = project.json("report --history");

    let snapshots = answer["history"].as_array().unwrap().iter();
    let covered = snapshots.map(|it| it["totals"]["statements"]["covered"].as_u64().unwrap());
    assert_eq!(Vec::from_iter(covered), [1, 2, 3, 4]);
}

#[test]
fn a_broken_or_linked_snapshot_is_named_and_left_out() {
    let project = Project::with(&[
        ("coverage_history/2026-03-09-abc1234.json", "{\"summary\":"),
        ("../outside.json", &snapshot(2)),
    ]);
    project
        .plain("ln -s ../../outside.json coverage_history/2026-03-10-abc1234.json")
        .exits(0);

    project
        .covlens("report --history")
        .exits(0)
        .prints("no snapshot")
        .says("2026-03-09-abc1234.json: it is not a valid")
        .says("2026-03-10-abc1234.json: it is no plain file");
}
