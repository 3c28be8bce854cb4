//! Removes builds that are older than their project keeps them, and what only they needed.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use crate::accounts::sessions;
use crate::builds::{listing, sources};
use crate::database::Connection;
use crate::projects::{self, Project};
use crate::{graphs, now, requirements};

const SECONDS_PER_DAY: i64 = 24 * 3600;

pub fn sweep(db: &mut Connection) -> Result<()> {
    sessions::forget_expired(db)?;
    for project in projects::all(db)? {
        if project.settings.keep_days.is_some() {
            projects::locked(db, project.id, |db, it, _| sweep_project(db, &it))?;
        }
    }
    Ok(())
}

/// The project has to be locked.
pub fn sweep_project(db: &mut Connection, project: &Project) -> Result<()> {
    let Some(days) = project.settings.keep_days else {
        return Ok(());
    };
    let mut needed: HashSet<i64> = requirements::builds_in_use(db, project)?;
    needed.extend(listing::main_head(db, project)?.map(|it| it.id));

    let limit = now() - i64::from(days) * SECONDS_PER_DAY;
    graphs::remove_older(db, project, limit)?;
    let sql = "SELECT id FROM builds WHERE project = $1 AND uploaded_at <= $2
               AND id NOT IN (SELECT lane FROM deployments WHERE heard_at > $2)";
    let mut old: Vec<i64> = db.all(sql, &[&project.id, &limit], |row| row.get("id"))?;
    old.retain(|it| !needed.contains(it));
    remove_builds(db, project, &old)
}

pub fn delete_build(db: &mut Connection, project: i64, build: i64) -> Result<()> {
    projects::locked(db, project, |db, project, _| {
        listing::one(db, &project, build)?;
        remove_builds(db, &project, &[build])
    })
}

/// The project has to be locked.
fn remove_builds(db: &mut Connection, project: &Project, builds: &[i64]) -> Result<()> {
    if builds.is_empty() {
        return Ok(());
    }
    let sql = "DELETE FROM builds WHERE project = $1 AND id IN ({list}) RETURNING branch";
    let branches: Vec<String> =
        db.all_among(sql, (&project.id, builds), |row| row.get("branch"))?;
    for branch in BTreeSet::from_iter(branches) {
        listing::mark_head(db, project, &branch)?;
    }
    sources::remove_unused(db, project.id)
}
