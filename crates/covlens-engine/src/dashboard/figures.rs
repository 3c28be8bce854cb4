//! The current record as a point of the trend.

use anyhow::Result;
use covlens_analysis::{FileCoverage, mutation_scores};
use covlens_formats::Snapshot;
use covlens_model::{Mutation, Ratio, Record, Totals};
use jiff::Timestamp;
use rayon::prelude::*;

use crate::checkout::has_uncommitted_code;
use crate::{Project, history};

pub fn of(record: &Record, mutation: Option<&Mutation>) -> Snapshot {
    let score: Ratio = mutation_scores(record, mutation).into_values().sum();
    let mut snapshot = Snapshot {
        mutation: Some(score).filter(|it| it.total > 0),
        is_mutation_partial: mutation.is_some_and(|it| !it.is_whole()),
        ..Snapshot::default()
    };
    let of_files = record
        .files
        .par_iter()
        .map(|it| FileCoverage::of(record, it).totals());
    for (file, totals) in record.files.iter().zip(of_files.collect::<Vec<Totals>>()) {
        snapshot.totals += totals;
        if totals.gated().total > 0 {
            snapshot.files.insert(file.path.to_string(), totals.gated());
        }
    }
    snapshot
}

/// A fresh record stands for what is checked out, also if it was made before that was committed.
pub fn stamp(project: &Project, record: &Record, is_stale: bool, snapshot: &mut Snapshot) {
    snapshot.commit = match is_stale {
        true => record.origin.commit.clone(),
        false => covlens_git::head(&project.root).map(|it| it.commit),
    };
}

/// It is dated by its commit, so that each commit has one file. Returns that file's path.
pub fn archive(project: &Project, record: &Record, current: &Snapshot) -> Result<String> {
    let (root, commit) = (&project.root, current.commit.as_deref());
    let committed = commit.and_then(|it| covlens_git::commit_time(root, it));
    let time = Timestamp::from_second(committed.unwrap_or(record.origin.unix_time).try_into()?)?;
    let snapshot = Snapshot {
        date: Some(time.to_string()),
        ancestors: commit.and_then(|it| covlens_git::ancestor_count(root, it)),
        ..current.clone()
    };
    if commit.is_some() && has_uncommitted_code(project, record)? {
        project.warn("the snapshot includes changes that are not committed".to_owned());
    }
    history::archive(project, &snapshot)
}

/// Whether the snapshot is of this very run, and so no earlier point.
pub fn is_same_point(snapshot: &Snapshot, current: &Snapshot) -> bool {
    snapshot.is_own
        && snapshot.commit == current.commit
        && (snapshot.totals, snapshot.mutation) == (current.totals, current.mutation)
        && snapshot.files == current.files
}
