use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use roaring::MultiOps;
use serde::{Deserialize, Serialize};

use crate::{
    ContentHash, Counts, Group, Input, Mutation, PackedOutline, Platform, ProjectPath,
    ReportedMutation, Test,
};

/// A set of slots. A record lays the probes of its files end to end, and a slot is a place in
/// that row. It means nothing outside its record.
pub type Hits = roaring::RoaringBitmap;

/// Which test reached which code. It holds no absolute path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub origin: Origin,
    pub suites: Vec<Suite>,
    /// The source patterns of each run that went into it. No patterns means the whole project.
    pub scopes: Vec<Vec<String>>,
    /// Why hits or tests may be missing. Empty if the record is complete.
    pub gaps: Vec<String>,
    /// The gaps close once no test is owed, and none has failed to finish.
    pub owes_its_gaps: bool,
    /// Code that has an outline, but was seen to run without probes.
    pub unobserved: Vec<Skipped>,
    /// Sorted by path.
    pub files: Vec<FileRecord>,
    /// The project's other files, sorted by path. `None` if they were not looked at.
    pub inputs: Option<Vec<Input>>,
    pub groups: Vec<Group>,
    pub tests: Vec<Test>,
    /// The hits of all groups together: imports, shared set-up, programs without tests.
    pub outside: Hits,
    /// The hits of all tests and `outside` together, so that a report need not read each test's.
    pub reached: Hits,
    /// How often each slot was reached in all, if that was measured.
    pub counts: Option<Counts>,
    /// `None` unless mutants were tried on just these sources and tests.
    pub mutation: Option<Mutation>,
    /// Sorted by path.
    pub reported_mutation: Vec<ReportedMutation>,
    /// Sorted by label. Empty unless it was merged from records with different labels.
    pub platforms: Vec<Platform>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub unix_time: u64,
    pub commit: Option<String>,
    pub branch: Option<String>,
    pub label: Option<String>,
}

/// How to run a group of tests.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Suite {
    pub name: String,
    /// `None` is the project's root.
    pub dir: Option<ProjectPath>,
    pub command: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// Whether the command was typed, and not detected or taken from the settings.
    #[serde(default)]
    pub is_typed: bool,
}

impl Suite {
    /// Whether both run the same tests. What detection or the settings give may change over time.
    pub fn runs_like(&self, other: &Self) -> bool {
        self == other || (self.name == other.name && !self.is_typed && !other.is_typed)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileRecord {
    pub path: ProjectPath,
    /// The text that the outline describes. An imported report may come without it.
    pub source: Option<ContentHash>,
    pub outline: Arc<PackedOutline>,
    /// The slot of its probe 0.
    pub first_slot: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Skipped {
    pub path: ProjectPath,
    pub line: u32,
    pub reason: String,
}

impl fmt::Display for Skipped {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.path, self.line, self.reason)
    }
}

impl Record {
    pub fn is_complete(&self) -> bool {
        self.gaps.is_empty()
    }

    /// Whether all of it comes from other tools' reports.
    pub fn is_imported(&self) -> bool {
        !self.groups.is_empty() && self.groups.iter().all(Group::is_reported)
    }

    pub fn file_index(&self, path: &ProjectPath) -> Option<usize> {
        self.files.binary_search_by(|file| file.path.cmp(path)).ok()
    }

    pub fn file(&self, path: &ProjectPath) -> Option<&FileRecord> {
        Some(&self.files[self.file_index(path)?])
    }

    pub fn suite(&self, name: &str) -> Option<&Suite> {
        self.suites.iter().find(|suite| suite.name == name)
    }

    /// The label that an imported test came with, which its suite is named after.
    pub fn platform_of(&self, test: &Test) -> Option<&str> {
        let mut labels = self.platforms.iter().map(|it| &*it.label);
        labels.find(|label| {
            let rest = test.suite.strip_prefix(label);
            rest.is_some_and(|it| it.is_empty() || it.starts_with('#'))
        })
    }

    pub fn input(&self, path: &ProjectPath) -> Option<&Input> {
        let inputs = self.inputs.as_ref()?;
        let index = inputs.binary_search_by(|input| input.path.cmp(path));
        Some(&inputs[index.ok()?])
    }

    /// The hashes of all texts that are stored with it.
    pub fn texts(&self) -> impl Iterator<Item = ContentHash> {
        let with_text = self.inputs.iter().flatten().filter(|it| it.has_text);
        (self.files.iter().filter_map(|file| file.source)).chain(with_text.map(|it| it.hash))
    }

    pub fn measures_paths(&self) -> bool {
        let mut own = self.files.iter().filter(|it| !it.outline.is_sketch());
        own.any(|it| it.outline.unreached.paths.is_some())
    }

    pub fn slot_count(&self) -> u32 {
        self.files.last().map_or(0, |file| file.slots().end)
    }

    /// Adds a file, whose path must sort after all others, and gives it the next free slots.
    pub fn push_file(
        &mut self,
        path: ProjectPath,
        source: Option<ContentHash>,
        outline: Arc<PackedOutline>,
    ) {
        let first_slot = self.slot_count();
        self.files.push(FileRecord {
            path,
            source,
            outline,
            first_slot,
        });
    }

    /// Brings `outside` and `reached` up to date after the hits have changed.
    pub fn gather_reached(&mut self) {
        self.outside = self.groups.iter().map(|group| &group.hits).union();
        self.reached = reached_by(&self.tests) | &self.outside;
    }

    /// Everything that ran, or would run, unmeasured.
    pub fn skipped(&self) -> Vec<Skipped> {
        let mut skipped = self.unobserved.clone();
        for file in &self.files {
            skipped.extend(file.outline.skipped.iter().map(|skip| Skipped {
                path: file.path.clone(),
                line: skip.line,
                reason: skip.reason.clone(),
            }));
        }
        skipped.sort();
        skipped.dedup();
        skipped
    }
}

/// To add a run to a list of runs takes as long as that list is, so the small sets join as plain bits.
fn reached_by(tests: &[Test]) -> Hits {
    const MOST_SLOTS_OF_SMALL: u64 = 10_000;
    let all = tests.iter().map(|test| &test.hits);
    let (small, large): (Vec<_>, Vec<_>) = all.partition(|it| it.len() <= MOST_SLOTS_OF_SMALL);
    let without_runs = small.into_iter().cloned().map(|mut hits| {
        hits.remove_run_compression();
        hits
    });
    let mut reached = without_runs.chain(large.into_iter().cloned()).union();
    reached.optimize();
    reached
}

impl FileRecord {
    pub fn slots(&self) -> std::ops::Range<u32> {
        self.first_slot..self.first_slot + self.outline.probe_count
    }
}
