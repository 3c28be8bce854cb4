//! The team server's API, as far as the commands use it.

mod answers;

use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use covlens_model::ContentHash;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::http::{Outage, Patience, Reply, Service, Upload};
use answers::Builds;
pub use answers::{
    BuildSummary, Case, Deployed, Lane, Receipt, RequirementPart, RequirementStatus, Thresholds,
    UploadOutcome,
};

const PATIENCE: Patience = Patience {
    silence: Duration::from_secs(120),
    whole_request: Duration::from_secs(900),
};
/// Every request can be repeated safely.
const PAUSES_BEFORE_RETRY: [Duration; 3] = [
    Duration::from_millis(200),
    Duration::from_secs(1),
    Duration::from_secs(3),
];
const HASHES_PER_QUESTION: usize = 10_000;
const CONFLICT: u16 = 409;
const NOT_OURS: &str = "the answer is not that of a covlens server";

/// On the reply to a request that has created a project, it has the percent-encoded name.
pub const CREATED_PROJECT_HEADER: &str = "covlens-created-project";

pub struct TeamServer {
    service: Service,
    token: String,
    announce: fn(&str),
}

pub struct GraphOrigin {
    pub checkout: String,
    pub branch: Option<String>,
    pub is_default: bool,
}

impl GraphOrigin {
    fn query(&self) -> String {
        let branch = encoded(self.branch.as_deref().unwrap_or_default());
        let (checkout, is_default) = (encoded(&self.checkout), self.is_default);
        format!("checkout={checkout}&branch={branch}&default={is_default}")
    }
}

impl TeamServer {
    /// `announce` tells the user of a project that a request has created.
    pub fn at(address: &str, token: &str, announce: fn(&str)) -> Result<Self> {
        let token = token.trim();
        ensure!(
            token.bytes().all(|it| (b' '..=b'~').contains(&it)),
            "the token has characters that no token has"
        );
        let service = Service::at(address, PATIENCE);
        Ok(Self {
            service: service.context("cannot use the server's address")?,
            token: token.to_owned(),
            announce,
        })
    }

    pub fn address(&self) -> &str {
        self.service.address()
    }

    pub fn missing_texts(&self, project: &str, all: &[ContentHash]) -> Result<Vec<ContentHash>> {
        #[derive(Deserialize)]
        struct Missing {
            hashes: Vec<String>,
        }
        let route = project_route(project, "/sources/missing");
        let mut missing = Vec::new();
        for some in all.chunks(HASHES_PER_QUESTION) {
            let hashes = Vec::from_iter(some.iter().map(ToString::to_string));
            let answer: Missing = self.post(&route, &json!({ "hashes": hashes }))?;
            for hash in answer.hashes {
                missing.push(hash.parse().context(NOT_OURS)?);
            }
        }
        Ok(missing)
    }

    /// `None` if the server lacks a text that the parcel leaves out.
    pub fn upload(&self, project: &str, parcel: &[u8]) -> Result<Option<Receipt>> {
        self.send_parcel(&project_route(project, "/builds"), parcel)
    }

    /// `None` as for `upload`.
    pub fn deploy(
        &self,
        project: &str,
        (lane, service): (&str, Option<&str>),
        parcel: &[u8],
    ) -> Result<Option<Deployed>> {
        let mut route = lane_route(project, lane, "/deployments");
        route.extend(service.map(|it| format!("?service={}", encoded(it))));
        self.send_parcel(&route, parcel)
    }

    /// Returns the address of its page.
    pub fn upload_graph(
        &self,
        project: &str,
        origin: &GraphOrigin,
        parcel: &[u8],
    ) -> Result<String> {
        #[derive(Deserialize)]
        struct Stored {
            page: String,
        }
        let route = project_route(project, &format!("/graphs?{}", origin.query()));
        let stored: Stored = self.send_parcel(&route, parcel)?.context(NOT_OURS)?;
        Ok(stored.page)
    }

    pub fn surroundings(&self, project: &str, origin: &GraphOrigin) -> Result<Vec<u8>> {
        let route = project_route(project, &format!("/surroundings?{}", origin.query()));
        accepted(self.call(&route, None)?)
    }

    fn send_parcel<T: DeserializeOwned>(&self, route: &str, parcel: &[u8]) -> Result<Option<T>> {
        let body = Upload {
            media_type: "application/octet-stream",
            bytes: parcel,
        };
        let reply = self.call(route, Some(body))?;
        (reply.status != CONFLICT)
            .then(|| parsed(reply))
            .transpose()
    }

    pub fn newest_build(
        &self,
        project: &str,
        branch: Option<&str>,
        commit: Option<&str>,
    ) -> Result<Option<BuildSummary>> {
        let of_branch = branch.map(|it| format!("&branch={}", encoded(it)));
        self.first_build(project, &of_branch.unwrap_or_default(), commit)
    }

    pub fn newest_pushed_build(
        &self,
        project: &str,
        commit: Option<&str>,
    ) -> Result<Option<BuildSummary>> {
        self.first_build(project, "&live=false", commit)
    }

    fn first_build(
        &self,
        project: &str,
        filter: &str,
        commit: Option<&str>,
    ) -> Result<Option<BuildSummary>> {
        let mut route = project_route(project, &format!("/builds?limit=1{filter}"));
        route.extend(commit.map(|it| format!("&commit={}", encoded(it))));
        Ok(parsed::<Builds>(self.call(&route, None)?)?.builds.pop())
    }

    pub fn lane_names(&self, project: &str) -> Result<Vec<String>> {
        let answer: Builds = parsed(self.call(&project_route(project, "/lanes"), None)?)?;
        Ok(answer.builds.into_iter().filter_map(|it| it.lane).collect())
    }

    pub fn lane(&self, project: &str, lane: &str) -> Result<Lane> {
        let answer = parsed(self.call(&lane_route(project, lane, ""), None)?);
        answer.with_context(|| format!("cannot read the lane `{lane}`"))
    }

    /// That of the first of these commits which has one, with the label if one is given.
    pub fn nearest_build(
        &self,
        project: &str,
        commits: &[String],
        label: Option<&str>,
    ) -> Result<Option<BuildSummary>> {
        let route = project_route(project, "/nearest-build");
        let mut answer: Builds =
            self.post(&route, &json!({ "commits": commits, "label": label }))?;
        Ok(answer.builds.pop())
    }

    /// With all its texts, and without the files that the project ignores.
    pub fn counted_parcel(&self, project: &str, view: &str) -> Result<Vec<u8>> {
        let route = project_route(project, &format!("/builds/{}/record", encoded(view)));
        accepted(self.call(&route, None)?)
    }

    /// What a lane has of the checkout's sources, with the paths that they have there.
    pub fn parcel_of_checkout(&self, project: &str, build: i64, checkout: &str) -> Result<Vec<u8>> {
        let rest = format!("/builds/{build}/record?checkout={}", encoded(checkout));
        accepted(self.call(&project_route(project, &rest), None)?)
    }

    /// As it was pushed: all of the build, or the upload with the label.
    pub fn whole_parcel(&self, project: &str, build: i64, label: Option<&str>) -> Result<Vec<u8>> {
        let mut route = project_route(project, &format!("/builds/{build}/record?whole=true"));
        route.extend(label.map(|it| format!("&label={}", encoded(it))));
        accepted(self.call(&route, None)?)
    }

    pub fn thresholds(&self, project: &str) -> Result<Thresholds> {
        parsed(self.call(&project_route(project, "/settings"), None)?)
    }

    pub fn requirement(&self, name: &str, is_lenient: bool) -> Result<RequirementStatus> {
        let route = format!(
            "/api/v1/requirements/{}?lenient={is_lenient}",
            encoded(name)
        );
        parsed(self.call(&route, None)?)
    }

    fn post<T: DeserializeOwned>(&self, route: &str, question: &Value) -> Result<T> {
        let text = question.to_string();
        let body = Upload {
            media_type: "application/json",
            bytes: text.as_bytes(),
        };
        parsed(self.call(route, Some(body))?)
    }

    fn call(&self, route: &str, body: Option<Upload>) -> Result<Reply> {
        let mut pauses = PAUSES_BEFORE_RETRY.into_iter();
        let reply = loop {
            match (self.service.call(route, &self.token, body), pauses.next()) {
                (Err(error), Some(pause)) if error.is::<Outage>() => thread::sleep(pause),
                (outcome, _) => break outcome.context("cannot reach the server")?,
            }
        };
        // Its name may have been mistyped.
        if let Some(name) = reply.header(CREATED_PROJECT_HEADER) {
            let name = percent_decode_str(name).decode_utf8_lossy();
            let name = name.replace(char::is_control, " ");
            (self.announce)(&format!("created the project `{name}` on the server"));
        }
        Ok(reply)
    }
}

fn encoded(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}

fn project_route(project: &str, rest: &str) -> String {
    format!("/api/v1/projects/{}{rest}", encoded(project))
}

fn lane_route(project: &str, lane: &str, rest: &str) -> String {
    project_route(project, &format!("/lanes/{}{rest}", encoded(lane)))
}

fn accepted(reply: Reply) -> Result<Vec<u8>> {
    if (200..300).contains(&reply.status) {
        return Ok(reply.body);
    }
    let answer: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    let cause = answer["error"].as_str().unwrap_or(NOT_OURS);
    let cause = cause.replace(char::is_control, " ");
    bail!("the server refuses with status {}: {cause}", reply.status)
}

pub(crate) fn parsed<T: DeserializeOwned>(reply: Reply) -> Result<T> {
    serde_json::from_slice(&accepted(reply)?).context(NOT_OURS)
}
