//! Named test cases.

use super::*;

/// Each with its reason.
fn affected(project: &Project, flags: &str) -> Vec<String> {
    let answer = project.json(&format!("affected --project shop {flags}"));
    let cases = answer["tests"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["lane"] == "main");
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    cases
        .map(|it| format!("{}: {}", text(&it["id"]), text(&it["reason"])))
        .collect()
}

on_both! {
    fn cases_that_overlap_both_get_what_runs_meanwhile(database) {
        let server = database.serve();
        let project = python_service(&server);
        let mut service = serving(&project, "");
        mark(&server, "main", "start", "one");
        service.calls("a");
        assert_eq!(mark(&server, "main", "start", "two").json(), json!({ "overlaps": ["one"] }));
        service.calls("b");
        mark(&server, "main", "stop", "ONE");
        service.calls("c");
        mark(&server, "main", "stop", "two");
        service.calls("d");
        in_case(&server, "main", "three", || {});
        service.ends();

        let at = |line| cases_at(&server, "main", "lib.py", line).join(" ");
        assert_eq!([2, 4, 6, 8].map(at), ["one", "one two", "two", ""]);
        let lane = server.get("/api/v1/projects/shop/lanes/main").json();
        let overlapped = lane["cases"].as_array().unwrap().iter().map(|it| it["has_overlapped"].clone());
        assert_eq!(Value::from_iter(overlapped), json!([true, true, false]));

        server.admin("DELETE /api/v1/projects/shop/lanes/main/cases/one", Value::Null);
        assert_eq!((at(2), called(&project, "", "lib.py").unwrap()), (String::new(), "abcd".to_owned()));
        let stop = "POST /api/v1/projects/shop/lanes/main/stop";
        server.call(ADMIN, stop, json!({ "name": "one" })).is(404, "no such test case");
    }

    fn affected_names_the_cases_to_repeat_until_they_have_run_again(database) {
        let server = database.serve();
        let project = python_service(&server);
        let mut service = serving(&project, "");
        in_case(&server, "main", "of a", || service.calls("a"));
        in_case(&server, "main", "of b", || service.calls("b"));
        ["a", "c"].iter().for_each(|it| service.calls(it));
        service.ends();
        assert_eq!(affected(&project, ""), [""; 0]);

        replace(&project, "lib.py", "'a'", "'a!'");
        replace(&project, "lib.py", "'c'", "'c!'");
        assert_eq!(affected(&project, "--lane main"), ["of a: reaches the change at lib.py:2"]);
        project.covlens("affected --project shop").exits(0).prints("[main] of a");
        project.covlens("affected --project shop --run").exits(2).says("no runner");

        commit(&project);
        let mut service = serving(&project, "");
        service.calls("d");
        shows(&project, "", "lib.py", "bd");
        let due = "of a: has not run since a deployment, and reaches the change at lib.py:2";
        assert_eq!(affected(&project, ""), [due]);
        in_case(&server, "main", "of a", || service.calls("a"));
        service.ends();
        assert_eq!(affected(&project, ""), [""; 0]);
        assert_eq!(affected(&project, "--base HEAD^"), ["of a: reaches the change at lib.py:2"]);

        let failure = json!({ "name": "of b", "outcome": "failed" });
        server.admin("POST /api/v1/projects/shop/lanes/main/stop", failure);
        assert_eq!(affected(&project, ""), ["of b: did not pass last time"]);
    }
}
