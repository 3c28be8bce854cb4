//! `covlens graph`, and what `affected` and the pages make of it.

mod calls;
mod changes;
mod links;
mod pages;
mod routes;
mod shop;

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::Project;

const GO_MODULE: (&str, &str) = ("go.mod", "module example.com/m\n\ngo 1.26\n");

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

/// Without its file.
fn short(id: &Value) -> &str {
    text(id).split_once("::").unwrap().1
}

/// Each is such as `a -> b`, or `a ~> b` if it is only possible. Top levels are left out.
#[track_caller]
fn assert_calls(project: &Project, expected: &[&str]) {
    let graph = project.json("graph");
    let calls = items(&graph["calls"]).filter(|it| short(&it["from"]) != "<top level>");
    let calls = calls.map(|it| {
        let arrow = if it["kind"] == "certain" { "->" } else { "~>" };
        format!("{} {arrow} {}", short(&it["from"]), short(&it["to"]))
    });
    let expected = expected.iter().map(|it| it.to_string());
    assert_eq!(BTreeSet::from_iter(calls), BTreeSet::from_iter(expected));
}

/// Each is an API, and then its handler.
#[track_caller]
fn assert_routes(files: &[(&str, &str)], expected: &[&str]) {
    let graph = Project::with(files).json("graph");
    let entries = items(&graph["entry_points"]);
    let entries = entries.map(|it| format!("{} {}", text(&it["name"]), short(&it["function"])));
    let expected = expected.iter().map(|it| it.to_string());
    assert_eq!(BTreeSet::from_iter(entries), BTreeSet::from_iter(expected));
}

#[track_caller]
pub fn affected_apis(project: &Project, flags: &str) -> Vec<String> {
    let answer = project.json(&format!("affected {flags}"));
    let names = items(&answer["entry_points"]).map(|it| text(&it["name"]).to_owned());
    Vec::from_iter(BTreeSet::from_iter(names))
}
