//! The example of five services, on real gRPC and HTTP.

use std::fs;
use std::process::Command;

use serde_json::json;

use super::*;
use crate::dashboard::in_chromium::browse;
use crate::diff::{commit, initialised, replace};
use crate::go::with_go;
use crate::support::{Output, repository};

fn shop() -> Project {
    let example = repository().join("examples/shop");
    assert!(
        example.join("shoppb").exists(),
        "the shop is not set up: run scripts/test"
    );
    let mut project = initialised(with_go(Project::with(&[])));
    let mut copy = project.command("cp");
    Output::of(copy.arg("-a").arg(example.join(".")).arg(&project.root)).exits(0);
    let mut question = Command::new("go");
    question
        .args(["env", "GOMODCACHE"])
        .env("PATH", &project.env["PATH"]);
    let modules = Output::of(&mut question).exits(0).stdout;
    project.env.insert("GOMODCACHE", modules.trim().to_owned());
    commit(&project);
    project
}

/// The id of the innermost one.
fn function_at<'g>(graph: &'g Value, frame: &Value) -> &'g Value {
    let line = frame["line"].as_u64();
    let around = items(&graph["functions"]).filter(|it| {
        it["path"] == frame["path"]
            && it["line"].as_u64() <= line
            && line <= it["end_line"].as_u64()
    });
    &around
        .last()
        .unwrap_or_else(|| panic!("no function at {frame}"))["id"]
}

#[test]
fn the_calls_that_the_services_really_make_are_in_the_graph() {
    let mut project = shop();
    let graph = project.json("graph");
    let log = project.root.join("calls.log");
    project.env.insert("SHOP_TRACE", log.display().to_string());
    project.plain("node --test e2e/shop.test.js").exits(0);

    let mut seen = BTreeSet::new();
    for line in fs::read_to_string(log).unwrap().lines() {
        let made: Value = serde_json::from_str(line).unwrap();
        let stack = Vec::from_iter(items(&made["stack"]).map(|it| function_at(&graph, it)));
        for pair in stack.windows(2).filter(|it| it[0] != it[1]) {
            let is_it = |call: &Value| call["to"] == *pair[0] && call["from"] == *pair[1];
            assert!(items(&graph["calls"]).any(is_it), "{pair:?}");
        }
        let is_its_api = |call: &&Value| {
            let start = call["api"].as_str().and_then(|it| it.split('{').next());
            stack.contains(&&call["from"])
                && start.is_some_and(|it| text(&made["api"]).starts_with(it))
        };
        let link = items(&graph["calls"])
            .find(is_its_api)
            .unwrap_or_else(|| panic!("{made}"));
        seen.insert(link.to_string());
    }
    let links = items(&graph["calls"]).filter(|it| it["api"].is_string());
    let links = links.filter(|it| !text(&it["from"]).starts_with("trace/"));
    assert_eq!(seen, links.map(Value::to_string).collect());
    assert_eq!(seen.len(), 6);
}

#[test]
fn a_change_in_pricing_names_the_purchase_with_its_chain_and_cases_and_nothing_else() {
    let project = shop();
    project.covlens("run").exits(0);
    project.covlens("dashboard").exits(0);
    browse(&project, "atlas.cjs");

    replace(
        &project,
        "promotion/pricing.go",
        "subtotal * r.percent / 100",
        "(subtotal*r.percent + 50) / 100",
    );
    let apis = [
        "POST /api/purchase",
        "shop.Orders/Create",
        "shop.Promotions/Price",
    ];
    assert_eq!(affected_apis(&project, ""), apis);
    assert_eq!(
        project.json("affected")["entry_points"][0],
        json!({
            "service": "gateway",
            "name": "POST /api/purchase",
            "project": null,
            "removed": false,
            "chain": [
                "gateway/routes.js::purchase",
                "gateway/orders.js::createOrder",
                "order/server.go::server.Create",
                "promotion/server.go::server.Price",
                "promotion/pricing.go::total",
                "promotion/pricing.go::percentOff.discount",
            ],
            "tests": [{ "id": "e2e/shop.test.js::buys with a coupon", "project": null, "basis": "code" }],
            "cases": [{ "name": "Buy with a coupon", "project": null, "api": "POST /api/purchase" }],
        })
    );
}
