//! A lane, where testers start and stop their cases.

use anyhow::Result;
use askama::Template;
use axum::response::Response;
use covlens_analysis::words::text::short_commit;
use covlens_model::Ratio;
use covlens_site::frame::minute;
use covlens_site::links::{TESTS_PAGE, test_anchor};
use covlens_site::table::{Cell, Column, Row, Table};
use serde::Deserialize;

use super::pulse::{Pulse, no_news};
use super::{get, link, post, proof, tables, trail_to};
use crate::accounts::Role;
use crate::builds::changes::changed_files;
use crate::builds::listing::Listed;
use crate::builds::view::View;
use crate::http::call::Call;
use crate::http::replies::{Delay, marked, see_other};
use crate::http::routes::{Access, Route};
use crate::live::cases::{self, Case, Stop, Verdict};
use crate::live::deployments::{self, Deployment};
use crate::live::{gathering, lanes};
use crate::refusal::invalid;
use crate::{projects, retention};

#[derive(Template)]
#[template(path = "lane.html")]
struct Page<'a> {
    proof: String,
    name: &'a str,
    address: String,
    build: &'a Listed,
    lines: Ratio,
    /// An error says why the change is not known.
    changed: Result<Ratio, &'a String>,
    files: Table,
    may_test: bool,
    is_admin: bool,
    /// The projects that have a lane of the same name, in which the caller may test too.
    siblings: Vec<String>,
    all_cases: &'a [Case],
    cases: Table,
    deployments: Table,
}

#[derive(Deserialize)]
struct CaseForm {
    name: String,
    #[serde(default)]
    outcome: Verdict,
    #[serde(default)]
    with_siblings: bool,
}

#[derive(Deserialize)]
struct Merging {
    #[serde(default)]
    lane: Vec<String>,
}

pub fn routes() -> Vec<Route> {
    vec![
        get("/projects/{project}/lanes", Access::Read, merge),
        get("/projects/{project}/lanes/{lane}", Access::Read, page),
        post(
            "/projects/{project}/lanes/{lane}/start",
            Access::Write,
            start,
        ),
        post("/projects/{project}/lanes/{lane}/stop", Access::Write, stop),
        post(
            "/projects/{project}/lanes/{lane}/forget",
            Access::Write,
            forget,
        ),
        post(
            "/projects/{project}/lanes/{lane}/reset",
            Access::Write,
            reset,
        ),
        post(
            "/projects/{project}/lanes/{lane}/delete",
            Access::Admin,
            delete,
        ),
    ]
}

fn merge(call: &mut Call) -> Result<Response> {
    let (project, names) = (call.project()?, call.query::<Merging>()?.lane);
    let ids = names
        .iter()
        .map(|it| Ok(lanes::named(&mut call.db, project, it)?.id));
    let ids = ids.collect::<Result<Vec<_>>>()?;
    let (&build, others) = ids
        .split_first()
        .ok_or_else(|| invalid("choose the lanes to merge"))?;
    see_other(&project.build_page(&View {
        build,
        others: others.to_vec(),
        is_merged: true,
    }))
}

fn page(call: &mut Call) -> Result<Response> {
    let (project, caller) = (call.project()?, call.caller()?);
    let pulse = Pulse::of(call, [project.id])?;
    if pulse.is_shown_by(call) {
        return no_news();
    }
    let listed = call.lane()?;
    let name = listed.lane.as_deref().unwrap_or_default();
    let build = gathering::lane(&mut call.db, project.id, listed.id)?;
    let build = covlens_analysis::builds::without_files(build, project.settings.is_ignored()?);
    let files = changed_files(&build, project.settings.lenient);
    let all_cases = cases::all(&mut call.db, listed.id)?;
    let page = Page {
        proof: proof(call),
        name,
        address: project.lane_page(name),
        build: &listed,
        lines: covlens_analysis::totals(&build.record).gated(),
        changed: build
            .change
            .as_ref()
            .map(|_| files.iter().map(|it| it.lines).sum()),
        files: tables::changed_files(&listed, &files, &[]),
        may_test: caller.may(Role::Write, project.id),
        is_admin: caller.may(Role::Admin, project.id),
        siblings: siblings(call)?.into_iter().map(|it| it.0).collect(),
        cases: table_of_cases(&listed, &all_cases),
        all_cases: &all_cases,
        deployments: table_of_deployments(&deployments::present(&mut call.db, listed.id)?),
    };
    pulse.show(call, name, &trail_to(project), &page)
}

fn table_of_cases(lane: &Listed, cases: &[Case]) -> Table {
    let rows = cases.iter().enumerate().map(|(index, case)| {
        let overlap = case
            .has_overlapped
            .then_some("It has overlapped with another case.");
        let due = case.due.as_ref().map(|it| format!("Repeat it: it {it}."));
        let remarks = Vec::from_iter(due.as_deref().into_iter().chain(overlap));
        let address = format!("{}#{}", lane.address(TESTS_PAGE), test_anchor(index));
        Row::from_iter([
            Cell::Link(link(&case.name, address)),
            match case.ended_at {
                Some(_) => Cell::Outcome(case.outcome.in_record()),
                None => Cell::Text("running".to_owned()),
            },
            Cell::Text(minute(case.began_at / 1000).unwrap_or_default()),
            Some(remarks.join(" "))
                .filter(|it| !it.is_empty())
                .map_or(Cell::Empty, Cell::Text),
        ])
    });
    let columns = ["Test case", "Outcome", "Last started", "Remarks"].map(Column::text);
    Table::new(("cases", "cases"), columns.into(), rows.collect(), None)
}

fn table_of_deployments(deployments: &[Deployment]) -> Table {
    let text = |text: Option<String>| text.map_or(Cell::Empty, Cell::Text);
    let rows = deployments.iter().map(|it| {
        Row::from_iter([
            Cell::Text(it.service.clone()),
            text(it.branch.clone()),
            text(it.commit.as_deref().map(short_commit)),
            text(minute(it.deployed_at)),
            Cell::Text(
                it.heard_at
                    .and_then(minute)
                    .unwrap_or_else(|| "never".to_owned()),
            ),
        ])
    });
    let columns = ["Service", "Branch", "Commit", "Deployed", "Last heard"].map(Column::text);
    Table::new(
        ("services", "services"),
        columns.into(),
        rows.collect(),
        None,
    )
}

/// Each project's name, with the id of its lane.
fn siblings(call: &mut Call) -> Result<Vec<(String, i64)>> {
    let (own, caller, name) = (call.project()?, call.caller()?, call.parameter("lane")?);
    let mut siblings = Vec::new();
    for project in projects::open_to(&mut call.db, caller, Role::Write)? {
        let lane = lanes::id_of(&mut call.db, &project, name)?.filter(|_| project.id != own.id);
        siblings.extend(lane.map(|it| (project.name, it)));
    }
    Ok(siblings)
}

fn start(call: &mut Call) -> Result<Response> {
    let (lane, form) = (call.lane()?, call.form::<CaseForm>()?);
    cases::start(&mut call.db, lane.id, &form.name)?;
    for (_, sibling) in siblings(call)?.into_iter().filter(|_| form.with_siblings) {
        cases::start(&mut call.db, sibling, &form.name)?;
    }
    Ok(marked(Delay(cases::MARGIN), back_to_lane(call)?))
}

fn stop(call: &mut Call) -> Result<Response> {
    let (lane, CaseForm { name, outcome, .. }) = (call.lane()?, call.form()?);
    let stop = Stop { name, outcome };
    cases::stop(&mut call.db, lane.id, &stop)?;
    for (_, sibling) in siblings(call)? {
        if cases::is_running(&mut call.db, sibling, &stop.name)? {
            cases::stop(&mut call.db, sibling, &stop)?;
        }
    }
    Ok(marked(Delay(cases::MARGIN), back_to_lane(call)?))
}

fn forget(call: &mut Call) -> Result<Response> {
    let (lane, form) = (call.lane()?, call.form::<CaseForm>()?);
    cases::remove(&mut call.db, lane.id, &form.name)?;
    back_to_lane(call)
}

fn reset(call: &mut Call) -> Result<Response> {
    let lane = call.lane()?;
    lanes::reset(&mut call.db, lane.id)?;
    back_to_lane(call)
}

fn delete(call: &mut Call) -> Result<Response> {
    let (project, lane) = (call.project()?, call.lane()?);
    retention::delete_build(&mut call.db, project.id, lane.id)?;
    see_other(&project.page())
}

fn back_to_lane(call: &Call) -> Result<Response> {
    see_other(&call.project()?.lane_page(call.parameter("lane")?))
}
