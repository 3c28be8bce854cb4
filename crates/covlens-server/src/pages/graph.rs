//! The APIs and the call graph of a project, joined to those that it has calls with.

use anyhow::Result;
use askama::Template;
use axum::response::Response;
use covlens_model::graph::Graph;
use covlens_site::atlas::{self, Atlas};
use covlens_site::frame::{Frame, minute};
use covlens_site::links::{self, APIS_PAGE, CALLS_PAGE};
use serde::Deserialize;

use super::{assets, get, post, proof, trail_to};
use crate::accounts::Role;
use crate::builds::listing;
use crate::database::Connection;
use crate::graphs::cases::{self, ManualCase};
use crate::graphs::{self, ANY_BRANCH, Stored};
use crate::http::call::Call;
use crate::http::replies::{self, HTML, see_other};
use crate::http::routes::{Access, Route};
use crate::refusal::absent;

const CASES_PAGE: &str = "cases.html";

#[derive(Template)]
#[template(path = "manual_cases.html")]
struct Cases {
    proof: String,
    address: String,
    may_edit: bool,
    cases: Vec<ManualCase>,
    apis: Vec<String>,
}

#[derive(Deserialize)]
struct CaseForm {
    name: String,
    #[serde(default)]
    api: Vec<String>,
    /// Those that were typed, one on each line.
    #[serde(default)]
    apis: String,
}

pub fn routes() -> Vec<Route> {
    vec![
        get(
            "/projects/{project}/graphs/{branch}/{*page}",
            Access::Read,
            page,
        ),
        post("/projects/{project}/cases", Access::Write, put_case),
        post(
            "/projects/{project}/cases/delete",
            Access::Write,
            remove_case,
        ),
    ]
}

fn page(call: &mut Call) -> Result<Response> {
    let (project, caller) = (call.project()?, call.caller()?);
    let (branch, address) = (call.parameter("branch")?, call.parameter("page")?);
    if address.starts_with("assets/") {
        return assets::at(address);
    }
    let own = graphs::of_project(&mut call.db, project, branch)?;
    let (facts, caveats) = describe(own.first(), branch);
    let mut others = graphs::of_other_projects(&mut call.db, caller, project.id, branch)?;
    graphs::keep_connected(&own, &mut others);
    let (mut graph, mut pages) = (Graph::default(), Vec::new());
    for stored in own.into_iter().chain(others) {
        pages.extend(source_pages(&mut call.db, &stored)?);
        covlens_graph::append(&mut graph, stored.graph);
    }
    graph
        .cases
        .extend(cases::in_graph(&mut call.db, project.id)?);

    let trail = trail_to(project);
    let frame = |page| Frame {
        project: &project.name,
        page,
        root: "",
        pages: vec![
            ("APIs", APIS_PAGE),
            ("Calls", CALLS_PAGE),
            ("Manual cases", CASES_PAGE),
        ],
        trail: &trail,
        facts,
        caveats: &caveats,
        pulse: None,
    };
    let atlas = Atlas::of(&graph, pages);
    let page = match address {
        CASES_PAGE => {
            return Ok(replies::of(
                HTML,
                frame("Manual cases").around(&cases_page(call, &graph)?)?,
            ));
        }
        atlas::DATA => return Ok(replies::of(assets::SCRIPT, atlas.data()?)),
        APIS_PAGE | links::FRONT_PAGE => atlas.list()?,
        CALLS_PAGE => atlas.picture()?,
        _ => {
            let entry =
                (0..graph.entry_points.len() as u32).find(|&it| atlas.address_of(it) == address);
            atlas.detail(entry.ok_or_else(|| absent("page"))?)?
        }
    };
    Ok(replies::of(HTML, frame(&page.title).around(&page)?))
}

/// The facts and the caveats of its pages.
fn describe(stored: Option<&Stored>, wanted_branch: &str) -> (Vec<String>, Vec<String>) {
    let Some(stored) = stored else {
        let caveat = "no call graph is pushed yet; `covlens push` sends it";
        return (Vec::new(), vec![caveat.to_owned()]);
    };
    let branch = Some(stored.branch.clone()).filter(|it| !it.is_empty());
    let is_other = wanted_branch != ANY_BRANCH && wanted_branch != stored.branch;
    let caveat = is_other
        .then(|| format!("the branch {wanted_branch} has no call graph, so this is another's"));
    let facts = branch.into_iter().chain(minute(stored.uploaded_at));
    (facts.collect(), Vec::from_iter(caveat))
}

/// In the newest build of its branch, for each of its files that was measured.
fn source_pages(db: &mut Connection, stored: &Stored) -> Result<Vec<Option<String>>> {
    let (project, graph) = (&stored.project, &stored.graph);
    // Among several checkouts, the newest build may be another's.
    let build = listing::pushed_head(db, project, &stored.branch)?.filter(|_| stored.is_alone);
    let is_ignored = project.settings.is_ignored()?;
    let mut is_measured = vec![false; graph.files.len()];
    graph
        .functions
        .iter()
        .for_each(|it| is_measured[it.file as usize] |= it.lines.is_some());
    let pages = graph
        .files
        .iter()
        .zip(is_measured)
        .map(|(file, is_measured)| {
            let build = build
                .as_ref()
                .filter(|_| is_measured && !is_ignored(&file.path))?;
            Some(build.address(&links::source_page(&file.path)))
        });
    Ok(pages.collect())
}

fn cases_page(call: &mut Call, graph: &Graph) -> Result<Cases> {
    let project = call.project()?;
    let apis = graph
        .entry_points
        .iter()
        .map(|it| format!("{} {}", it.service, it.address));
    let mut apis = Vec::from_iter(apis);
    apis.dedup();
    Ok(Cases {
        proof: proof(call),
        address: format!("{}/cases", project.page()),
        may_edit: call.caller()?.may(Role::Write, project.id),
        cases: cases::all(&mut call.db, project.id)?,
        apis,
    })
}

fn put_case(call: &mut Call) -> Result<Response> {
    let (project, form) = (call.project()?, call.form::<CaseForm>()?);
    let apis = form.api.iter().map(String::as_str).chain(form.apis.lines());
    cases::put(&mut call.db, project.id, &form.name, apis)?;
    see_other(&graphs::page(project, ANY_BRANCH, CASES_PAGE))
}

fn remove_case(call: &mut Call) -> Result<Response> {
    let (project, form) = (call.project()?, call.form::<CaseForm>()?);
    cases::remove(&mut call.db, project.id, &form.name)?;
    see_other(&graphs::page(project, ANY_BRANCH, CASES_PAGE))
}
