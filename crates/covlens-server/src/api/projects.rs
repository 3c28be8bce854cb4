use anyhow::Result;
use axum::http::Method;
use axum::response::Response;
use schemars::JsonSchema;
use serde::Serialize;

use super::route;
use crate::accounts::Role;
use crate::builds::listing::{self, Listed};
use crate::http::call::Call;
use crate::http::replies::{json, no_content};
use crate::http::routes::{Access, Route};
use crate::projects::{self, Settings};

const PROJECT: &str = "/api/v1/projects/{project}";
const SETTINGS: &str = "/api/v1/projects/{project}/settings";

#[derive(Serialize, JsonSchema)]
struct Projects {
    projects: Vec<Project>,
}

#[derive(Serialize, JsonSchema)]
struct Project {
    name: String,
    default_branch: Option<String>,
    /// The newest of the default branch, or else of any.
    build: Option<Listed>,
}

pub fn routes() -> Vec<Route> {
    vec![
        route(Method::GET, "/api/v1/projects", Access::Known, list)
            .does("List the projects")
            .gives::<Projects>(),
        route(Method::GET, PROJECT, Access::Read, show)
            .does("Show a project")
            .gives::<Project>(),
        route(Method::PUT, PROJECT, Access::Push, show)
            .does("Create a project, unless it exists")
            .gives::<Project>(),
        route(Method::DELETE, PROJECT, Access::Admin, remove)
            .does("Delete a project, with its builds, sources and tokens"),
        route(Method::GET, SETTINGS, Access::Read, settings)
            .does("Show thresholds, ignore rules and retention")
            .gives::<Settings>(),
        route(Method::PUT, SETTINGS, Access::Admin, configure)
            .does("Replace all settings")
            .takes::<Settings>(),
    ]
}

fn described(call: &mut Call, project: &projects::Project) -> Result<Project> {
    Ok(Project {
        name: project.name.clone(),
        default_branch: project.default_branch.clone(),
        build: listing::main_head(&mut call.db, project)?,
    })
}

fn list(call: &mut Call) -> Result<Response> {
    let caller = call.caller()?;
    let readable = projects::open_to(&mut call.db, caller, Role::Read)?;
    let projects = readable.iter().map(|it| described(call, it));
    let projects = projects.collect::<Result<_>>()?;
    json(&Projects { projects })
}

fn show(call: &mut Call) -> Result<Response> {
    json(&described(call, call.project()?)?)
}

fn remove(call: &mut Call) -> Result<Response> {
    let project = call.project()?;
    projects::remove(&mut call.db, project.id)?;
    no_content()
}

fn settings(call: &mut Call) -> Result<Response> {
    json(&call.project()?.settings)
}

fn configure(call: &mut Call) -> Result<Response> {
    let (project, settings) = (call.project()?, call.json()?);
    projects::configure(&mut call.db, project.id, &settings)?;
    no_content()
}
