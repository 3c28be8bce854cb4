//! What the team server answers, with only the fields that the commands read.

use std::fmt;

use covlens_model::Ratio;
use serde::Deserialize;

const SHORT_COMMIT: usize = 7;

#[derive(Deserialize)]
pub struct BuildSummary {
    pub id: i64,
    /// Its id, with those of any lanes whose hits count too.
    pub view: String,
    pub lane: Option<String>,
    pub commit: Option<String>,
    pub branch: Option<String>,
    pub labels: Vec<String>,
    pub stale: bool,
    pub has_edits: bool,
    /// From the server's root.
    pub page: String,
}

#[derive(Deserialize)]
pub struct Receipt {
    pub outcome: UploadOutcome,
    pub build: BuildSummary,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UploadOutcome {
    Created,
    Joined,
    Replaced,
    Repeated,
}

#[derive(Deserialize)]
pub struct Deployed {
    /// It can add hits to this deployment, and do nothing else.
    pub token: String,
    /// The lane's, from the server's root.
    pub page: String,
}

#[derive(Deserialize)]
pub struct Lane {
    pub name: String,
    pub build: BuildSummary,
    pub cases: Vec<Case>,
}

#[derive(Deserialize)]
pub struct Case {
    pub name: String,
    pub outcome: String,
    /// Why it should be repeated, if a deployment has changed what it ran.
    pub due: Option<String>,
}

#[derive(Deserialize)]
pub struct Thresholds {
    pub total: Option<f64>,
    pub changed: Option<f64>,
    pub lenient: bool,
}

#[derive(Deserialize)]
pub struct RequirementStatus {
    pub name: String,
    pub lines: Ratio,
    pub parts: Vec<RequirementPart>,
}

#[derive(Deserialize)]
pub struct RequirementPart {
    /// `None` if the token does not show it.
    pub project: Option<String>,
    pub branches: Vec<String>,
    pub build: Option<BuildSummary>,
    /// Those whose hits count too.
    pub lanes: Vec<String>,
    /// Whether the build may have other branches too, whose lines then do not count.
    pub is_traced: bool,
    pub lines: Ratio,
    pub lenient: bool,
    pub required: Option<f64>,
    /// Why a gate cannot judge it.
    pub obstacle: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Builds {
    pub builds: Vec<BuildSummary>,
}

impl fmt::Display for BuildSummary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.commit {
            Some(commit) => write!(formatter, "{commit:.SHORT_COMMIT$}")?,
            None => write!(formatter, "build {}", self.id)?,
        }
        if let Some(branch) = &self.branch {
            write!(formatter, " on {branch}")?;
        }
        if let Some(lane) = &self.lane {
            write!(formatter, " in the lane {lane}")?;
        }
        match self.has_edits {
            true => write!(formatter, ", with edits that were not committed"),
            false => Ok(()),
        }
    }
}
