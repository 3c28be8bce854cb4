//! Which tests reach a function.

use anyhow::Result;
use askama::Template;
use axum::response::Response;
use covlens_analysis::function_slots;
use covlens_model::{FileRecord, Function, Hits, ProjectPath, Record};
use covlens_site::links::{self, Link};
use covlens_site::table::{Cell, Column, Row, Table};
use serde::Deserialize;

use super::Opened;
use crate::http::call::Call;
use crate::names::in_address;
use crate::pages::link;
use crate::refusal::absent;

const MOST_LISTED: usize = 1000;

#[derive(Template)]
#[template(path = "functions.html")]
struct List<'a> {
    search: &'a str,
    count: usize,
    table: Table,
}

#[derive(Template)]
#[template(path = "function.html")]
struct One<'a> {
    name: &'a str,
    place: Link,
    ran_outside: bool,
    table: Table,
}

#[derive(Deserialize)]
struct Search {
    #[serde(default)]
    search: String,
}

#[derive(Deserialize)]
struct Choice {
    path: ProjectPath,
    index: usize,
}

pub fn list(call: &Call, opened: &Opened) -> Result<Response> {
    let record = &opened.build.record;
    let search = call.query::<Search>()?.search;
    let wanted = search.trim().to_lowercase();
    let matches = |text: &str| text.to_lowercase().contains(&wanted);
    let (mut rows, mut count) = (Vec::new(), 0);
    for file in &record.files {
        let functions = file.outline.functions.iter().enumerate();
        let found = functions.filter(|(_, it)| matches(&it.name) || matches(file.path.as_str()));
        let found = Vec::from_iter(found);
        count += found.len();
        if !found.is_empty() && rows.len() < MOST_LISTED {
            let slots = function_slots(file);
            let listed = found.into_iter().take(MOST_LISTED - rows.len());
            rows.extend(listed.map(|(index, it)| row(record, file, (index, it), &slots[index])));
        }
    }
    let columns = vec![
        Column::text("Function"),
        Column::text("Place"),
        Column::text("Reached"),
        Column::figure("Tests", "How many reach it"),
    ];
    let page = List {
        search: &search,
        count,
        table: Table::new(("functions", "functions"), columns, rows, None),
    };
    opened.show("Functions", &page)
}

fn row(
    record: &Record,
    file: &FileRecord,
    (index, function): (usize, &Function),
    slots: &Hits,
) -> Row {
    let path = in_address(file.path.as_str());
    let is_reached = !record.reached.is_disjoint(slots);
    let count = tests_reaching(record, slots).count() as u64;
    Row::from_iter([
        Cell::Link(link(
            &function.name,
            format!("function.html?path={path}&index={index}"),
        )),
        Cell::Link(place(file, function)),
        Cell::Text(if is_reached { "yes" } else { "never" }.to_owned()),
        Cell::count((!record.tests.is_empty()).then_some(count)),
    ])
}

pub fn one(call: &Call, opened: &Opened) -> Result<Response> {
    let (record, choice) = (&opened.build.record, call.query::<Choice>()?);
    let file = record.file(&choice.path).ok_or_else(|| absent("file"))?;
    let function = file.outline.functions.get(choice.index);
    let function = function.ok_or_else(|| absent("function"))?;
    let slots = &function_slots(file)[choice.index];
    let rows = tests_reaching(record, slots).map(|index| {
        let test = &record.tests[index];
        Row::from_iter([
            Cell::Link(links::test(record, index)),
            Cell::Text(test.suite.clone()),
            Cell::Outcome(test.outcome),
        ])
    });
    let columns = Vec::from(["Test", "Suite", "Outcome"].map(Column::text));
    let page = One {
        name: &function.name,
        place: place(file, function),
        ran_outside: !record.outside.is_disjoint(slots),
        table: Table::new(("reaching-tests", "tests"), columns, rows.collect(), None),
    };
    opened.show(&function.name, &page)
}

fn tests_reaching(record: &Record, slots: &Hits) -> impl Iterator<Item = usize> {
    (0..record.tests.len()).filter(|&it| !record.tests[it].hits.is_disjoint(slots))
}

fn place(file: &FileRecord, function: &Function) -> Link {
    let (path, line) = (&file.path, function.line);
    link(
        &format!("{path}:{line}"),
        format!("{}#L{line}", links::source_page(path)),
    )
}
