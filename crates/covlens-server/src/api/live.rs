use anyhow::{Context, Result};
use axum::http::Method;
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, ORIGIN};
use axum::response::Response;
use covlens_model::unix_milliseconds;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::builds::{Builds, unpacked};
use super::route;
use crate::builds::listing::{self, Listed};
use crate::http::call::Call;
use crate::http::replies::{Delay, Routine, json, marked, no_content};
use crate::http::routes::{Access, Route};
use crate::live::cases::{self, Case, Start, Stop};
use crate::live::deploying::{self, Deployed, Place};
use crate::live::deployments::{self, Deployment};
use crate::live::lanes;
use crate::live::pulling::{self, Address, AddressRequest};
use crate::live::reports::{Acknowledgement, Report};
use crate::retention;

const LANES: &str = "/api/v1/projects/{project}/lanes";
const LANE: &str = "/api/v1/projects/{project}/lanes/{lane}";
const DEPLOYMENTS: &str = "/api/v1/projects/{project}/lanes/{lane}/deployments";
const RESET: &str = "/api/v1/projects/{project}/lanes/{lane}/reset";
const START: &str = "/api/v1/projects/{project}/lanes/{lane}/start";
const STOP: &str = "/api/v1/projects/{project}/lanes/{lane}/stop";
const CASE: &str = "/api/v1/projects/{project}/lanes/{lane}/cases/{case}";
const ADDRESSES: &str = "/api/v1/pull-addresses";
const ADDRESS: &str = "/api/v1/pull-addresses/{address}";

#[derive(Serialize, JsonSchema)]
struct Lane {
    name: String,
    build: Listed,
    deployments: Vec<Deployment>,
    cases: Vec<Case>,
}

#[derive(Deserialize, JsonSchema)]
struct Naming {
    /// By default, the repository and the folder in it.
    service: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Started {
    /// The other cases that are running. Each gets all that runs meanwhile.
    overlaps: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct PullAddresses {
    addresses: Vec<Address>,
}

pub fn routes() -> Vec<Route> {
    vec![
        route(Method::POST, "/api/v1/hits", Access::Agent, take_hits)
            .does("Add what an instance of a deployment has reached")
            .takes::<Report>()
            .gives::<Acknowledgement>(),
        route(Method::GET, LANES, Access::Read, list)
            .does("List the builds of the lanes")
            .gives::<Builds>(),
        route(Method::GET, LANE, Access::Read, show)
            .does("Show a lane with its deployments and test cases")
            .gives::<Lane>(),
        route(Method::DELETE, LANE, Access::Admin, remove)
            .does("Delete a lane, which ends the tokens of its deployments"),
        route(Method::POST, DEPLOYMENTS, Access::Push, deploy)
            .does(
                "Register the sources that `covlens run` or `instrument` sends; 409 as for a build",
            )
            .takes_query::<Naming>()
            .takes_parcel()
            .gives::<Deployed>(),
        route(Method::POST, RESET, Access::Write, reset)
            .does("Forget a lane's hits and test cases"),
        route(Method::POST, START, Access::Write, start)
            .does("Start a test case; it gets what runs from the answer on")
            .takes::<Start>()
            .gives::<Started>(),
        route(Method::POST, STOP, Access::Write, stop)
            .does("Stop a test case")
            .takes::<Stop>(),
        route(Method::DELETE, CASE, Access::Write, remove_case)
            .does("Delete a test case; what it reached stays covered"),
        route(Method::GET, ADDRESSES, Access::ServerAdmin, addresses)
            .does("List the addresses that the server pulls hits from")
            .gives::<PullAddresses>(),
        route(Method::POST, ADDRESSES, Access::ServerAdmin, allow)
            .does("Pull hits from an address")
            .takes::<AddressRequest>(),
        route(Method::DELETE, ADDRESS, Access::ServerAdmin, forbid)
            .does("Stop pulling from the address with this id"),
    ]
}

fn take_hits(call: &mut Call) -> Result<Response> {
    let reporter = call
        .pass
        .reporter
        .as_ref()
        .context("the route is for agents")?;
    let (report, arrived) = (call.json::<Report>()?, call.head.arrived);
    let slices = report.slices(&report.clock_offset(arrived), reporter.slot_count)?;
    call.app.intake.take(&mut call.db, reporter, slices)?;

    let answered = unix_milliseconds();
    let mut response = json(&Acknowledgement { arrived, answered })?;
    // Admission has refused any that is not listed.
    let origin = call.head.headers.get(ORIGIN).cloned();
    (response.headers_mut()).extend(origin.map(|it| (ACCESS_CONTROL_ALLOW_ORIGIN, it)));
    Ok(marked(Routine, response))
}

fn list(call: &mut Call) -> Result<Response> {
    let project = call.project()?;
    let builds = listing::lanes(&mut call.db, project)?;
    json(&Builds { builds })
}

fn show(call: &mut Call) -> Result<Response> {
    let build = call.lane()?;
    json(&Lane {
        name: build.lane.clone().unwrap_or_default(),
        deployments: deployments::present(&mut call.db, build.id)?,
        cases: cases::all(&mut call.db, build.id)?,
        build,
    })
}

fn remove(call: &mut Call) -> Result<Response> {
    let (project, lane) = (call.project()?, call.lane()?);
    retention::delete_build(&mut call.db, project.id, lane.id)?;
    no_content()
}

fn deploy(call: &mut Call) -> Result<Response> {
    let (project, naming) = (call.project()?, call.query::<Naming>()?);
    let place = Place {
        lane: call.parameter("lane")?,
        service: naming.service.as_deref(),
    };
    let (build, texts) = unpacked(call)?;
    json(&deploying::register(
        &mut call.db,
        project.id,
        &place,
        (&build, &texts),
    )?)
}

fn reset(call: &mut Call) -> Result<Response> {
    let lane = call.lane()?;
    lanes::reset(&mut call.db, lane.id)?;
    no_content()
}

fn start(call: &mut Call) -> Result<Response> {
    let (lane, start) = (call.lane()?, call.json::<Start>()?);
    let overlaps = cases::start(&mut call.db, lane.id, &start.name)?;
    Ok(marked(Delay(cases::MARGIN), json(&Started { overlaps })?))
}

fn stop(call: &mut Call) -> Result<Response> {
    let (lane, stop) = (call.lane()?, call.json()?);
    cases::stop(&mut call.db, lane.id, &stop)?;
    Ok(marked(Delay(cases::MARGIN), no_content()?))
}

fn remove_case(call: &mut Call) -> Result<Response> {
    let (lane, name) = (call.lane()?, call.parameter("case")?);
    cases::remove(&mut call.db, lane.id, name)?;
    no_content()
}

fn addresses(call: &mut Call) -> Result<Response> {
    let addresses = pulling::list(&mut call.db)?;
    json(&PullAddresses { addresses })
}

fn allow(call: &mut Call) -> Result<Response> {
    let asked: AddressRequest = call.json()?;
    pulling::allow(&mut call.db, &asked.address)?;
    no_content()
}

fn forbid(call: &mut Call) -> Result<Response> {
    let id = call.id("address")?;
    pulling::forbid(&mut call.db, id)?;
    no_content()
}
