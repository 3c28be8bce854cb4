//! The parts that the database splits a record into.

use std::borrow::Cow;

use covlens_model::{
    ContentHash, Counts, Group, Hits, Input, Mutation, Origin, Platform, ProjectPath, Record,
    ReportedMutation, Skipped, Suite, Test,
};
use serde::{Deserialize, Serialize};

/// A record less its files and tests.
#[derive(Serialize, Deserialize)]
pub struct Head<'a> {
    origin: Origin,
    suites: Vec<Suite>,
    scopes: Vec<Vec<String>>,
    gaps: Vec<String>,
    owes_its_gaps: bool,
    unobserved: Vec<Skipped>,
    groups: Vec<Group>,
    outside: Hits,
    reached: Hits,
    counts: Cow<'a, Option<Counts>>,
    mutation: Option<Mutation>,
    reported_mutation: Vec<ReportedMutation>,
    platforms: Vec<Platform>,
}

#[derive(Serialize, Deserialize)]
pub struct Files {
    pub sources: Vec<FileEntry>,
    pub inputs: Option<Vec<Input>>,
}

/// A file, with its source and outline named by hash, since most records share them.
#[derive(Serialize, Deserialize)]
pub struct FileEntry {
    pub path: ProjectPath,
    pub source: Option<ContentHash>,
    pub outline: ContentHash,
}

impl<'a> Head<'a> {
    pub fn of(record: &'a Record) -> Self {
        Self {
            origin: record.origin.clone(),
            suites: record.suites.clone(),
            scopes: record.scopes.clone(),
            gaps: record.gaps.clone(),
            owes_its_gaps: record.owes_its_gaps,
            unobserved: record.unobserved.clone(),
            groups: record.groups.clone(),
            outside: record.outside.clone(),
            reached: record.reached.clone(),
            counts: Cow::Borrowed(&record.counts),
            mutation: record.mutation.clone(),
            reported_mutation: record.reported_mutation.clone(),
            platforms: record.platforms.clone(),
        }
    }

    pub fn into_record(self, tests: Vec<Test>) -> Record {
        Record {
            origin: self.origin,
            suites: self.suites,
            scopes: self.scopes,
            gaps: self.gaps,
            owes_its_gaps: self.owes_its_gaps,
            unobserved: self.unobserved,
            files: Vec::new(),
            inputs: None,
            groups: self.groups,
            tests,
            outside: self.outside,
            reached: self.reached,
            counts: self.counts.into_owned(),
            mutation: self.mutation,
            reported_mutation: self.reported_mutation,
            platforms: self.platforms,
        }
    }
}

impl Files {
    pub fn blobs(&self) -> impl Iterator<Item = ContentHash> {
        let sources = self.sources.iter();
        let inputs = self.inputs.iter().flatten().filter(|it| it.has_text);
        (sources.flat_map(|file| file.source.into_iter().chain([file.outline])))
            .chain(inputs.map(|input| input.hash))
    }
}

/// A test's hits are stored apart, so that a report need not read them.
pub fn without_hits(test: &Test) -> Test {
    Test {
        suite: test.suite.clone(),
        id: test.id.clone(),
        message: test.message.clone(),
        frames: test.frames.clone(),
        home: test.home.clone(),
        owed: test.owed.clone(),
        hits: Hits::new(),
        uses: test.uses.clone(),
        ..*test
    }
}
