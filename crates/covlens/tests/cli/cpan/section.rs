//! The section of the dashboard.

use std::fs;

use super::cart;
use super::server::{Server, UPLOADS, report_route};
use super::testers::{Run, failing_where, too_old};
use crate::dashboard::assert_shows;
use crate::dashboard::in_chromium::{HOSTILE, browse};
use crate::support::Project;

fn with_tests(project: Project) -> Project {
    project.write("one.py", "def one():\n    return 1\n");
    project.write(
        "test_one.py",
        "from one import one\ndef test_one(): assert one() == 1\n",
    );
    project
}

fn front_page(project: &Project) -> String {
    fs::read_to_string(project.root.join(".covlens/site/index.html")).unwrap()
}

#[test]
fn only_all_refreshes_the_reports() {
    let server = Server::with(&failing_where(too_old));
    let project = with_tests(cart(&server));
    assert_shows(
        &project,
        "cpan-testers",
        "covlens cpan-testers fills this section",
    );
    assert_eq!(server.take_requests(), [""; 0]);

    project.covlens("dashboard --all -- pytest").exits(0);
    assert!(front_page(&project).contains("Version cliff: Perl 5.16.3"));
    server.take_requests();
    assert_shows(
        &project,
        "cpan-testers",
        "Perl too old: 5.10.1 and older 40 high confidence",
    );
    assert_eq!(server.take_requests(), [""; 0]);
}

#[test]
fn another_kind_of_project_has_no_section_and_asks_nothing() {
    let server = Server::with(&[]);
    let project = with_tests(Project::with(&[])).fetching_from(server.address);
    project.covlens("dashboard --all").exits(0);
    assert!(!front_page(&project).contains("CPAN"));
    assert_eq!(server.take_requests(), [""; 0]);
}

#[test]
fn an_outage_or_a_damaged_cache_costs_only_this_section() {
    let server = Server::with(&[]);
    server.reply(UPLOADS, 503, "");
    let project = with_tests(cart(&server));
    let output = project.covlens("dashboard --all -- pytest").exits(0);
    output.says("warning: CPAN Testers: no reports");
    let page = front_page(&project);
    assert!(page.contains("503 Service Unavailable") && page.contains("one.py"));

    project.write(".covlens/cpan-testers/Acme-Cart/latest/summary.json", "[");
    assert_shows(
        &project,
        "cpan-testers",
        "cannot read .covlens/cpan-testers",
    );
}

#[test]
fn without_the_network_all_shows_the_cached_cliff_and_says_so() {
    let server = Server::with(&failing_where(too_old));
    let mut project = with_tests(cart(&server));
    project.json("cpan-testers");
    server.take_requests();
    project.env.insert("NO_NETWORK_TESTING", "1".to_owned());
    project.covlens("dashboard --all -- pytest").exits(0);
    let page = front_page(&project);
    assert!(page.contains("Version cliff") && page.contains("NO_NETWORK_TESTING is set"));
    assert_eq!(server.take_requests(), [""; 0]);
}

#[test]
fn a_reader_finds_the_causes_and_downloads_a_script() {
    let mut runs = failing_where(too_old);
    let hostile = Run {
        osname: HOSTILE,
        ..Run::graded("unknown")
    };
    let mut report = hostile.report("1.10");
    report["result"]["output"]["test"] = format!("Failed test {HOSTILE}").into();
    runs.push(hostile);
    let server = Server::with(&runs);
    server.reply(&report_route(runs.len() - 1), 200, report);

    let project = cart(&server);
    project.json("cpan-testers");
    project.covlens("dashboard").exits(0);
    assert!(!front_page(&project).contains("example.org"));
    browse(&project, "cpan.cjs");
}
