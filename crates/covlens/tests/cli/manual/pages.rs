//! The pages that are about no one language.

use serde_json::json;

use super::*;
use crate::diff::{commit, git, on_topic, replace};
use crate::server::harness::{ADMIN, Database, Server};

/// The example, with a tested change on its branch.
fn cart() -> Project {
    let project = Project::with(&[]);
    let example = repository().join("examples/cart");
    project
        .plain(&format!("cp -R '{}/.' .", example.display()))
        .exits(0);
    project.plain("rm -rf .covlens").exits(0);
    let project = on_topic(project);
    replace(&project, "cart/pricing.py", "sum(prices)", "sum(prices, 0)");
    commit(&project);
    project
}

fn recorded_cart() -> Project {
    let project = cart();
    project.covlens("run").exits(0);
    project
}

fn lcov_of(path: &str) -> String {
    format!("SF:{path}\nDA:22,1\nend_of_record\n")
}

fn login(server: &Server) -> String {
    format!("{} COVLENS_TOKEN={ADMIN}", server.url)
}

const WRITTEN_LOGIN: &str = "http://127.0.0.1:7420 COVLENS_TOKEN=…";

#[test]
fn the_readme() {
    let fillings = [
        ("cargo install --locked --git URL covlens", "true"),
        ("cargo run --release -- -C examples/cart", "covlens -C ."),
    ];
    follow("README.md", &cart(), &fillings);
}

#[test]
fn those_that_need_only_a_record() {
    for page in [
        "docs/diff.md",
        "docs/dashboard.md",
        "docs/export.md",
        "docs/duplicates.md",
        "docs/settings.md",
    ] {
        follow(page, &recorded_cart(), &[]);
    }
    follow(
        "docs/paths.md",
        &cart(),
        &[("grades.py", "cart/pricing.py")],
    );
    follow(
        "docs/workflows.md",
        &cart(),
        &[("URL", "https://example.com/covlens")],
    );
}

#[test]
fn selecting() {
    let project = cart();
    project.write(
        "covlens.toml",
        "[[suite]]\nname = 'unit'\ncommand = 'python -m pytest'\n",
    );
    let edit = "sed -i 's/prices, 0/prices/' cart/pricing.py; covlens affected --format";
    follow(
        "docs/affected.md",
        &project,
        &[("covlens affected --format", edit)],
    );
}

#[test]
fn finding_a_fault() {
    let project = cart();
    replace(&project, "cart/pricing.py", "// 10", "// 9");
    follow(
        "docs/suspects.md",
        &project,
        &[("covlens run", "! covlens run")],
    );
}

#[test]
fn mutating() {
    follow(
        "docs/mutate.md",
        &cart(),
        &[("--fail-under 80", "--fail-under 30")],
    );
}

#[test]
fn importing() {
    let project = cart();
    for report in ["build/reports/jacoco.xml", "ios.json", "android.xml"] {
        project.write(report, lcov_of("cart/pricing.py"));
    }
    project.write(
        "build/test-results/a.xml",
        "<testsuite><testcase name='a'/></testsuite>",
    );
    follow("docs/import.md", &project, &[]);
}

#[test]
fn the_server() {
    let (server, project) = (Database::sqlite().serve(), cart());
    git(&project, "checkout -q main");
    project.write("../jacoco.xml", lcov_of("cart/pricing.py"));
    let requirement =
        json!({ "name": "Earlier", "links": [{ "project": "shop", "branch": "pay" }] });
    server.admin("PUT /api/v1/projects/shop", json!(null));
    server.admin("POST /api/v1/requirements", requirement);
    let fillings = [
        (WRITTEN_LOGIN, &*login(&server)),
        ("build/jacoco.xml", "../jacoco.xml"),
        ("covlens pull", "git checkout -qb pay topic; covlens pull"),
        ("--requirement \"Faster checkout\"", "--requirement Earlier"),
        ("curl ", "curl --fail "),
    ];
    follow("docs/server.md", &project, &fillings);
}

#[test]
fn the_graph() {
    let server = Database::sqlite().serve();
    server.admin("PUT /api/v1/projects/promotion", json!(null));
    follow("docs/graph.md", &server.welcomes(cart()), &[]);
}

#[test]
fn deploying() {
    let (database, project) = (Database::postgres(), Project::with(&[]));
    let address = format!("'{}'", database.address);
    let fillings = [
        ("/var/lib/covlens/", ""),
        (
            "'postgres://covlens:…@db/covlens?sslmode=require'",
            &address,
        ),
        ("0.0.0.0:7420", "127.0.0.1:0"),
        ("\"$COVLENS_DATABASE\"", &address),
    ];
    follow("docs/deployment.md", &project, &fillings);
}

#[test]
fn live_coverage() {
    let (server, project) = (Database::sqlite().serve(), crate::go::with_go(cart()));
    git(&project, "checkout -qb pay");
    project.write("covlens.toml", "");
    project.write("shop.py", "import cart.pricing\ncart.pricing.total([1])\n");
    project.write("go.mod", "module example.com/shop\n\ngo 1.26\n");
    project.write("cmd/orders/main.go", "package main\n\nfunc main() {}\n");
    commit(&project);
    let fillings = [
        (WRITTEN_LOGIN, &*login(&server)),
        (
            "covlens report",
            "covlens run --project shop --lane shipping -- python -m shop; covlens report",
        ),
        ("curl ", "curl --fail "),
    ];
    follow("docs/live.md", &project, &fillings);
}
