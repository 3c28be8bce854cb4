//! The cache, the limits, and a service that is down.

use std::{fs, thread};

use serde_json::{Value, json};

use super::cart;
use super::server::{SUMMARY, Server, UPLOADS, guid, report_route, upload};
use super::testers::{Run, failing_where, too_old};
use crate::support::wait_until;

const CACHE: &str = ".covlens/cpan-testers/Acme-Cart/latest";

fn reports_asked_of(server: &Server) -> Vec<String> {
    let requests = server.take_requests().into_iter();
    requests.filter(|it| it.contains("/report/")).collect()
}

#[test]
fn a_report_is_fetched_once_unless_its_copy_is_damaged() {
    let mut runs = vec![Run::graded("pass"), Run::graded("fail")];
    let server = Server::with(&runs);
    let project = cart(&server);
    project.json("cpan-testers");
    assert_eq!(reports_asked_of(&server).len(), 2);

    runs.push(Run::graded("unknown"));
    server.publish("1.10", &runs);
    let answer = project.json("cpan-testers");
    assert_eq!(
        reports_asked_of(&server),
        [format!("/v3{}", report_route(2))]
    );
    assert_eq!(answer["failures"][0]["guid"], guid(2));

    project.write(&format!("{CACHE}/report-{}.json", guid(1)), "[1,{");
    project.write(&format!("{CACHE}/summary.json"), "");
    assert_eq!(project.json("cpan-testers")["failures"], answer["failures"]);
    assert_eq!(
        reports_asked_of(&server),
        [format!("/v3{}", report_route(1))]
    );
}

#[test]
fn a_new_release_clears_the_cache_of_the_one_before() {
    let server = Server::with(&[Run::graded("fail")]);
    let project = cart(&server);
    let files = || fs::read_dir(project.root.join(CACHE)).unwrap().count();
    project.json("cpan-testers");
    assert_eq!(files(), 3);
    server.reply(UPLOADS, 200, json!([upload("1.10", 1), upload("1.11", 2)]));
    assert_eq!(project.json("cpan-testers")["failures"], json!([]));
    assert_eq!(files(), 1);
}

#[test]
fn four_reports_are_fetched_at_once() {
    let server = Server::with(&failing_where(too_old));
    server.state().holds_reports = true;
    thread::scope(|scope| {
        scope.spawn(|| cart(&server).json("cpan-testers"));
        wait_until("four are asked for", || server.state().unanswered >= 4);
        server.state().holds_reports = false;
    });
    assert_eq!(server.state().most_unanswered, 4);
}

#[test]
fn all_of_a_large_summary_is_weighed_but_few_reports_are_read() {
    let runs = failing_where(too_old);
    let rows = runs.iter().cycle().take(12_000).enumerate();
    let server = Server::with(&[]);
    let rows: Value = rows.map(|(index, run)| run.row("1.10", index)).collect();
    server.reply(SUMMARY, 200, rows);

    let answer = cart(&server).json("cpan-testers --top 7");
    assert_eq!(
        answer["causes"][0]["inside"],
        json!({ "failed": 4000, "passed": 0 })
    );
    assert_eq!(answer["failures"].as_array().unwrap().len(), 7);
    assert!(
        answer["notes"][0]
            .to_string()
            .contains("of 4000 failures, only the newest 7")
    );
    assert_eq!(reports_asked_of(&server).len(), 7 + 60);
}

#[test]
fn a_summary_past_the_limit_is_refused() {
    let server = Server::with(&[]);
    server.reply(SUMMARY, 200, format!("[{}{{}}]", "{},".repeat(200_000)));
    let output = cart(&server).covlens("cpan-testers").exits(2);
    output.says("more than 200000 reports");
}

#[test]
fn a_bad_summary_is_an_error_or_leaves_the_cached_one_in_place() {
    let troubles = [
        (503, "", "503 Service Unavailable"),
        (200, "<html>Back soon</html>", "not a list of reports"),
        (200, r#"[{"grade":"pass"},{"gra"#, "not a list of reports"),
        (200, r#"{"errors":[]}"#, "not a list of reports"),
        (200, "[{}]", "no graded report"),
    ];
    let server = Server::with(&failing_where(too_old));
    let project = cart(&server);
    let fresh = project.json("cpan-testers");
    assert_eq!([&fresh["stale"], &fresh["complete"]], [false, true]);
    for (status, body, reason) in troubles {
        server.reply(SUMMARY, status, body);
        let uncached = cart(&server).covlens("cpan-testers").exits(2).says(reason);
        assert_eq!(uncached.stdout, "");

        let cached = project.json("cpan-testers");
        assert_eq!([&cached["stale"], &cached["complete"]], [true, false]);
        assert!(cached["gaps"][0].to_string().contains(reason));
        assert_eq!(cached["causes"], fresh["causes"]);
    }
    server.reply(SUMMARY, 404, "");
    let output = project.covlens("cpan-testers").prints("40 FAIL");
    output.says("has lost its reports");
}

#[test]
fn a_bad_report_costs_only_its_own_script_and_is_asked_for_again() {
    let runs = vec![Run::graded("fail"); 12];
    let server = Server::with(&runs);
    let troubles = [(404, ""), (500, ""), (200, "{}"), (200, "[")];
    for (index, (status, body)) in (4..).zip(troubles.repeat(2)) {
        server.reply(&report_route(index), status, body);
    }
    let project = cart(&server);
    let answer = project.json("cpan-testers");
    let failures = answer["failures"].as_array().unwrap().iter();
    assert_eq!(failures.filter(|it| it["script"].is_string()).count(), 4);
    assert!(
        answer["gaps"][0]
            .to_string()
            .contains("missing for 8 failures")
    );

    server.publish("1.10", &runs);
    assert_eq!(project.json("cpan-testers")["complete"], true);
}

#[test]
fn a_service_that_goes_down_is_soon_left_alone_and_the_summary_still_tells() {
    let runs = failing_where(too_old);
    let server = Server::with(&runs);
    for index in 0..runs.len() {
        server.reply(&report_route(index), 429, "");
    }
    let output = cart(&server).covlens("cpan-testers").exits(0);
    output.prints("Perl too old").says("429 Too Many Requests");
    assert!(reports_asked_of(&server).len() < 8);
}

#[test]
fn without_the_network_the_cliffs_come_from_the_cache() {
    let server = Server::with(&failing_where(|it| too_old(it) || it.money == "2.0"));
    let mut project = cart(&server);
    project.env.insert("NO_NETWORK_TESTING", "1".to_owned());
    let output = project.covlens("cpan-testers").exits(2);
    output.says("no reports of Acme-Cart are fetched or cached: NO_NETWORK_TESTING is set");
    assert_eq!(server.take_requests(), [""; 0]);

    project.env.insert("NO_NETWORK_TESTING", "0".to_owned());
    project.json("cpan-testers");
    server.take_requests();
    project.env.insert("NO_NETWORK_TESTING", "1".to_owned());
    let output = project.covlens("cpan-testers").exits(0);
    output
        .prints("Version cliff: Perl 5.16.3")
        .prints("Version cliff: Acme::Money 1.02")
        .says("the reports are those cached at");
    assert_eq!(server.take_requests(), [""; 0]);
}
