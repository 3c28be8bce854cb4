//! The list of requirements, and how well one is tested.

use anyhow::Result;
use askama::Template;
use axum::response::Response;
use covlens_site::links::Link;
use covlens_site::table::{Cell, Column, Row, Table};
use serde::Deserialize;

use super::pulse::{Pulse, no_news};
use super::{get, link, show, tables};
use crate::accounts::{Caller, Role};
use crate::http::call::Call;
use crate::http::routes::{Access, Route};
use crate::requirements::{self, Part, Requirement, Status};
use crate::{names, projects};

const PER_PAGE: usize = 25;

#[derive(Template)]
#[template(path = "requirements.html")]
struct List<'a> {
    may_create: bool,
    search: &'a str,
    table: Table,
    older: Option<String>,
}

#[derive(Template)]
#[template(path = "requirement.html")]
struct One<'a> {
    status: &'a Status,
    /// If the caller may.
    editing: Option<String>,
    parts: Vec<Shown<'a>>,
}

struct Shown<'a> {
    part: &'a Part,
    lanes: Vec<Link>,
    files: Option<Table>,
    functions: Vec<(&'a str, Link)>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Query {
    search: String,
    offset: usize,
}

pub fn routes() -> Vec<Route> {
    vec![
        get("/requirements", Access::Known, list),
        get("/requirements/{requirement}", Access::Known, one),
    ]
}

pub fn trail() -> Vec<Link> {
    vec![link("Requirements", "/requirements".to_owned())]
}

fn list(call: &mut Call) -> Result<Response> {
    let (caller, query) = (call.caller()?, call.query::<Query>()?);
    let mut found = requirements::visible_to(&mut call.db, caller)?;
    found.retain(|it| names::key(&it.name).contains(&names::key(&query.search)));
    let mut rows = Vec::new();
    for requirement in found.iter().skip(query.offset).take(PER_PAGE) {
        let lines = requirements::lines(&mut call.db, requirement)?;
        rows.push(Row::from_iter([
            Cell::Link(link(&requirement.name, requirement.page())),
            branches(requirement, caller),
            Cell::bar(lines),
            Cell::count(lines.map(|it| it.total)),
        ]));
    }
    let columns = vec![
        Column::text("Requirement"),
        Column::text("Branches"),
        Column::figure(
            "Covered",
            "Of the changed lines, once each branch has a build",
        ),
        Column::figure("Lines", "How many have changed"),
    ];
    let next = query.offset.saturating_add(PER_PAGE);
    let search = names::in_address(&query.search);
    let page = List {
        may_create: !projects::open_to(&mut call.db, caller, Role::Write)?.is_empty(),
        search: &query.search,
        table: Table::new(("requirements", "requirements"), columns, rows, None),
        older: (next < found.len()).then(|| format!("?offset={next}&search={search}")),
    };
    show(call, "Requirements", &[], &page)
}

fn branches(requirement: &Requirement, caller: &Caller) -> Cell {
    let shown = requirement.links.iter().filter_map(|it| {
        let project = it.project_open_to(caller, Role::Read)?;
        let branch = link(&it.branch, project.branch_page(&it.branch));
        Some((branch, project.name.clone()))
    });
    let shown = Vec::from_iter(shown);
    let hidden = requirement.links.len() - shown.len();
    Cell::Places(shown, hidden)
}

fn one(call: &mut Call) -> Result<Response> {
    let (caller, name) = (call.caller()?, call.parameter("requirement")?);
    let requirement = requirements::named(&mut call.db, caller, name)?;
    let projects = requirement
        .links
        .iter()
        .filter_map(|it| it.project.as_ref());
    let pulse = Pulse::of(call, projects.map(|it| it.id))?;
    if pulse.is_shown_by(call) {
        return no_news();
    }
    let status = &requirements::status(&mut call.db, caller, &requirement, false)?;
    let may_edit = requirement.may_be_changed_by(caller);
    let page = One {
        status,
        editing: may_edit.then(|| requirement.page() + "/edit"),
        parts: status.parts.iter().map(shown).collect(),
    };
    pulse.show(call, &status.name, &trail(), &page)
}

fn shown(part: &Part) -> Shown<'_> {
    let features = if part.is_traced {
        &part.branches[..]
    } else {
        &[]
    };
    let build = part.build.as_ref().filter(|_| !part.files.is_empty());
    let functions = part.untested_functions.iter().filter_map(|it| {
        let (path, line) = (&it.path, it.line);
        let address = format!("{}#L{line}", tables::changed_source(build?, path, features));
        Some((&*it.name, link(&format!("{path}:{line}"), address)))
    });
    let own_lane = part.build.as_ref().and_then(|it| it.lane.as_ref());
    let lanes = own_lane.into_iter().chain(&part.lanes).filter_map(|lane| {
        Some(link(
            lane,
            projects::lane_page(part.project.as_ref()?, lane),
        ))
    });
    Shown {
        part,
        lanes: lanes.collect(),
        files: build.map(|it| tables::changed_files(it, &part.files, features)),
        functions: functions.collect(),
    }
}
