//! One record with its sources, as one file. It may come from anywhere, so reading checks it all.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use covlens_model::{ContentHash, Counts, Hits, Mutant, Record, Shards, Test};

use crate::envelope::{self, Envelope};
use crate::{Sources, replace_file_by};

const ENVELOPE: Envelope = Envelope {
    magic: b"covlens record\n",
    content: "a record written by `covlens export`",
};

const MAX_UNPACKED_MEBIBYTES: u64 = 2048;
pub const MAX_SLOTS: u32 = 1 << 28;

/// Replaces `path` only once the whole file is written.
pub fn write(path: &Path, record: &Record, sources: &Sources) -> Result<()> {
    let hashes: BTreeSet<ContentHash> = record.texts().collect();
    let texts = hashes.iter().filter_map(|hash| sources.get(hash));
    replace_file_by(path, |file| ENVELOPE.write(file, record, texts))
}

pub fn is_archive(start: &[u8]) -> bool {
    start.starts_with(ENVELOPE.magic)
}

pub fn read(file: impl Read) -> Result<(Record, Sources)> {
    let (mut record, sources): (Record, _) = ENVELOPE.read(file, MAX_UNPACKED_MEBIBYTES)?;
    check(&record, MAX_SLOTS).context(envelope::CONTRADICTORY)?;
    let has_texts = record.texts().all(|hash| sources.contains_key(&hash));
    ensure!(
        has_texts,
        "{}: the text of a file is missing",
        envelope::CONTRADICTORY
    );
    record.gather_reached();
    Ok((record, sources))
}

pub(crate) fn check(record: &Record, max_slots: u32) -> Result<()> {
    let is_sorted = record.files.is_sorted_by(|a, b| a.path < b.path);
    ensure!(is_sorted, "its files are out of order");
    let mut slot_count: u32 = 0;
    for file in &record.files {
        let path = &file.path;
        // No outline can be drawn from a damaged sketch, and that of a sound one needs no check.
        let is_consistent = match file.outline.sketch() {
            Some(sketch) => sketch.is_consistent(),
            None => file.outline.is_consistent(),
        };
        let is_whole = is_consistent && file.first_slot == slot_count;
        ensure!(is_whole, "the outline of {path} is damaged");
        slot_count = slot_count.saturating_add(file.outline.probe_count);
        ensure!(
            slot_count <= max_slots,
            "it has more than {max_slots} probes"
        );
    }

    let inputs = record.inputs.as_deref().unwrap_or_default();
    let is_sorted = inputs.is_sorted_by(|a, b| a.path < b.path);
    ensure!(is_sorted, "its files are out of order");
    let has_group = |test: &Test| (test.group as usize) < record.groups.len();
    ensure!(record.tests.iter().all(has_group), "a group is missing");

    if let Some(mutation) = &record.mutation {
        let has_file = |mutant: &Mutant| record.file(&mutant.path).is_some();
        ensure!(
            mutation.mutants.iter().all(has_file),
            "a mutant has no file"
        );
        let shard_count = mutation.shards.as_ref().map_or(0, |it| it.count);
        ensure!(shard_count <= Shards::MAX_COUNT, "it has too many shards");
    }

    let shared_hits = record.groups.iter().map(|group| &group.hits);
    let all_hits = record.tests.iter().map(|it| &it.hits).chain(shared_hits);
    let all_hits = all_hits.chain(
        record
            .platforms
            .iter()
            .flat_map(|it| [&it.known, &it.reached]),
    );
    let last_counted = record.counts.iter().filter_map(Counts::last_slot);
    let mut highest = all_hits.filter_map(Hits::max).chain(last_counted);
    ensure!(
        highest.all(|slot| slot < slot_count),
        "it has hits of probes that it lacks"
    );
    Ok(())
}
