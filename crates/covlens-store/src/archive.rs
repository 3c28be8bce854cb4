//! One record with its sources, as one file. It may come from anywhere, so reading checks it all.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use covlens_model::{ContentHash, Counts, Hits, Mutant, Record, Shards, Test};

use crate::{COMPRESSION_LEVEL, FORMAT_VERSION, Sources};

const MAGIC: &[u8; 15] = b"covlens record\n";

const MAX_UNPACKED_BYTES: u64 = 2 << 30;
pub const MAX_SLOTS: u32 = 1 << 28;

/// Replaces `path` only once the whole file is written.
pub fn write(path: &Path, record: &Record, sources: &Sources) -> Result<()> {
    let hashes: BTreeSet<ContentHash> = record.texts().collect();
    let texts: Vec<&Vec<u8>> = hashes.iter().filter_map(|hash| sources.get(hash)).collect();

    let folder = path.parent().unwrap_or(Path::new("."));
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(MAGIC)?;
    draft.write_all(&FORMAT_VERSION.to_le_bytes())?;
    let mut packer = zstd::Encoder::new(&mut draft, COMPRESSION_LEVEL)?;
    packer.include_checksum(true)?;
    postcard::to_io(&(record, texts), BufWriter::new(&mut packer))?.flush()?;
    packer.finish()?;
    draft.persist(path)?;
    Ok(())
}

pub fn is_archive(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

pub fn read(mut file: impl Read) -> Result<(Record, Sources)> {
    let mut magic = [0; MAGIC.len()];
    if file.read_exact(&mut magic).is_err() || magic != *MAGIC {
        bail!("it is not a record written by `covlens export`");
    }
    let cut_short = "it is damaged or cut short";
    let mut version = [0; 4];
    file.read_exact(&mut version).context(cut_short)?;
    let version = u32::from_le_bytes(version);
    ensure!(
        version == FORMAT_VERSION,
        "it has format version {version}, and this covlens reads version {FORMAT_VERSION}: \
         upgrade covlens"
    );

    let mut bytes = Vec::new();
    let mut unpacker = zstd::Decoder::new(file)?.take(MAX_UNPACKED_BYTES);
    unpacker.read_to_end(&mut bytes).context(cut_short)?;
    ensure!(
        unpacker.limit() > 0,
        "it unpacks to more than {} GiB",
        MAX_UNPACKED_BYTES >> 30
    );
    let (mut record, texts): (Record, Vec<Vec<u8>>) =
        postcard::from_bytes(&bytes).context(cut_short)?;
    let sources = texts.into_iter().map(|text| (ContentHash::of(&text), text));
    let sources: Sources = sources.collect();
    check(&record, &sources).context("it contradicts itself")?;
    record.gather_reached();
    Ok((record, sources))
}

fn check(record: &Record, sources: &Sources) -> Result<()> {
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
            slot_count <= MAX_SLOTS,
            "it has more than {MAX_SLOTS} probes"
        );
    }

    let has_texts = record.texts().all(|hash| sources.contains_key(&hash));
    ensure!(has_texts, "the text of a file is missing");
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
