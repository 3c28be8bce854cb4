use anyhow::Result;
use axum::http::Method;
use axum::response::Response;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::route;
use crate::http::call::Call;
use crate::http::replies::{json, no_content};
use crate::http::routes::{Access, Route};
use crate::requirements::{self, Draft, Status};

const ALL: &str = "/api/v1/requirements";
const ONE: &str = "/api/v1/requirements/{requirement}";

#[derive(Serialize, JsonSchema)]
struct Requirements {
    requirements: Vec<Draft>,
}

#[derive(Deserialize, JsonSchema)]
struct Counting {
    /// Whether partial lines count as covered, whatever the projects' settings.
    #[serde(default)]
    lenient: bool,
}

pub fn routes() -> Vec<Route> {
    vec![
        route(Method::GET, ALL, Access::Known, list)
            .does("List the requirements that link a project which the token may read")
            .gives::<Requirements>(),
        route(Method::POST, ALL, Access::Known, create)
            .does("Create a requirement, with write access to all its projects")
            .takes::<Draft>(),
        route(Method::GET, ONE, Access::Known, show)
            .does("Show how well a requirement's changed lines are tested")
            .takes_query::<Counting>()
            .gives::<Status>(),
        route(Method::PUT, ONE, Access::Known, replace)
            .does("Replace a requirement, with write access to all its projects")
            .takes::<Draft>(),
        route(Method::DELETE, ONE, Access::Known, remove)
            .does("Delete a requirement, with write access to all its projects"),
    ]
}

fn list(call: &mut Call) -> Result<Response> {
    let caller = call.caller()?;
    let visible = requirements::visible_to(&mut call.db, caller)?;
    let requirements = visible.iter().map(|it| it.draft_for(caller)).collect();
    json(&Requirements { requirements })
}

fn create(call: &mut Call) -> Result<Response> {
    let (caller, draft) = (call.caller()?, call.json()?);
    requirements::save(&mut call.db, caller, None, &draft)?;
    no_content()
}

fn show(call: &mut Call) -> Result<Response> {
    let (caller, name) = (call.caller()?, call.parameter("requirement")?);
    let is_lenient = call.query::<Counting>()?.lenient;
    let requirement = requirements::named(&mut call.db, caller, name)?;
    json(&requirements::status(
        &mut call.db,
        caller,
        &requirement,
        is_lenient,
    )?)
}

fn replace(call: &mut Call) -> Result<Response> {
    let (caller, name) = (call.caller()?, call.parameter("requirement")?);
    let earlier = requirements::to_change(&mut call.db, caller, name)?;
    let draft = call.json()?;
    requirements::save(&mut call.db, caller, Some(&earlier), &draft)?;
    no_content()
}

fn remove(call: &mut Call) -> Result<Response> {
    let (caller, name) = (call.caller()?, call.parameter("requirement")?);
    let requirement = requirements::to_change(&mut call.db, caller, name)?;
    requirements::remove(&mut call.db, &requirement)?;
    no_content()
}
