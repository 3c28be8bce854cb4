use anyhow::Result;
use axum::http::{Method, StatusCode};
use axum::response::Response;
use covlens_analysis::builds::without_files;
use covlens_model::Build;
use covlens_store::{Sources, TooLarge, parcel};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::route;
use crate::builds::listing::{self, Filter, Listed};
use crate::builds::uploading::{self, Outcome, Receipt};
use crate::builds::view::View;
use crate::builds::{self, sources};
use crate::http::call::Call;
use crate::http::replies::{self, BYTES, json, no_content};
use crate::http::routes::{Access, Route};
use crate::live::gathering;
use crate::refusal::{absent, invalid, refuse};
use crate::retention;

const MISSING: &str = "/api/v1/projects/{project}/sources/missing";
const BRANCHES: &str = "/api/v1/projects/{project}/branches";
const NEAREST: &str = "/api/v1/projects/{project}/nearest-build";
const BUILDS: &str = "/api/v1/projects/{project}/builds";
const BUILD: &str = "/api/v1/projects/{project}/builds/{build}";
const RECORD: &str = "/api/v1/projects/{project}/builds/{build}/record";

#[derive(Serialize, JsonSchema)]
pub struct Builds {
    pub builds: Vec<Listed>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Hashes {
    /// Each is the first 128 bits of a text's BLAKE3 hash, in hexadecimal.
    hashes: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Commits {
    /// Full hashes, the most wanted first.
    commits: Vec<String>,
    /// One that the build has to have.
    label: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Extent {
    /// Whether to include the files that the project ignores.
    #[serde(default)]
    whole: bool,
    /// For only the upload with this label.
    label: Option<String>,
    /// For only what a lane has of this repository or folder, under the paths that it has there.
    checkout: Option<String>,
}

pub fn routes() -> Vec<Route> {
    vec![
        route(Method::POST, MISSING, Access::Push, missing)
            .does("Tell which of these texts an upload has to bring")
            .takes::<Hashes>()
            .gives::<Hashes>(),
        route(Method::POST, BUILDS, Access::Push, upload)
            .does("Store what `covlens push` sends; 409 if it leaves out a text that is not stored")
            .takes_parcel()
            .gives::<Receipt>(),
        route(Method::GET, BUILDS, Access::Read, list)
            .does("List builds, newest first")
            .takes_query::<Filter>()
            .gives::<Builds>(),
        route(Method::GET, BRANCHES, Access::Read, branches)
            .does("List the newest build of each branch")
            .gives::<Builds>(),
        route(Method::POST, NEAREST, Access::Read, nearest)
            .does("Find the build of the first of these commits that has one")
            .takes::<Commits>()
            .gives::<Builds>(),
        route(Method::GET, BUILD, Access::Read, show)
            .does("Show a build")
            .gives::<Listed>(),
        route(Method::DELETE, BUILD, Access::Admin, remove).does("Delete a build"),
        route(Method::GET, RECORD, Access::Read, download)
            .does("Fetch a build, or a `view`, with its sources, as `covlens pull` reads it")
            .takes_query::<Extent>()
            .gives_media(BYTES),
    ]
}

fn missing(call: &mut Call) -> Result<Response> {
    let (project, asked) = (call.project()?, call.json::<Hashes>()?);
    let hashes: Result<_, _> = asked.hashes.iter().map(|it| it.parse()).collect();
    let hashes = hashes.map_err(|_| invalid("a hash has 32 hexadecimal digits"))?;
    let missing = sources::missing(&mut call.db, project.id, hashes)?;
    let hashes = missing.iter().map(ToString::to_string).collect();
    json(&Hashes { hashes })
}

pub fn unpacked(call: &Call) -> Result<(Build, Sources)> {
    let unpacked = parcel::unpack(&call.body, call.app.limits.max_unpacked_mebibytes);
    unpacked.map_err(refuse_upload)
}

pub fn refuse_upload(error: anyhow::Error) -> anyhow::Error {
    let status = match error.is::<TooLarge>() {
        true => StatusCode::PAYLOAD_TOO_LARGE,
        false => StatusCode::BAD_REQUEST,
    };
    refuse(status, format!("cannot use the upload: {error:#}"))
}

fn upload(call: &mut Call) -> Result<Response> {
    let (project, (build, texts)) = (call.project()?, unpacked(call)?);
    let receipt = uploading::store(&mut call.db, project.id, build, &texts)?;
    if receipt.outcome != Outcome::Repeated {
        call.app.metrics.uploads.inc();
    }
    json(&receipt)
}

fn list(call: &mut Call) -> Result<Response> {
    let (project, filter) = (call.project()?, call.query()?);
    let builds = listing::matching(&mut call.db, project, &filter)?;
    json(&Builds { builds })
}

fn branches(call: &mut Call) -> Result<Response> {
    let project = call.project()?;
    let builds = listing::heads(&mut call.db, project)?;
    json(&Builds { builds })
}

fn nearest(call: &mut Call) -> Result<Response> {
    let (project, asked) = (call.project()?, call.json::<Commits>()?);
    let label = asked.label.as_ref();
    let nearest = listing::nearest(&mut call.db, project, &asked.commits, label)?;
    let builds = Vec::from_iter(nearest);
    json(&Builds { builds })
}

fn show(call: &mut Call) -> Result<Response> {
    let (project, id) = (call.project()?, call.id("build")?);
    json(&listing::one(&mut call.db, project, id)?)
}

fn remove(call: &mut Call) -> Result<Response> {
    let (project, id) = (call.project()?, call.id("build")?);
    retention::delete_build(&mut call.db, project.id, id)?;
    no_content()
}

fn download(call: &mut Call) -> Result<Response> {
    let (project, view) = (call.project()?, call.parameter("build")?.parse::<View>()?);
    let extent = call.query::<Extent>()?;
    let mut build = match (&extent.label, &extent.checkout) {
        (None, None) => view.whole(&mut call.db, project)?,
        (None, Some(checkout)) => {
            let lane = view.listed(&mut call.db, project)?.id;
            gathering::lane_for(&mut call.db, project.id, lane, checkout)?
        }
        (Some(label), _) => {
            let mut parts = builds::parts(&mut call.db, project, view.build)?.into_iter();
            (parts.rfind(|it| it.labels().contains(label))).ok_or_else(|| absent("label"))?
        }
    };
    if !extent.whole {
        build = without_files(build, project.settings.is_ignored()?);
    }
    let texts = sources::load(&mut call.db, project.id, build.texts())?;
    Ok(replies::of(BYTES, parcel::pack(&build, texts.values())?))
}
