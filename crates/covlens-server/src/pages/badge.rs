//! The share of covered lines, as a picture for a README.

use anyhow::Result;
use askama::Template;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::assets::SVG;
use super::get;
use crate::accounts::Role;
use crate::builds::listing;
use crate::http::call::Call;
use crate::http::replies;
use crate::http::routes::{Access, Route};
use crate::projects;
use crate::refusal::absent;

/// Where the project sets no threshold.
const GOOD_PERCENT: f64 = 80.0;

#[derive(Template)]
#[template(path = "badge.svg")]
struct Badge {
    figure: String,
    colour: &'static str,
}

#[derive(Deserialize)]
struct Query {
    branch: Option<String>,
}

pub fn routes() -> Vec<Route> {
    vec![get("/projects/{project}/badge.svg", Access::Open, badge)]
}

fn badge(call: &mut Call) -> Result<Response> {
    let (name, caller) = (call.parameter("project")?, call.pass.caller.as_ref());
    let project = projects::named(&mut call.db, name)?.filter(|project| {
        project.settings.public_badge || caller.is_some_and(|it| it.may(Role::Read, project.id))
    });
    let project = project.ok_or_else(|| absent("project"))?;
    let build = match call.query::<Query>()?.branch {
        Some(branch) => listing::pushed_head(&mut call.db, &project, &branch)?,
        None => listing::main_head(&mut call.db, &project)?,
    };
    let complete = build.map(|it| it.summary).filter(|it| it.complete);
    let lines = complete.map(|it| it.totals.gated()).unwrap_or_default();
    let good = project.settings.total.unwrap_or(GOOD_PERCENT);
    let (figure, colour) = match lines.percent() {
        None => ("unknown".to_owned(), "#566272"),
        Some(it) if it >= good => (covlens_site::table::percent(&lines), "#1a66b8"),
        Some(_) => (covlens_site::table::percent(&lines), "#ab4000"),
    };
    let picture = replies::of(SVG, Badge { figure, colour }.render()?);
    let policy = match project.settings.public_badge {
        true => "cross-origin",
        false => "same-origin",
    };
    Ok(([("cross-origin-resource-policy", policy)], picture).into_response())
}
