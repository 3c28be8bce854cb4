//! What each format version has stored, as `scripts/store-format` wrote it, still opens whole.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::server::harness::{ADMIN, Server};
use crate::support::{Project, repository};

fn versions() -> impl Iterator<Item = PathBuf> {
    let folder = repository().join("crates/covlens/tests/stored");
    (1..=covlens_store::FORMAT_VERSION).map(move |it| folder.join(it.to_string()))
}

fn with_copy(original: PathBuf, path: &str) -> Project {
    let project = Project::with(&[]);
    project.write(path, fs::read(original).unwrap());
    project
}

#[track_caller]
fn assert_has_the_record(project: &Project) {
    let report = project.json("report cart/pricing.py");
    assert_eq!(
        report["totals"]["lines"],
        json!({ "covered": 14, "total": 18 })
    );
    assert!(report["totals"]["paths"]["covered"].as_u64().unwrap() > 0);
    assert_eq!(
        (&report["label"], &report["branch"]),
        (&json!("linux"), &json!("topic"))
    );
    assert_eq!(
        project.tests_at("cart/pricing.py:13"),
        ["test_takes_off_a_coupon"]
    );
    project
        .covlens("report cart/pricing.py")
        .exits(0)
        .prints("days_since_purchase > 14");
}

#[test]
fn a_database_of_records() {
    for version in versions() {
        assert_has_the_record(&with_copy(
            version.join("records.db"),
            ".covlens/records.db",
        ));
    }
}

#[test]
fn an_exported_record() {
    for version in versions() {
        let project = with_copy(version.join("record.covlens"), "../record");
        project.covlens("import ../record").exits(0);
        assert_has_the_record(&project);
    }
}

#[test]
fn a_snapshot() {
    for version in versions() {
        let project = with_copy(version.join("snapshot.json"), "coverage_history/old.json");
        let trend = project.json("report --history");
        assert_eq!(
            trend["history"][0]["totals"]["lines"],
            json!({ "covered": 14, "total": 18 })
        );
    }
}

#[test]
fn a_servers_database() {
    for version in versions() {
        let home = with_copy(version.join("server.db"), "server.db");
        let database = home.root.join("server.db").display().to_string();
        let server = Server::start(ADMIN, &["--database", &database]).0;
        let project = server.welcomes(Project::with(&[]));
        let report = |flags: &str| project.json(&format!("report --project cart {flags}"));
        assert_eq!(report("--branch topic")["totals"]["lines"]["covered"], 14);
        assert_eq!(
            report("cart/pricing.py --lane staging")["files"][0]["missed_lines"],
            json!([10, 11, 12, 13, 14, 18, 22, 23, 28])
        );
        assert_eq!(
            project.json("diff --requirement Refunds")["lines"]["total"],
            1
        );
        server
            .get("/api/v1/projects/cart/cases")
            .is(200, "GET /cart");
        server.get("/projects/cart/lanes/staging").is(200, "Pay");
        server
            .get("/projects/cart/graphs/topic/data/calls.js")
            .is(200, "refund");
    }
}
