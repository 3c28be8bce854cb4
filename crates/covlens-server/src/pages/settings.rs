//! A project's thresholds, ignore rules, members and tokens.

use anyhow::Result;
use askama::Template;
use axum::response::Response;
use serde::Deserialize;

use super::{get, post, proof, show, tokens, trail_to};
use crate::accounts::Role;
use crate::accounts::people::{self, Member};
use crate::http::call::Call;
use crate::http::replies::see_other;
use crate::http::routes::{Access, Route};
use crate::projects::{self, Project, Settings};
use crate::refusal::invalid;

#[derive(Template)]
#[template(path = "settings.html")]
struct Page<'a> {
    proof: String,
    project: &'a Project,
    is_saved: bool,
    members: Vec<Member>,
    tokens: tokens::Section,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Form {
    total: Option<f64>,
    changed: Option<f64>,
    lenient: bool,
    ignore: String,
    public_badge: bool,
    keep_days: Option<u32>,
    origins: String,
}

#[derive(Deserialize)]
struct Named {
    name: String,
    role: Option<Role>,
}

pub fn routes() -> Vec<Route> {
    vec![
        get("/projects/{project}/settings", Access::Admin, page),
        post("/projects/{project}/settings", Access::Admin, save),
        post(
            "/projects/{project}/settings/members",
            Access::Admin,
            set_role,
        ),
        post("/projects/{project}/settings/delete", Access::Admin, delete),
    ]
}

fn page(call: &mut Call) -> Result<Response> {
    let project = call.project()?;
    let page = Page {
        proof: proof(call),
        project,
        is_saved: call.head.uri.query() == Some("saved"),
        members: people::members(&mut call.db, project.id)?,
        tokens: tokens::section(call)?,
    };
    show(call, "Settings", &trail_to(project), &page)
}

fn save(call: &mut Call) -> Result<Response> {
    let (project, form) = (call.project()?, call.form::<Form>()?);
    let entries = |text: &str| {
        let lines = text.lines().map(str::trim).filter(|it| !it.is_empty());
        lines.map(str::to_owned).collect()
    };
    let settings = Settings {
        total: form.total,
        changed: form.changed,
        lenient: form.lenient,
        ignore: entries(&form.ignore),
        origins: entries(&form.origins),
        public_badge: form.public_badge,
        keep_days: form.keep_days,
    };
    projects::configure(&mut call.db, project.id, &settings)?;
    see_other(&(project.page() + "/settings?saved"))
}

fn set_role(call: &mut Call) -> Result<Response> {
    let (project, form) = (call.project()?, call.form::<Named>()?);
    people::set_role(&mut call.db, project.id, &form.name, form.role)?;
    see_other(&(project.page() + "/settings#members"))
}

fn delete(call: &mut Call) -> Result<Response> {
    let project = call.project()?;
    if call.form::<Named>()?.name.trim() != project.name {
        return Err(invalid("that is not the project's name, so it is kept"));
    }
    projects::remove(&mut call.db, project.id)?;
    see_other("/")
}
