//! Writes the rows of a build, whether it was pushed or is a lane.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use covlens_model::Build;
use covlens_store::parcel;

use super::figures::Figures;
use super::summary::Summary;
use super::{listing, sources};
use crate::database::Connection;
use crate::now;
use crate::projects::Project;

pub enum Contents<'a> {
    /// It has `parts` only if it is joined from several uploads.
    Pushed {
        whole: &'a Build,
        parts: &'a [Build],
    },
    /// Its record is not stored, since it is put together whenever it is read.
    Lane(&'a Build),
}

/// Returns the id of a build that is yet to be filled by `replace`.
pub fn add_row(db: &mut Connection, project: &Project, lane: &str) -> Result<i64> {
    let id = db.id(
        "INSERT INTO builds (project, lane, branch, git_commit, is_exact, commit_time, revision,
                             uploaded_at, summary)
         VALUES ($1, $2, '', '', FALSE, 0, 0, 0, '') RETURNING id",
        &[&project.id, &lane],
    )?;
    id.context("the build has no id")
}

/// Replaces all that is stored about the build. The project has to be locked.
pub fn replace(
    db: &mut Connection,
    project: &Project,
    (id, revision): (i64, i64),
    contents: Contents,
) -> Result<()> {
    let (build, parts, parcel) = match contents {
        Contents::Pushed { whole, parts } => (whole, parts, parcel::pack(whole, [])?),
        Contents::Lane(build) => (build, &[][..], Vec::new()),
    };
    let figures = Figures::of(build);
    let stored_figures = figures.to_bytes()?;
    let summary = Summary::of(build, &figures.counted_in(project)?, project);
    update_row(db, project, (id, revision), build, &summary)?;
    for table in ["build_contents", "build_parts", "build_features"] {
        db.execute(&format!("DELETE FROM {table} WHERE build = $1"), &[&id])?;
    }

    let latest_commits = build.change.as_ref().map(|it| it.latest_commits.join(" "));
    let latest_commits = latest_commits.unwrap_or_default();
    let texts = sources::end_to_end(parts.iter().chain([build]).flat_map(Build::texts));
    db.execute(
        "INSERT INTO build_contents VALUES ($1, $2, $3, $4, $5)",
        &[&id, &latest_commits, &stored_figures, &texts, &parcel],
    )?;
    for (position, part) in (0_i64..).zip(parts) {
        let insert = "INSERT INTO build_parts VALUES ($1, $2, $3)";
        db.execute(insert, &[&id, &position, &parcel::pack(part, [])?])?;
    }
    for (name, feature) in build.change.iter().flat_map(|it| &it.features) {
        let insert = "INSERT INTO build_features VALUES ($1, $2, $3)";
        db.execute(insert, &[&id, name, &feature.commits.join(" ")])?;
    }
    note_default_branch(db, project, build)
}

fn update_row(
    db: &mut Connection,
    project: &Project,
    (id, revision): (i64, i64),
    build: &Build,
    summary: &Summary,
) -> Result<()> {
    let origin = &build.record.origin;
    let branch = origin.branch.as_deref().unwrap_or_default();
    // A commit from a clock that is far ahead would stay its branch's newest for ever.
    let commit_time = build
        .provenance
        .commit_time
        .and_then(|it| i64::try_from(it).ok());
    let sql = "SELECT branch FROM builds WHERE id = $1";
    let earlier_branch: Option<String> = db.first(sql, &[&id], |row| row.get("branch"))?;
    db.execute(
        "UPDATE builds SET branch = $2, git_commit = $3, is_exact = $4, commit_time = $5, revision = $6,
                           uploaded_at = $7, summary = $8, is_integration = $9, is_head = FALSE
         WHERE id = $1",
        &[
            &id,
            &branch,
            &origin.commit.as_deref().unwrap_or_default(),
            &build.is_exact(),
            &commit_time.map_or(now(), |it| it.min(now())),
            &revision,
            &now(),
            &serde_json::to_string(summary)?,
            &build.change.as_ref().is_ok_and(|it| it.is_integration),
        ],
    )?;
    // A lane may move to another branch.
    for branch in BTreeSet::from_iter(earlier_branch.as_deref().into_iter().chain([branch])) {
        listing::mark_head(db, project, branch)?;
    }
    Ok(())
}

fn note_default_branch(db: &mut Connection, project: &Project, build: &Build) -> Result<()> {
    let Some(branch) = &build.provenance.default_branch else {
        return Ok(());
    };
    // A clone of one branch takes that one for the default.
    if project.default_branch.is_some() && build.record.origin.branch.as_ref() == Some(branch) {
        return Ok(());
    }
    let update = "UPDATE projects SET default_branch = $2 WHERE id = $1";
    db.execute(update, &[&project.id, branch])
}
