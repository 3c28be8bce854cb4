use anyhow::Result;
use axum::http::Method;
use axum::response::Response;
use covlens_model::graph::Graph;
use covlens_site::links::APIS_PAGE;
use covlens_store::parcel;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::builds::refuse_upload;
use super::route;
use crate::graphs;
use crate::graphs::cases::{self, ManualCase};
use crate::http::call::Call;
use crate::http::replies::{self, BYTES, json, no_content};
use crate::http::routes::{Access, Route};

const GRAPHS: &str = "/api/v1/projects/{project}/graphs";
const SURROUNDINGS: &str = "/api/v1/projects/{project}/surroundings";
const CASES: &str = "/api/v1/projects/{project}/cases";
const CASE: &str = "/api/v1/projects/{project}/cases/{case}";

#[derive(Deserialize, JsonSchema)]
struct GraphBranch {
    /// It tells apart the repositories of one project.
    #[serde(default)]
    checkout: String,
    #[serde(default)]
    branch: String,
    /// Whether that is the repository's default branch. It counts only in an upload.
    #[serde(default)]
    default: bool,
}

#[derive(Serialize, JsonSchema)]
struct StoredGraph {
    page: String,
}

#[derive(Serialize, JsonSchema)]
struct ManualCases {
    cases: Vec<ManualCase>,
}

#[derive(Deserialize, JsonSchema)]
struct Ties {
    /// Such as `POST /orders/{id}` or `shop.Orders/Create`, after a service's name if need be.
    apis: Vec<String>,
}

pub fn routes() -> Vec<Route> {
    vec![
        route(Method::POST, GRAPHS, Access::Push, upload)
            .does("Store the call graph that `covlens push` sends, in the place of the branch's last")
            .takes_query::<GraphBranch>()
            .takes_parcel()
            .gives::<StoredGraph>(),
        route(Method::GET, SURROUNDINGS, Access::Read, surroundings)
            .does("Fetch the manual cases and the other repositories' graphs, as `covlens affected` reads them")
            .takes_query::<GraphBranch>()
            .gives_media(BYTES),
        route(Method::GET, CASES, Access::Read, list_cases)
            .does("List the manual cases that are tied to APIs")
            .gives::<ManualCases>(),
        route(Method::PUT, CASE, Access::Write, put_case)
            .does("Tie a manual case to APIs")
            .takes::<Ties>(),
        route(Method::DELETE, CASE, Access::Write, remove_case).does("Delete a manual case"),
    ]
}

fn upload(call: &mut Call) -> Result<Response> {
    let (project, place) = (call.project()?, call.query::<GraphBranch>()?);
    let graph = parcel::unpack_graph(&call.body, call.app.limits.max_unpacked_mebibytes);
    let (graph, branch) = (graph.map_err(refuse_upload)?, place.branch.trim());
    let origin = (place.checkout.trim(), branch, place.default);
    graphs::store(&mut call.db, project.id, origin, &graph)?;
    let page = graphs::page(project, branch, APIS_PAGE);
    json(&StoredGraph { page })
}

fn surroundings(call: &mut Call) -> Result<Response> {
    let (project, caller, place) = (
        call.project()?,
        call.caller()?,
        call.query::<GraphBranch>()?,
    );
    let cases = cases::all(&mut call.db, project.id)?;
    let mut graph = Graph {
        cases: cases.iter().map(ManualCase::in_graph).collect(),
        ..Graph::default()
    };
    let (db, checkout, branch) = (&mut call.db, place.checkout.trim(), place.branch.trim());
    let mut others = graphs::of_other_checkouts(db, project, (checkout, branch))?;
    others.extend(graphs::of_other_projects(db, caller, project.id, branch)?);
    for other in others {
        covlens_graph::append(&mut graph, other.load(db)?);
    }
    Ok(replies::of(BYTES, parcel::pack_graph(&graph)?))
}

fn list_cases(call: &mut Call) -> Result<Response> {
    let project = call.project()?;
    let cases = cases::all(&mut call.db, project.id)?;
    json(&ManualCases { cases })
}

fn put_case(call: &mut Call) -> Result<Response> {
    let (project, name, ties) = (
        call.project()?,
        call.parameter("case")?,
        call.json::<Ties>()?,
    );
    cases::put(
        &mut call.db,
        project.id,
        name,
        ties.apis.iter().map(String::as_str),
    )?;
    no_content()
}

fn remove_case(call: &mut Call) -> Result<Response> {
    let (project, name) = (call.project()?, call.parameter("case")?);
    cases::remove(&mut call.db, project.id, name)?;
    no_content()
}
