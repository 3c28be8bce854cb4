//! The list of projects, a project with its branches, and a branch with its builds.

use anyhow::Result;
use askama::Template;
use axum::response::Response;
use covlens_site::Trend;
use covlens_site::table::{Cell, Table};

use super::pulse::{Pulse, no_news};
use super::{get, link, show, tables, trail_to};
use crate::accounts::Role;
use crate::builds::listing::{self, Filter, Listed};
use crate::http::call::Call;
use crate::http::routes::{Access, Route};
use crate::names::in_address;
use crate::projects::{self, Project};

const BUILDS_PER_PAGE: u32 = 60;

#[derive(Template)]
#[template(path = "projects.html")]
struct Projects {
    table: Table,
}

#[derive(Template)]
#[template(path = "project.html")]
struct Overview<'a> {
    project: &'a Project,
    is_admin: bool,
    /// The newest build of the default branch.
    head: Option<Listed>,
    trend: Option<Trend>,
    lane_names: Vec<String>,
    lanes: Table,
    branches: Table,
}

#[derive(Template)]
#[template(path = "builds.html")]
struct Builds<'a> {
    title: &'a str,
    trend: Option<Trend>,
    table: Table,
    older: Option<String>,
}

pub fn routes() -> Vec<Route> {
    vec![
        get("/", Access::Known, list),
        get("/projects/{project}", Access::Read, overview),
        get("/projects/{project}/builds", Access::Read, builds),
    ]
}

fn list(call: &mut Call) -> Result<Response> {
    let caller = call.caller()?;
    let mut rows = Vec::new();
    for project in projects::open_to(&mut call.db, caller, Role::Read)? {
        let name = Cell::Link(link(&project.name, project.page()));
        rows.push((name, listing::main_head(&mut call.db, &project)?));
    }
    let table = tables::builds(("projects", "Project"), rows);
    show(call, "Projects", &[], &Projects { table })
}

fn overview(call: &mut Call) -> Result<Response> {
    let project = call.project()?;
    let pulse = Pulse::of(call, [project.id])?;
    if pulse.is_shown_by(call) {
        return no_news();
    }
    let lanes = listing::lanes(&mut call.db, project)?;
    let lane_names = Vec::from_iter(lanes.iter().filter_map(|it| it.lane.clone()));
    let lane_links = lane_names
        .iter()
        .map(|it| Cell::Link(link(it, project.lane_page(it))));
    let head = listing::main_head(&mut call.db, project)?;
    let mut recent = Vec::new();
    if let Some(head) = &head {
        recent = listing::before(&mut call.db, project, head, BUILDS_PER_PAGE.into())?;
        recent.push(head.clone());
    }
    let heads = listing::heads(&mut call.db, project)?;
    let page = Overview {
        project,
        is_admin: call.caller()?.may(Role::Admin, project.id),
        head,
        trend: trend(recent.iter()),
        lanes: tables::builds(
            ("lanes", "Lane"),
            lane_links.zip(lanes.into_iter().map(Some)),
        ),
        lane_names,
        branches: tables::builds(("branches", "Branch"), with_branches(project, heads)),
    };
    pulse.show(call, &project.name, &trail_to(project)[..1], &page)
}

fn builds(call: &mut Call) -> Result<Response> {
    let (project, mut filter) = (call.project()?, call.query::<Filter>()?);
    filter.limit = Some(BUILDS_PER_PAGE);
    let builds = listing::matching(&mut call.db, project, &filter)?;
    let older = (builds.len() == BUILDS_PER_PAGE as usize).then(|| {
        let offset = filter.offset.unwrap_or(0).saturating_add(BUILDS_PER_PAGE);
        let branch = filter
            .branch
            .iter()
            .map(|it| format!("&branch={}", in_address(it)));
        format!("?offset={offset}{}", String::from_iter(branch))
    });
    let page = Builds {
        title: filter.branch.as_deref().unwrap_or("All builds"),
        trend: filter
            .branch
            .as_ref()
            .and_then(|_| trend(builds.iter().rev())),
        table: tables::builds(("builds", "Branch"), with_branches(project, builds)),
        older,
    };
    show(call, page.title, &trail_to(project), &page)
}

/// The oldest comes first.
fn trend<'a>(builds: impl Iterator<Item = &'a Listed>) -> Option<Trend> {
    let pushed = builds.filter(|it| it.lane.is_none());
    Trend::of_builds(&Vec::from_iter(pushed.map(Listed::snapshot)))
}

fn with_branches(project: &Project, builds: Vec<Listed>) -> Vec<(Cell, Option<Listed>)> {
    let rows = builds.into_iter().map(|build| {
        let branch = build
            .branch
            .as_ref()
            .map(|it| link(it, project.branch_page(it)));
        (branch.map_or(Cell::Empty, Cell::Link), Some(build))
    });
    rows.collect()
}
