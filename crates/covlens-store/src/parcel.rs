//! A build with some of its texts, or a call graph, as it travels to and from the team server, and
//! is kept there.

use anyhow::{Context, Result, ensure};
use covlens_model::graph::Graph;
use covlens_model::{Build, BuildChange, ContentHash, Record};

use crate::envelope::{self, Envelope};
use crate::{Sources, archive};

const ENVELOPE: Envelope = Envelope {
    magic: b"covlens build\n",
    content: "a build as `covlens push` sends it",
};

const OF_GRAPH: Envelope = Envelope {
    magic: b"covlens graph\n",
    content: "a call graph as `covlens push` sends it",
};

pub const MAX_UNPACKED_MEBIBYTES: u64 = 8192;
const MAX_SLOTS: u32 = 1 << 25;

pub fn pack<'a>(build: &Build, texts: impl IntoIterator<Item = &'a Vec<u8>>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    ENVELOPE.write(&mut bytes, build, texts)?;
    Ok(bytes)
}

/// For one that may come from anywhere.
pub fn unpack(bytes: &[u8], max_mebibytes: u64) -> Result<(Build, Sources)> {
    let (mut build, texts): (Build, _) = ENVELOPE.read(bytes, max_mebibytes)?;
    archive::check(&build.record, MAX_SLOTS).context(envelope::CONTRADICTORY)?;
    if let Ok(change) = &build.change {
        check(change, &build.record).context(envelope::CONTRADICTORY)?;
    }
    build.record.gather_reached();
    Ok((build, texts))
}

/// For one that `unpack` has checked before.
pub fn unpack_stored(bytes: &[u8]) -> Result<Build> {
    Ok(ENVELOPE.read(bytes, MAX_UNPACKED_MEBIBYTES)?.0)
}

pub fn pack_graph(graph: &Graph) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    OF_GRAPH.write(&mut bytes, graph, [])?;
    Ok(bytes)
}

pub fn unpack_graph(bytes: &[u8], max_mebibytes: u64) -> Result<Graph> {
    let graph: Graph = OF_GRAPH.read(bytes, max_mebibytes)?.0;
    ensure!(graph.is_consistent(), envelope::CONTRADICTORY);
    Ok(graph)
}

/// It is the same for an upload and its repetition, whichever texts come with them.
pub fn fingerprint(build: &Build) -> Result<ContentHash> {
    Ok(ContentHash::of(&postcard::to_stdvec(build)?))
}

fn check(change: &BuildChange, record: &Record) -> Result<()> {
    let is_ascending = |lines: &Vec<u32>| lines.is_sorted_by(|a, b| a < b);
    let mut of_features = change.features.values().flat_map(|it| it.lines.values());
    let mut of_files = (change.files.iter()).flat_map(|it| [&it.lines, &it.lost_lines]);
    ensure!(
        change.files.is_sorted_by(|a, b| a.path < b.path)
            && of_files.all(is_ascending)
            && of_features.all(is_ascending),
        "its change is out of order"
    );
    for file in &change.files {
        let source = record.file(&file.path).and_then(|it| it.source);
        ensure!(
            source.is_some() || (file.lines.is_empty() && file.lost_lines.is_empty()),
            "it lacks the changed file {}",
            file.path
        );
    }
    Ok(())
}
