//! A lane has the id of its build.

use anyhow::Result;

use super::gathering;
use crate::builds::figures::Figures;
use crate::builds::listing::{self, Listed};
use crate::builds::summary::Summary;
use crate::database::Connection;
use crate::projects::{self, Project};
use crate::refusal::absent;
use crate::{names, now};

pub fn id_of(db: &mut Connection, project: &Project, name: &str) -> Result<Option<i64>> {
    let sql = "SELECT id FROM lanes WHERE project = $1 AND name_key = $2";
    db.id(sql, &[&project.id, &names::key(name)])
}

pub fn named(db: &mut Connection, project: &Project, name: &str) -> Result<Listed> {
    let id = id_of(db, project, name)?.ok_or_else(|| absent("lane"))?;
    listing::one(db, project, id)
}

/// Until the transaction ends. `false` if the lane is gone.
pub fn lock(db: &mut Connection, lane: i64) -> Result<bool> {
    let sql = "UPDATE lanes SET pulse = pulse + 1 WHERE id = $1 RETURNING id";
    Ok(db.id(sql, &[&lane])?.is_some())
}

pub fn locked<T>(
    db: &mut Connection,
    lane: i64,
    work: impl FnOnce(&mut Connection) -> Result<T>,
) -> Result<T> {
    db.transaction(|db| match lock(db, lane)? {
        true => work(db),
        false => Err(absent("lane")),
    })
}

/// It changes whenever a page about the project's lanes would. `None` if there are none.
pub fn pulse(db: &mut Connection, project: i64) -> Result<Option<String>> {
    let sql = "SELECT revision, CAST(SUM(pulse + summarised) AS BIGINT) AS beats
               FROM lanes JOIN projects ON projects.id = project WHERE project = $1 GROUP BY revision";
    db.first(sql, &[&project], |row| {
        let (revision, beats): (i64, i64) = (row.get("revision")?, row.get("beats")?);
        Ok(format!("{revision}.{beats}"))
    })
}

/// Forgets its hits and cases. Its deployments stay, and go on reporting.
pub fn reset(db: &mut Connection, lane: i64) -> Result<()> {
    let of_lane = "WHERE deployment IN (SELECT id FROM deployments WHERE lane = $1)";
    locked(db, lane, |db| {
        db.execute(&format!("DELETE FROM live_hits {of_lane}"), &[&lane])?;
        let disinherit = format!("UPDATE deployment_contents SET inheritance = NULL {of_lane}");
        db.execute(&disinherit, &[&lane])?;
        db.execute("DELETE FROM cases WHERE lane = $1", &[&lane])
    })
}

/// Lists read stored figures, which thus follow the hits by a second or so.
pub fn summarise_changed(db: &mut Connection) -> Result<()> {
    let sql = "SELECT id, project, pulse FROM lanes WHERE pulse <> summarised";
    let changed: Vec<(i64, i64, i64)> = db.all(sql, &[], |row| {
        Ok((row.get("id")?, row.get("project")?, row.get("pulse")?))
    })?;
    // One that fails must not keep the others waiting.
    let outcomes = changed
        .into_iter()
        .map(|(lane, project, pulse)| summarise(db, project, lane, pulse));
    Vec::from_iter(outcomes).into_iter().collect()
}

fn summarise(db: &mut Connection, project: i64, lane: i64, pulse: i64) -> Result<()> {
    let build = gathering::lane(db, project, lane)?;
    let figures = Figures::of(&build);
    let stored_figures = figures.to_bytes()?;
    projects::locked(db, project, |db, project, _| {
        let summary = Summary::of(&build, &figures.counted_in(&project)?, &project);
        let summary = serde_json::to_string(&summary)?;
        let sql = "UPDATE builds SET summary = $2, uploaded_at = $3 WHERE id = $1";
        db.execute(sql, &[&lane, &summary, &now()])?;
        let sql = "UPDATE build_contents SET figures = $2 WHERE build = $1";
        db.execute(sql, &[&lane, &stored_figures])?;
        db.execute(
            "UPDATE lanes SET summarised = $2 WHERE id = $1",
            &[&lane, &pulse],
        )
    })
}
