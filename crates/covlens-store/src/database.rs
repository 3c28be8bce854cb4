//! Records in SQLite. Each is written in one transaction, so a killed run changes nothing.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use covlens_model::{ContentHash, Hits, PackedOutline, Record, Test};
use rayon::prelude::*;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use zstd::bulk::{Compressor, Decompressor};

use crate::layout::{FileEntry, Files, Head, without_hits};
use crate::{COMPRESSION_LEVEL, FORMAT_VERSION, Sources};

/// Pruning keeps this many of the newest records...
const RECENT_RECORDS: u32 = 10;
/// ...and the newest one of this many combinations of branch and label.
const RECENT_LINES_OF_WORK: u32 = 20;

/// So many records are kept besides, for having served as the base of a change.
const RECENT_BASES: u32 = 5;

const WAIT_FOR_OTHER_WRITER: Duration = Duration::from_secs(120);

pub struct Store {
    connection: Connection,
    path: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TestHits {
    Load,
    /// Leaves each test's hits empty. The record's `reached` still has them all.
    Leave,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct RecordId(i64);

/// What a record is of, which is quicker to read than the record.
pub struct Listing {
    pub commit: Option<String>,
    pub files: Files,
}

impl Store {
    /// Creates the database if there is none.
    pub fn open(path: &Path) -> Result<Self> {
        let (connection, version) = connect(path).with_context(|| damaged(path))?;
        if version != FORMAT_VERSION {
            bail!(
                "{} has format version {version}, and this covlens reads version \
                 {FORMAT_VERSION}: upgrade covlens",
                path.display()
            );
        }
        let path = path.to_owned();
        Ok(Self { connection, path })
    }

    pub fn current(&self, hits: TestHits) -> Result<Option<Record>> {
        Ok(self.pointed_at("current", hits)?.map(|(_, record)| record))
    }

    /// The newest record that has verdicts on mutants. It is never pruned.
    pub fn last_mutated(&self) -> Result<Option<(RecordId, Record)>> {
        self.pointed_at("mutated", TestHits::Load)
    }

    /// The newest record with this label, without each test's hits.
    pub fn labelled(&self, label: &str) -> Result<Option<Record>> {
        self.read(|snapshot| {
            let query = "SELECT max(id) FROM records WHERE label = ?";
            match snapshot.query_row(query, [label], |row| row.get(0))? {
                Some(id) => read_record(snapshot, id, TestHits::Leave, &Record::default()),
                None => Ok(None),
            }
        })
    }

    fn pointed_at(&self, name: &str, hits: TestHits) -> Result<Option<(RecordId, Record)>> {
        self.read(|snapshot| {
            let query = "SELECT record FROM pointers WHERE name = ?";
            let Some(id) = snapshot
                .query_row(query, [name], |row| row.get(0))
                .optional()?
            else {
                return Ok(None);
            };
            let record = read_record(snapshot, id, hits, &Record::default())?;
            Ok(record.map(|record| (RecordId(id), record)))
        })
    }

    /// Newest first, which is the current one.
    pub fn ids(&self) -> Result<Vec<RecordId>> {
        self.read(|snapshot| {
            let mut query = snapshot.prepare("SELECT id FROM records ORDER BY id DESC")?;
            let ids = query.query_map([], |row| row.get(0).map(RecordId))?;
            Ok(ids.collect::<rusqlite::Result<_>>()?)
        })
    }

    /// `None` if the record was pruned meanwhile.
    pub fn listing(&self, id: RecordId) -> Result<Option<Listing>> {
        self.read(|snapshot| {
            let mut query =
                snapshot.prepare("SELECT git_commit, files FROM records WHERE id = ?")?;
            let mut rows = query.query([id.0])?;
            let Some(row) = rows.next()? else {
                return Ok(None);
            };
            Ok(Some(Listing {
                commit: row.get(0)?,
                files: postcard::from_bytes(row.get_ref(1)?.as_blob()?)?,
            }))
        })
    }

    /// Without their hits. None if the record was pruned meanwhile.
    pub fn tests(&self, id: RecordId) -> Result<Vec<Test>> {
        self.read(|snapshot| {
            let mut query = snapshot.prepare("SELECT tests FROM records WHERE id = ?")?;
            match query.query([id.0])?.next()? {
                Some(row) => Ok(postcard::from_bytes(row.get_ref(0)?.as_blob()?)?),
                None => Ok(Vec::new()),
            }
        })
    }

    /// Without each test's hits. Outlines that `similar` has too are shared, and not read again.
    pub fn record_like(&self, id: RecordId, similar: &Record) -> Result<Option<Record>> {
        self.read(|snapshot| read_record(snapshot, id.0, TestHits::Leave, similar))
    }

    /// Saves a record from pruning, until several other commits have served as a base.
    pub fn keep_as_base(&mut self, id: RecordId, commit: &str) -> Result<()> {
        let name = format!("base {commit}");
        let query = "SELECT 1 FROM pointers WHERE name = ? AND record = ?";
        if self
            .connection
            .prepare(query)?
            .exists(params![name, id.0])?
        {
            return Ok(());
        }
        let behaviour = TransactionBehavior::Immediate;
        let transaction = self.connection.transaction_with_behavior(behaviour)?;
        let point = "INSERT OR REPLACE INTO pointers VALUES (?, ?)";
        transaction.execute(point, params![name, id.0])?;
        let forget_old = "DELETE FROM pointers WHERE rowid IN (
            SELECT rowid FROM pointers WHERE name LIKE 'base %' ORDER BY rowid DESC LIMIT -1 OFFSET ?)";
        transaction.execute(forget_old, [RECENT_BASES])?;
        Ok(transaction.commit()?)
    }

    fn read<T>(&self, read: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let in_snapshot = || read(&*self.connection.unchecked_transaction()?);
        in_snapshot().with_context(|| damaged(&self.path))
    }

    pub fn source(&self, hash: ContentHash) -> Result<Vec<u8>> {
        let read = || {
            decompress(
                &mut Decompressor::default(),
                &read_blob(&self.connection, hash)?,
            )
        };
        read().with_context(|| damaged(&self.path))
    }

    /// Makes `record` the current one. `sources` must hold each text that is not yet stored.
    pub fn add(&mut self, record: &Record, sources: &Sources) -> Result<RecordId> {
        let mut write = || {
            let behaviour = TransactionBehavior::Immediate;
            let transaction = self.connection.transaction_with_behavior(behaviour)?;
            let files = write_files(&transaction, record, sources)?;
            let id = write_record(&transaction, record, &files)?;
            prune(&transaction)?;
            transaction.commit()?;
            anyhow::Ok(id)
        };
        write().with_context(|| format!("cannot save the record in {}", self.path.display()))
    }
}

fn damaged(path: &Path) -> String {
    let path = path.display();
    format!("cannot read {path} (if it is damaged, delete it and record again)")
}

fn connect(path: &Path) -> Result<(Connection, u32)> {
    let version_of = |connection: &Connection| {
        connection.pragma_query_value(None, "user_version", |it| it.get(0))
    };
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(WAIT_FOR_OTHER_WRITER)?;
    connection.pragma_update(None, "foreign_keys", true)?;
    if version_of(&connection)? == 0 {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another process may have created it while this one waited.
        if version_of(&transaction)? == 0 {
            transaction.execute_batch(include_str!("schema.sql"))?;
            transaction.pragma_update(None, "user_version", FORMAT_VERSION)?;
        }
        transaction.commit()?;
    }
    let version = version_of(&connection)?;
    Ok((connection, version))
}

fn read_blob(connection: &Connection, hash: ContentHash) -> rusqlite::Result<Vec<u8>> {
    let mut query = connection.prepare_cached("SELECT content FROM blobs WHERE hash = ?")?;
    query.query_row([hash.0], |row| row.get(0))
}

fn decompress(decompressor: &mut Decompressor, blob: &[u8]) -> Result<Vec<u8>> {
    let size = zstd::zstd_safe::get_frame_content_size(blob).ok().flatten();
    let size = size.and_then(|size| u32::try_from(size).ok());
    Ok(decompressor.decompress(blob, size.context("a blob is damaged")? as usize)?)
}

fn read_record(
    connection: &Connection,
    id: i64,
    hits: TestHits,
    similar: &Record,
) -> Result<Option<Record>> {
    let mut query = connection.prepare("SELECT head, files, tests FROM records WHERE id = ?")?;
    let mut rows = query.query([id])?;
    let Some(row) = rows.next()? else {
        return Ok(None);
    };
    let blob = |column: &str| anyhow::Ok(row.get_ref(column)?.as_blob()?);

    let Files {
        sources: files,
        inputs,
    } = postcard::from_bytes(blob("files")?)?;
    let (mut tests, mut outlines) = (Ok(Vec::new()), Ok(Outlines::new()));
    let (test_bytes, compressed) = (blob("tests")?, read_outlines(connection, &files, similar)?);
    // A connection serves one thread, so others unpack what it has read while it reads on.
    let test_hits = rayon::in_place_scope(|scope| {
        scope.spawn(|_| tests = postcard::from_bytes::<Vec<Test>>(test_bytes));
        scope.spawn(|_| outlines = unpack_outlines(compressed, similar));
        (hits == TestHits::Load).then(|| read_hits(connection, id))
    });
    let (mut tests, outlines) = (tests?, outlines?);
    if let Some(test_hits) = test_hits.transpose()? {
        ensure!(test_hits.len() == tests.len(), "a test's hits are missing");
        for (test, hits) in tests.iter_mut().zip(test_hits) {
            test.hits = hits;
        }
    }

    let mut record = postcard::from_bytes::<Head>(blob("head")?)?.into_record(tests);
    record.inputs = inputs;
    for file in files {
        record.push_file(file.path, file.source, Arc::clone(&outlines[&file.outline]));
    }
    Ok(Some(record))
}

fn read_hits(connection: &Connection, id: i64) -> Result<Vec<Hits>> {
    let query = "SELECT hits FROM test_hits WHERE record = ? ORDER BY position";
    let mut query = connection.prepare(query)?;
    let hits = query.query_and_then([id], |row| {
        Ok(Hits::deserialize_from(row.get_ref(0)?.as_blob()?)?)
    })?;
    hits.collect()
}

type Outlines = HashMap<ContentHash, Arc<PackedOutline>>;

/// Those that `similar` lacks, still compressed.
fn read_outlines(
    connection: &Connection,
    files: &[FileEntry],
    similar: &Record,
) -> Result<Vec<(ContentHash, Vec<u8>)>> {
    let mut known: HashSet<_> = similar.files.iter().map(|file| file.outline.hash).collect();
    let missing = files.iter().filter(|it| known.insert(it.outline));
    missing
        .map(|file| Ok((file.outline, read_blob(connection, file.outline)?)))
        .collect()
}

/// With those of `similar`.
fn unpack_outlines(compressed: Vec<(ContentHash, Vec<u8>)>, similar: &Record) -> Result<Outlines> {
    let mut outlines: Outlines = compressed
        .into_par_iter()
        .map_init(Decompressor::default, |decompressor, (hash, blob)| {
            let outline = PackedOutline::from_bytes(hash, decompress(decompressor, &blob)?);
            Ok((hash, Arc::new(outline.context("an outline is damaged")?)))
        })
        .collect::<Result<_>>()?;
    let shared = similar.files.iter().map(|file| &file.outline);
    outlines.extend(shared.map(|it| (it.hash, Arc::clone(it))));
    Ok(outlines)
}

/// Stores the sources and outlines that no earlier record has.
fn write_files(connection: &Connection, record: &Record, sources: &Sources) -> Result<Files> {
    let mut all_hashes = connection.prepare("SELECT hash FROM blobs")?;
    let stored = all_hashes.query_map([], |row| row.get(0).map(ContentHash))?;
    let stored: HashSet<ContentHash> = stored.collect::<rusqlite::Result<_>>()?;
    let mut missing: HashMap<ContentHash, &[u8]> = HashMap::new();
    let mut entries = Vec::new();
    for file in &record.files {
        if !stored.contains(&file.outline.hash) {
            missing.insert(file.outline.hash, file.outline.bytes());
        }
        entries.push(FileEntry {
            path: file.path.clone(),
            source: file.source,
            outline: file.outline.hash,
        });
    }
    for hash in record.texts().filter(|hash| !stored.contains(hash)) {
        missing.insert(hash, sources.get(&hash).context("a text is missing")?);
    }

    // Setting up a compressor costs as much as compressing a small file.
    let new_compressor = || Compressor::new(COMPRESSION_LEVEL).expect("the level is valid");
    let packed: Vec<(ContentHash, Vec<u8>)> = (missing.into_par_iter())
        .map_init(new_compressor, |compressor, (hash, content)| {
            Ok((hash, compressor.compress(content)?))
        })
        .collect::<Result<_>>()?;
    let mut insert = connection.prepare("INSERT INTO blobs VALUES (?, ?)")?;
    for (hash, content) in packed {
        insert.execute(params![hash.0, content])?;
    }
    Ok(Files {
        sources: entries,
        inputs: record.inputs.clone(),
    })
}

fn write_record(connection: &Connection, record: &Record, files: &Files) -> Result<RecordId> {
    let tests: Vec<Test> = record.tests.iter().map(without_hits).collect();
    connection.execute(
        "INSERT INTO records (git_commit, branch, label, files, head, tests) VALUES (?, ?, ?, ?, ?, ?)",
        params![
            record.origin.commit,
            record.origin.branch,
            record.origin.label,
            postcard::to_stdvec(files)?,
            postcard::to_stdvec(&Head::of(record))?,
            postcard::to_stdvec(&tests)?,
        ],
    )?;
    let id = connection.last_insert_rowid();

    let mut insert = connection.prepare("INSERT INTO test_hits VALUES (?, ?, ?)")?;
    let mut hits = Vec::new();
    for (position, test) in (0_i64..).zip(&record.tests) {
        hits.clear();
        test.hits.serialize_into(&mut hits)?;
        insert.execute(params![id, position, hits])?;
    }
    let mut point = connection.prepare("INSERT OR REPLACE INTO pointers VALUES (?, ?)")?;
    point.execute(params!["current", id])?;
    if record.mutation.is_some() {
        point.execute(params!["mutated", id])?;
    }
    // What has changed since then helps to find a fault, however many runs have failed meanwhile.
    if !tests.is_empty() && !tests.iter().any(Test::is_due) && record.is_complete() {
        point.execute(params!["passing", id])?;
    }
    Ok(RecordId(id))
}

/// The first record at the newest one's commit stays too: it is the likeliest to be of that commit.
fn prune(connection: &Connection) -> Result<()> {
    let delete_old = "DELETE FROM records
        WHERE id NOT IN (SELECT record FROM pointers)
          AND id NOT IN (SELECT id FROM records ORDER BY id DESC LIMIT ?1)
          AND id NOT IN (SELECT max(id) FROM records GROUP BY branch, label ORDER BY 1 DESC LIMIT ?2)
          AND id NOT IN (SELECT min(id) FROM records
                         WHERE git_commit = (SELECT git_commit FROM records ORDER BY id DESC LIMIT 1)
                         GROUP BY git_commit)
        RETURNING files";
    let mut orphans = HashSet::new();
    let mut deleted = connection.prepare(delete_old)?;
    let mut rows = deleted.query([RECENT_RECORDS, RECENT_LINES_OF_WORK])?;
    while let Some(row) = rows.next()? {
        orphans.extend(blobs_named_in(row)?);
    }

    let mut kept = connection.prepare("SELECT files FROM records ORDER BY id")?;
    let mut rows = kept.query([])?;
    while !orphans.is_empty()
        && let Some(row) = rows.next()?
    {
        for hash in blobs_named_in(row)? {
            orphans.remove(&hash);
        }
    }
    for hash in orphans {
        connection.execute("DELETE FROM blobs WHERE hash = ?", [hash.0])?;
    }
    Ok(())
}

fn blobs_named_in(row: &rusqlite::Row) -> Result<Vec<ContentHash>> {
    let files: Files = postcard::from_bytes(row.get_ref(0)?.as_blob()?)?;
    Ok(files.blobs().collect())
}
