//! The parts that the database splits a record into.

use std::collections::BTreeMap;

use covlens_model::{ContentHash, Hits, Origin, ProjectPath, Record, Skipped, Suite, Test};
use serde::{Deserialize, Serialize};

/// A record less its files and tests.
#[derive(Serialize, Deserialize)]
pub struct Head {
    origin: Origin,
    suites: Vec<Suite>,
    scopes: Vec<Vec<String>>,
    gaps: Vec<String>,
    unobserved: Vec<Skipped>,
    outside: Hits,
    reached: Hits,
    counts: Option<BTreeMap<u32, u64>>,
}

/// A file, with its source and outline named by hash, since most records share them.
#[derive(Serialize, Deserialize)]
pub struct FileEntry {
    pub path: ProjectPath,
    pub source: Option<ContentHash>,
    pub outline: ContentHash,
}

impl Head {
    pub fn of(record: &Record) -> Self {
        Self {
            origin: record.origin.clone(),
            suites: record.suites.clone(),
            scopes: record.scopes.clone(),
            gaps: record.gaps.clone(),
            unobserved: record.unobserved.clone(),
            outside: record.outside.clone(),
            reached: record.reached.clone(),
            counts: record.counts.clone(),
        }
    }

    pub fn into_record(self, tests: Vec<Test>) -> Record {
        Record {
            origin: self.origin,
            suites: self.suites,
            scopes: self.scopes,
            gaps: self.gaps,
            unobserved: self.unobserved,
            files: Vec::new(),
            tests,
            outside: self.outside,
            reached: self.reached,
            counts: self.counts,
        }
    }
}

impl FileEntry {
    pub fn blobs(&self) -> impl Iterator<Item = ContentHash> {
        self.source.into_iter().chain([self.outline])
    }
}

/// A test's hits are stored apart, so that a report need not read them.
pub fn without_hits(test: &Test) -> Test {
    Test {
        suite: test.suite.clone(),
        id: test.id.clone(),
        message: test.message.clone(),
        frames: test.frames.clone(),
        hits: Hits::new(),
        ..*test
    }
}
