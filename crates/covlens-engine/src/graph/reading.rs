//! Reads each file's facts, through a cache of one file that an edit only adds to.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use covlens_graph::{Dialect, ProtoFile, Unit};
use covlens_lang::Language;
use covlens_model::facts::Facts;
use covlens_model::{ContentHash, ProjectPath, Skipped};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::parsing::parsing;
use crate::sources::says_it_is_generated;
use crate::{Progress, Project};

const CACHE: &str = "graph.cache";

/// Generated stubs are known by their names, and their code would only stand in the way.
const STUB_ENDINGS: [&str; 8] = [
    ".pb.go",
    ".pb.gw.go",
    "_pb2.py",
    "_pb2_grpc.py",
    "_pb.js",
    "_pb.cjs",
    "_pb.ts",
    "_pb.mjs",
];

#[derive(Default)]
pub struct Read {
    pub units: Vec<Unit>,
    pub protos: Vec<ProtoFile>,
    pub skipped: Vec<Skipped>,
}

/// An error has a line and a reason.
type Outcome = Result<Facts, (u32, String)>;

#[derive(Serialize, Deserialize)]
struct Row<'a> {
    key: ContentHash,
    checksum: u32,
    #[serde(with = "serde_bytes")]
    outcome: &'a [u8],
}

struct Entry {
    unit: Result<Unit, Skipped>,
    /// Its key in the cache, with its row if that lacks it.
    cached: Option<(ContentHash, Option<Vec<u8>>)>,
}

pub fn read(project: &Project, paths: &[ProjectPath], progress: &dyn Progress) -> Result<Read> {
    // A project that cannot be written to has a graph all the same.
    let cache_path = project.data_path(CACHE).ok();
    let stored = cache_path
        .as_ref()
        .and_then(|it| fs::read(it).ok())
        .unwrap_or_default();
    let (rows, is_whole) = rows_in(&stored);
    progress.begin("Reading calls", paths.len());
    let entries: Vec<Entry> = parsing(|| {
        let entries = paths.par_iter().inspect(|_| progress.step());
        entries
            .filter_map(|it| entry(&project.root, it, &rows))
            .collect()
    })?;
    progress.end();
    if let Some(path) = cache_path {
        update(&path, (&rows, is_whole), &entries).ok();
    }

    let mut read = Read::default();
    for entry in entries {
        match entry.unit {
            Ok(unit) => read.units.push(unit),
            Err(skipped) => read.skipped.push(skipped),
        }
    }
    for path in paths.iter().filter(|it| it.extension() == "proto") {
        match fs::read(path.under(&project.root)) {
            Ok(bytes) => read.protos.push(ProtoFile::read(path.clone(), &bytes)),
            Err(error) => read.skipped.push(skipped(path, (1, error.to_string()))),
        }
    }
    Ok(read)
}

fn skipped(path: &ProjectPath, (line, reason): (u32, String)) -> Skipped {
    let path = path.clone();
    Skipped { path, line, reason }
}

/// Also says whether all of it could be read.
fn rows_in(mut bytes: &[u8]) -> (HashMap<ContentHash, Row<'_>>, bool) {
    let mut rows = HashMap::new();
    while let Ok((row, rest)) = postcard::take_from_bytes::<Row>(bytes) {
        rows.insert(row.key, row);
        bytes = rest;
    }
    (rows, bytes.is_empty())
}

/// `None` for a file that is no part of the graph. Also says whether it is a test or generated.
fn kind_of(root: &Path, path: &ProjectPath) -> Option<(&'static dyn Language, Dialect, bool)> {
    let language = covlens_lang::by_file_name(path.file_name())?;
    let dialect = Dialect::named(language.name())?;
    let is_no_source = language.is_test_or_generated(root, path);
    let is_stub = STUB_ENDINGS.iter().any(|it| path.as_str().ends_with(it));
    let is_left_out = is_stub || (is_no_source && language.is_built(root, path));
    (!is_left_out).then_some((language, dialect, is_no_source))
}

/// For a text that is not the work tree's.
pub fn unit_of(root: &Path, path: &ProjectPath, text: &[u8]) -> Option<Unit> {
    let (language, dialect, is_no_source) = kind_of(root, path)?;
    Some(Unit {
        path: path.clone(),
        source: ContentHash::of(text),
        dialect,
        is_test: is_no_source && !says_it_is_generated(text),
        facts: covlens_lang::facts(language, path.extension(), text)?
            .ok()?
            .into(),
    })
}

fn entry(root: &Path, path: &ProjectPath, rows: &HashMap<ContentHash, Row>) -> Option<Entry> {
    let (language, dialect, is_no_source) = kind_of(root, path)?;
    let text = match fs::read(path.under(root)) {
        Ok(text) => text,
        Err(error) => {
            let unit = Err(skipped(path, (1, error.to_string())));
            return Some(Entry { unit, cached: None });
        }
    };
    let source = ContentHash::of(&text);
    let key = ContentHash::of_parts([
        covlens_lang::VERSION.as_bytes(),
        path.extension().as_bytes(),
        &source.0,
    ]);
    let sound = rows
        .get(&key)
        .filter(|it| crc32fast::hash(it.outcome) == it.checksum);
    let (outcome, new_row) = match sound.and_then(|it| postcard::from_bytes(it.outcome).ok()) {
        Some(outcome) => (outcome, None),
        None => parse(language, path, &text, key)?,
    };
    let is_test = is_no_source && !says_it_is_generated(&text);
    let unit = outcome.map(|facts| Unit {
        path: path.clone(),
        source,
        dialect,
        is_test,
        facts: facts.into(),
    });
    Some(Entry {
        unit: unit.map_err(|it| skipped(path, it)),
        cached: Some((key, new_row)),
    })
}

fn parse(
    language: &dyn Language,
    path: &ProjectPath,
    text: &[u8],
    key: ContentHash,
) -> Option<(Outcome, Option<Vec<u8>>)> {
    let outcome =
        covlens_lang::facts(language, path.extension(), text)?.map_err(|it| (it.line, it.reason));
    let bytes = postcard::to_stdvec(&outcome).expect("plain data can be encoded");
    let row = Row {
        key,
        checksum: crc32fast::hash(&bytes),
        outcome: &bytes,
    };
    Some((outcome, postcard::to_stdvec(&row).ok()))
}

/// It is written anew once it is damaged, or half of it is no longer needed. Each row has a
/// checksum, so two commands that write at once only cost a later one time.
fn update(
    path: &Path,
    (rows, is_whole): (&HashMap<ContentHash, Row>, bool),
    entries: &[Entry],
) -> Result<()> {
    let cached = entries.iter().filter_map(|it| it.cached.as_ref());
    let mut bytes = Vec::from_iter(cached.clone().filter_map(|it| it.1.as_deref())).concat();
    if is_whole && rows.len() <= 2 * entries.len() {
        return Ok(File::options()
            .create(true)
            .append(true)
            .open(path)?
            .write_all(&bytes)?);
    }
    for (key, _) in cached.filter(|it| it.1.is_none()) {
        bytes = postcard::to_extend(&rows[key], bytes)?;
    }
    Ok(fs::write(path, bytes)?)
}
