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
use crate::graphs::joining::Joined;
use crate::graphs::{self, ANY_BRANCH, Chosen};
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
    let others = graphs::of_other_projects(&mut call.db, caller, project.id, branch)?;
    let cases = cases::all(&mut call.db, project.id)?;
    let joined = call.app.joiner.join(&mut call.db, &own, &others, cases)?;
    let graph = &joined.graph;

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
    if address == CASES_PAGE {
        let page = frame("Manual cases").around(&cases_page(call, graph)?)?;
        return Ok(replies::of(HTML, page));
    }
    let chosen = Vec::from_iter(own.iter().chain(&others));
    let atlas = Atlas::of(graph, source_pages(&mut call.db, &joined, &chosen)?);
    let page = match address {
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
fn describe(stored: Option<&Chosen>, wanted_branch: &str) -> (Vec<String>, Vec<String>) {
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

/// For each file that was measured, its page in the newest build of its graph's branch.
fn source_pages(
    db: &mut Connection,
    joined: &Joined,
    chosen: &[&Chosen],
) -> Result<Vec<Option<String>>> {
    let graph = &joined.graph;
    let mut is_measured = vec![false; graph.files.len()];
    for function in &graph.functions {
        is_measured[function.file as usize] |= function.lines.is_some();
    }
    let mut files = graph.files.iter().zip(is_measured);
    let mut pages = Vec::new();
    for alike in joined.origins.chunk_by(|a, b| a == b) {
        let Chosen {
            project,
            branch,
            is_alone,
            ..
        } = chosen[alike[0]];
        // Among several checkouts, the newest build may be another's.
        let build = listing::pushed_head(db, project, branch)?.filter(|_| *is_alone);
        let is_ignored = project.settings.is_ignored()?;
        for (file, is_measured) in files.by_ref().take(alike.len()) {
            let has_page = is_measured && !is_ignored(&file.path);
            let build = build.as_ref().filter(|_| has_page);
            pages.push(build.map(|it| it.address(&links::source_page(&file.path))));
        }
    }
    Ok(pages)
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
