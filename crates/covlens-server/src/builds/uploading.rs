//! Stores an upload, in one transaction.

use anyhow::Result;
use axum::http::StatusCode;
use covlens_model::Build;
use covlens_store::{Sources, parcel};
use schemars::JsonSchema;
use serde::Serialize;

use super::listing::{self, Listed};
use super::sources;
use super::writing::{self, Contents};
use crate::database::Connection;
use crate::names;
use crate::projects::{self, Project};
use crate::refusal::{invalid, refuse};

const MOST_PARTS: usize = 32;
const LONGEST_HASH: usize = 64;

#[derive(Serialize, JsonSchema)]
pub struct Receipt {
    pub outcome: Outcome,
    pub build: Listed,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Created,
    /// It joined uploads of the same commit and branch that have other labels.
    Joined,
    /// It took the place of an upload of the same commit, branch and label.
    Replaced,
    /// It was stored before, and changes nothing.
    Repeated,
}

/// Where an upload goes.
struct Placement {
    outcome: Outcome,
    /// `None` for a new build.
    id: Option<i64>,
    /// Empty unless there are several.
    parts: Vec<Build>,
    whole: Build,
}

pub fn store(db: &mut Connection, project: i64, upload: Build, texts: &Sources) -> Result<Receipt> {
    check_names(&upload)?;
    let fingerprint = parcel::fingerprint(&upload)?.0.to_vec();
    projects::locked(db, project, |db, project, revision| {
        let earlier = "SELECT build AS id FROM receipts WHERE project = $1 AND fingerprint = $2";
        let (outcome, id) = match db.id(earlier, &[&project.id, &fingerprint])? {
            Some(id) => (Outcome::Repeated, id),
            None => {
                store_texts(db, &project, &upload, texts)?;
                let placement = place(db, &project, upload)?;
                let id = write(db, &project, &placement, revision)?;
                if placement.outcome == Outcome::Replaced {
                    // What was replaced may be pushed again, to correct that.
                    db.execute("DELETE FROM receipts WHERE build = $1", &[&id])?;
                }
                let receipt = "INSERT INTO receipts VALUES ($1, $2, $3)";
                db.execute(receipt, &[&project.id, &fingerprint, &id])?;
                (placement.outcome, id)
            }
        };
        let build = listing::one(db, &project, id)?;
        Ok(Receipt { outcome, build })
    })
}

pub fn check_names(upload: &Build) -> Result<()> {
    let (origin, provenance) = (&upload.record.origin, &upload.provenance);
    let features = upload.change.iter().flat_map(|it| &it.features);
    let branches = origin.branch.iter().chain(&provenance.default_branch);
    for branch in branches.chain(features.clone().map(|(name, _)| name)) {
        names::checked("a branch", branch)?;
    }
    for label in upload.labels() {
        names::checked("a label", &label)?;
    }
    let commits = upload.change.iter().flat_map(|it| &it.latest_commits);
    let commits = commits.chain(&origin.commit);
    let mut commits = commits.chain(features.flat_map(|(_, it)| &it.commits));
    let is_hash =
        |it: &String| it.len() <= LONGEST_HASH && it.bytes().all(|it| it.is_ascii_hexdigit());
    match commits.all(is_hash) {
        true => Ok(()),
        false => Err(invalid("a commit of the upload is no hash")),
    }
}

pub fn store_texts(
    db: &mut Connection,
    project: &Project,
    upload: &Build,
    texts: &Sources,
) -> Result<()> {
    for hash in sources::missing(db, project.id, upload.texts().collect())? {
        let lack = || {
            refuse(
                StatusCode::CONFLICT,
                "the upload leaves out a text that is not stored",
            )
        };
        sources::add(db, project.id, hash, texts.get(&hash).ok_or_else(lack)?)?;
    }
    Ok(())
}

fn place(db: &mut Connection, project: &Project, upload: Build) -> Result<Placement> {
    let origin = &upload.record.origin;
    let (branch, commit) = (origin.branch.clone(), origin.commit.clone());
    let has_commit = commit.is_some();
    let sibling = db.id(
        "SELECT id FROM builds WHERE project = $1 AND git_commit = $2 AND branch = $3 AND is_exact = $4
         AND lane = '' ORDER BY revision DESC LIMIT 1",
        &[
            &project.id,
            &commit.unwrap_or_default(),
            &branch.unwrap_or_default(),
            &upload.is_exact(),
        ],
    )?;
    let alone = |outcome, id, whole| Placement {
        outcome,
        id,
        parts: Vec::new(),
        whole,
    };
    let Some(id) = sibling else {
        return Ok(alone(Outcome::Created, None, upload));
    };

    let labels = upload.labels();
    let is_superseded = |part: &Build| match &part.labels()[..] {
        [] => labels.is_empty(),
        own => own.iter().all(|it| labels.contains(it)),
    };
    let mut parts = super::parts(db, project, id)?;
    let outcome = match parts.iter().any(is_superseded) {
        // Without a commit, nothing says that it is a second try at the same code.
        true if !has_commit => return Ok(alone(Outcome::Created, None, upload)),
        true => Outcome::Replaced,
        false => Outcome::Joined,
    };
    parts.retain(|it| !is_superseded(it));
    if parts.is_empty() {
        return Ok(alone(outcome, Some(id), upload));
    }
    if parts.len() >= MOST_PARTS {
        return Err(invalid(format!("a build has at most {MOST_PARTS} labels")));
    }
    parts.push(upload.clone());
    Ok(match covlens_analysis::builds::join(parts.clone()) {
        Some(whole) => Placement {
            outcome,
            id: Some(id),
            parts,
            whole,
        },
        None => alone(Outcome::Created, None, upload),
    })
}

/// Returns the build's id.
fn write(
    db: &mut Connection,
    project: &Project,
    placement: &Placement,
    revision: i64,
) -> Result<i64> {
    let id = match placement.id {
        Some(id) => id,
        None => writing::add_row(db, project, "")?,
    };
    let contents = Contents::Pushed {
        whole: &placement.whole,
        parts: &placement.parts,
    };
    writing::replace(db, project, (id, revision), contents)?;
    Ok(id)
}
