//! What the workflows may do, and whose code they trust.

use serde_json::json;

use super::*;

#[test]
fn only_jobs_that_follow_a_push_and_run_none_of_the_projects_code_may_write() {
    let project = deployed(&PYTHON);
    let (dashboard, mutate) = (parsed(&project, DASHBOARD), parsed(&project, MUTATE));
    assert_eq!(dashboard["permissions"], json!({}));
    assert_eq!(mutate["permissions"], json!({}));
    let events = Vec::from_iter(dashboard["on"].as_object().unwrap().keys());
    assert_eq!(events, ["push", "pull_request"]);

    for job in [&dashboard["jobs"]["measure"], &mutate["jobs"]["mutate"]] {
        assert_eq!(job["permissions"], json!({"contents": "read"}));
        assert_eq!(job["steps"][0]["with"]["persist-credentials"], false);
    }
    for (name, permissions) in [
        ("snapshot", json!({"contents": "write"})),
        ("pages", json!({"pages": "write", "id-token": "write"})),
    ] {
        let job = &dashboard["jobs"][name];
        assert_eq!(job["permissions"], permissions);
        let condition = job["if"].as_str().unwrap();
        assert!(condition.contains("&& github.event_name == 'push' &&"));
    }
}

#[test]
fn each_action_is_pinned_to_a_commit_and_no_script_holds_an_expression() {
    let project = deployed(&[
        ("a.py", "a = 1\n"),
        ("a.js", "let a;\n"),
        ("a.go", "package a\n"),
    ]);
    for workflow in [DASHBOARD, MUTATE].map(|path| parsed(&project, path)) {
        let jobs = workflow["jobs"].as_object().unwrap().values();
        for step in jobs.flat_map(steps_of) {
            if let Some(action) = step["uses"].as_str() {
                let (_, commit) = action.split_once('@').unwrap();
                let is_hash = commit.bytes().all(|it| it.is_ascii_hexdigit());
                assert!(is_hash && commit.len() == 40, "{action}");
            } else {
                assert!(!step["run"].as_str().unwrap().contains("${{"), "{step}");
            }
        }
    }
}
