//! Stores reported hits. Adding one twice changes nothing, so an agent repeats what it is unsure of.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow};
use covlens_model::{Hits, Slice};

use super::deployments::{Reporter, slots_in};
use super::{cases, lanes};
use crate::database::Connection;
use crate::now;

const SECONDS_BETWEEN_NOTES_OF_LIFE: i64 = 10;

/// Reports that come while one is being written share the next transaction, and its wait for the disk.
#[derive(Default)]
pub struct Intake {
    waiting: Mutex<Vec<Waiting>>,
    turn: Mutex<()>,
}

struct Waiting {
    lane: i64,
    deployment: i64,
    hits_by_case: BTreeMap<i64, Hits>,
    outcome: Sender<Result<(), String>>,
}

impl Intake {
    /// They are on disk when this returns.
    pub fn take(&self, db: &mut Connection, reporter: &Reporter, slices: Vec<Slice>) -> Result<()> {
        let mut hits_by_case = BTreeMap::new();
        for (case, hits) in attribute(db, reporter.lane, slices)? {
            if !hits.is_subset(&stored(db, reporter.deployment, case)?) {
                hits_by_case.insert(case, hits);
            }
        }
        let is_known_to_live = reporter.heard_at > Some(now() - SECONDS_BETWEEN_NOTES_OF_LIFE);
        if hits_by_case.is_empty() && is_known_to_live {
            return Ok(());
        }

        let (outcome, own_outcome) = mpsc::channel();
        let waiting = || self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        waiting().push(Waiting {
            lane: reporter.lane,
            deployment: reporter.deployment,
            hits_by_case,
            outcome,
        });
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = own_outcome.try_recv().or_else(|_| {
            let batch = std::mem::take(&mut *waiting());
            let written = db.transaction(|db| write(db, &batch));
            for report in batch {
                let outcome = written.as_ref().map_err(|it| format!("{it:#}"));
                report.outcome.send(outcome.copied()).ok();
            }
            own_outcome.try_recv()
        });
        outcome
            .context("the hits were not written")?
            .map_err(|it| anyhow!(it))
    }
}

/// A slice counts for every case that ran at any time within it.
fn attribute(db: &mut Connection, lane: i64, slices: Vec<Slice>) -> Result<BTreeMap<i64, Hits>> {
    let (from, to) = (
        slices.iter().map(|it| it.from).min(),
        slices.iter().map(|it| it.to).max(),
    );
    let runs = from
        .zip(to)
        .map(|(from, to)| cases::runs_between(db, lane, from, to));
    let runs = runs.transpose()?.unwrap_or_default();
    let mut hits_by_case: BTreeMap<i64, Hits> = BTreeMap::new();
    for slice in slices {
        let during = runs
            .iter()
            .filter(|it| it.began <= slice.to && slice.from <= it.ended);
        let mut cases = Vec::from_iter(during.map(|it| it.case));
        cases.extend(cases.is_empty().then_some(cases::NONE));
        for case in cases {
            *hits_by_case.entry(case).or_default() |= &slice.hits;
        }
    }
    Ok(hits_by_case)
}

fn stored(db: &mut Connection, deployment: i64, case: i64) -> Result<Hits> {
    let sql = "SELECT slots FROM live_hits WHERE deployment = $1 AND test_case = $2";
    let hits = db.first(sql, &[&deployment, &case], |row| slots_in(&row))?;
    Ok(hits.unwrap_or_default())
}

fn write(db: &mut Connection, batch: &[Waiting]) -> Result<()> {
    // In ascending order, so that no two replicas wait for each other.
    for lane in BTreeSet::from_iter(batch.iter().map(|it| it.lane)) {
        lanes::lock(db, lane)?;
    }
    let mut by_deployment: BTreeMap<i64, BTreeMap<i64, Hits>> = BTreeMap::new();
    for report in batch {
        let by_case = by_deployment.entry(report.deployment).or_default();
        for (&case, hits) in &report.hits_by_case {
            *by_case.entry(case).or_default() |= hits;
        }
    }
    for (deployment, by_case) in by_deployment {
        let sql = "UPDATE deployments SET heard_at = $2 WHERE id = $1 RETURNING id";
        let is_still_there = db.id(sql, &[&deployment, &now()])?.is_some();
        for (case, hits) in by_case.into_iter().filter(|_| is_still_there) {
            let mut slots = Vec::new();
            (hits | stored(db, deployment, case)?).serialize_into(&mut slots)?;
            db.execute(
                "INSERT INTO live_hits VALUES ($1, $2, FALSE, $3) ON CONFLICT (deployment, test_case)
                 DO UPDATE SET is_inherited = FALSE, slots = excluded.slots",
                &[&deployment, &case, &slots],
            )?;
        }
    }
    Ok(())
}
