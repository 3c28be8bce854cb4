//! Named test cases. Each gets all that runs in its lane between its start and its stop.

use std::time::Duration;

use anyhow::{Context, Result};
use covlens_model::{Outcome, unix_milliseconds};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lanes;
use crate::database::Connection;
use crate::names;
use crate::refusal::{absent, invalid};

/// In the place of a case's id.
pub const NONE: i64 = 0;
/// Agents know when a hit came only to a tenth of a second or two. A start or stop is answered so much
/// later, which keeps what runs before it apart from what runs after.
pub const MARGIN: Duration = Duration::from_millis(250);
/// One that nobody stops ends by itself.
const LONGEST_RUN_MILLISECONDS: i64 = 4 * 3600 * 1000;
const MOST_CASES: i64 = 10_000;

#[derive(Serialize, JsonSchema)]
pub struct Case {
    #[serde(skip)]
    pub id: i64,
    pub name: String,
    pub outcome: Verdict,
    /// Of its last run, in milliseconds since 1970.
    pub began_at: i64,
    /// Null while it runs.
    pub ended_at: Option<i64>,
    /// Whether it has run while another did, and so may have some of that one's hits.
    pub has_overlapped: bool,
    /// Why it should be repeated, if a deployment has changed what it ran.
    pub due: Option<String>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    #[default]
    Unknown,
    Passed,
    Failed,
    Skipped,
}

#[derive(Deserialize, JsonSchema)]
pub struct Start {
    pub name: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Stop {
    pub name: String,
    #[serde(default)]
    pub outcome: Verdict,
}

pub struct Run {
    pub case: i64,
    pub began: i64,
    pub ended: i64,
}

impl Verdict {
    pub fn in_record(self) -> Outcome {
        match self {
            Self::Unknown => Outcome::Unknown,
            Self::Passed => Outcome::Passed,
            Self::Failed => Outcome::Failed,
            Self::Skipped => Outcome::Skipped,
        }
    }
}

/// In the order that they were first started, so that a new one moves no other.
pub fn all(db: &mut Connection, lane: i64) -> Result<Vec<Case>> {
    let sql = "SELECT cases.*, began, ended FROM cases JOIN case_runs ON case_runs.id = last_run
               WHERE cases.lane = $1 ORDER BY cases.id";
    let now = unix_milliseconds();
    db.all(sql, &[&lane], |row| {
        Ok(Case {
            id: row.get("id")?,
            name: row.get("name")?,
            outcome: serde_json::from_value(row.get::<String>("outcome")?.into())?,
            began_at: row.get("began")?,
            ended_at: Some(row.get("ended")?).filter(|it| *it <= now),
            has_overlapped: row.get("has_overlapped")?,
            due: row.get("due")?,
        })
    })
}

pub fn runs_between(db: &mut Connection, lane: i64, from: i64, to: i64) -> Result<Vec<Run>> {
    let sql = "SELECT * FROM case_runs WHERE lane = $1 AND ended >= $2 AND began <= $3";
    db.all(sql, &[&lane, &from, &to], |row| {
        Ok(Run {
            case: row.get("test_case")?,
            began: row.get("began")?,
            ended: row.get("ended")?,
        })
    })
}

/// Returns the names of the others that are running. One that is running already goes on.
pub fn start(db: &mut Connection, lane: i64, name: &str) -> Result<Vec<String>> {
    let name = names::checked("a test case", name)?;
    lanes::locked(db, lane, |db| {
        let id = find_or_create(db, lane, name)?;
        let now = unix_milliseconds();
        let sql = "SELECT cases.id, name FROM case_runs JOIN cases ON cases.id = test_case
                   WHERE case_runs.lane = $1 AND ended > $2 ORDER BY began";
        let running: Vec<(i64, String)> = db.all(sql, &[&lane, &now], |row| {
            Ok((row.get("id")?, row.get("name")?))
        })?;
        if running.iter().all(|it| it.0 != id) {
            let began = now + MARGIN.as_millis() as i64;
            let sql =
                "INSERT INTO case_runs (test_case, lane, began, ended) VALUES ($1, $2, $3, $4)
                       RETURNING id";
            let run = db.id(
                sql,
                &[&id, &lane, &began, &(began + LONGEST_RUN_MILLISECONDS)],
            )?;
            let sql =
                "UPDATE cases SET last_run = $2, outcome = 'unknown', due = NULL WHERE id = $1";
            db.execute(sql, &[&id, &run])?;
        }
        let others = running.into_iter().filter(|it| it.0 != id);
        let (mut ids, others): (Vec<i64>, Vec<String>) = others.unzip();
        ids.extend((!others.is_empty()).then_some(id));
        let sql = "UPDATE cases SET has_overlapped = TRUE WHERE lane = $1 AND id IN ({list})";
        db.all_among(sql, (&lane, &ids), |_| Ok(()))?;
        Ok(others)
    })
}

fn find_or_create(db: &mut Connection, lane: i64, name: &str) -> Result<i64> {
    if let Some(id) = id_of(db, lane, name)? {
        return Ok(id);
    }
    let count = db.id("SELECT COUNT(*) AS id FROM cases WHERE lane = $1", &[&lane])?;
    if count >= Some(MOST_CASES) {
        return Err(invalid(format!(
            "a lane has at most {MOST_CASES} test cases"
        )));
    }
    let sql = "INSERT INTO cases (lane, name, name_key, outcome, has_overlapped)
               VALUES ($1, $2, $3, 'unknown', FALSE) RETURNING id";
    db.id(sql, &[&lane, &name, &names::key(name)])?
        .context("the case has no id")
}

fn id_of(db: &mut Connection, lane: i64, name: &str) -> Result<Option<i64>> {
    let sql = "SELECT id FROM cases WHERE lane = $1 AND name_key = $2";
    db.id(sql, &[&lane, &names::key(name)])
}

pub fn is_running(db: &mut Connection, lane: i64, name: &str) -> Result<bool> {
    let (id, now) = (id_of(db, lane, name)?, unix_milliseconds());
    let runs = runs_between(db, lane, now, i64::MAX)?;
    Ok(runs.iter().any(|it| Some(it.case) == id))
}

/// One that has ended only gets the outcome.
pub fn stop(db: &mut Connection, lane: i64, stop: &Stop) -> Result<()> {
    lanes::locked(db, lane, |db| {
        let id = id_of(db, lane, &stop.name)?.ok_or_else(|| absent("test case"))?;
        let sql = "UPDATE case_runs SET ended = $2 WHERE test_case = $1 AND ended > $2";
        db.execute(sql, &[&id, &unix_milliseconds()])?;
        let sql = "UPDATE cases SET outcome = $2 WHERE id = $1";
        db.execute(sql, &[&id, &stop.outcome.in_record().name()])
    })
}

/// What it has reached stays covered.
pub fn remove(db: &mut Connection, lane: i64, name: &str) -> Result<()> {
    lanes::locked(db, lane, |db| {
        let id = id_of(db, lane, name)?.ok_or_else(|| absent("test case"))?;
        db.execute("DELETE FROM cases WHERE id = $1", &[&id])
    })
}

/// `reason` reads after "it".
pub fn mark_as_due(db: &mut Connection, id: i64, reason: &str) -> Result<()> {
    let text = format!("has not run since a deployment, and {reason}");
    db.execute(
        "UPDATE cases SET due = $2 WHERE id = $1 AND due IS NULL",
        &[&id, &text],
    )
}
