//! The snapshots in `coverage_history`: our own, and App::Test::Generator's.

mod devel_cover;
mod names;
mod own;

use std::collections::BTreeMap;
use std::io::Read;

use anyhow::{Context, Result};
use covlens_model::{Ratio, Totals};

pub use names::snapshot_name;
pub use own::write_snapshot;

use crate::syntax::Input;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    /// As `2026-03-09`, or as `2026-03-09T14:05:00Z` if the time is known.
    pub date: Option<String>,
    /// In lower case, and perhaps abbreviated.
    pub commit: Option<String>,
    /// How many commits lead up to it, which orders those of one second.
    pub ancestors: Option<u64>,
    pub totals: Totals,
    pub mutation: Option<Ratio>,
    /// Whether the mutation score is of only some of the mutants.
    pub is_mutation_partial: bool,
    /// Each file's lines, or its statements if it has no lines.
    pub files: BTreeMap<String, Ratio>,
    /// Whether covlens wrote it.
    pub is_own: bool,
}

pub fn read_snapshot(file_name: &str, source: impl Read) -> Result<Snapshot> {
    let text = Input::decoding(source)?.whole()?;
    let read = || own::read(&text)?.map_or_else(|| devel_cover::read(&text), Ok);
    let snapshot = read().context("it is not a valid coverage_history snapshot")?;
    let (date, commit) = names::read(file_name);
    Ok(Snapshot {
        date: snapshot.date.or(date),
        commit: snapshot.commit.or(commit),
        ..snapshot
    })
}
