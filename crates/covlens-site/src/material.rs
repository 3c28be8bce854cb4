//! What a site is made of. A `file` or `test` is an index of the record's.

use std::collections::HashMap;

use covlens_analysis::FileChange;
use covlens_analysis::cpan::Findings;
use covlens_formats::Snapshot;
use covlens_model::graph::Graph;
use covlens_model::{ContentHash, Mutation, Ratio, Record};

use crate::links::Link;

pub struct Material<'a> {
    pub title: &'a str,
    /// With each test's hits. It is empty if nothing is recorded.
    pub record: &'a Record,
    pub texts: &'a HashMap<ContentHash, Vec<u8>>,
    /// Sentences on how far the record can be trusted.
    pub caveats: &'a [String],
    /// An error says why the change is not known.
    pub change: &'a Result<ChangedCode, String>,
    pub suspicion: &'a Suspicion,
    pub mutation: Option<&'a Mutation>,
    pub duplication: &'a Duplication,
    /// Oldest first, and without `current`.
    pub history: &'a [Snapshot],
    pub current: &'a Snapshot,
    /// Only for a Perl distribution. An error says why there are no reports.
    pub cpan_testers: Option<&'a Result<Findings, String>>,
    /// The server has pages of its own for this.
    pub graph: Option<&'a Graph>,
    pub host: Option<&'a Host>,
}

/// The server that shows the pages of a build. It has neither suspects nor clones.
pub struct Host {
    /// The way from the server's first page to the build.
    pub trail: Vec<Link>,
    /// Its own pages about the build, each with its title.
    pub more_pages: &'static [(&'static str, &'static str)],
    /// As in `Frame`.
    pub pulse: Option<String>,
}

pub struct ChangedCode {
    pub base: String,
    /// Sorted by path.
    pub files: Vec<FileChange>,
    /// How many changed files are not measured.
    pub unjudged: usize,
}

#[derive(Default)]
pub struct Suspicion {
    /// By the default locator, best first.
    pub lines: Vec<SuspectLine>,
    pub causes: Vec<Cause>,
    /// Of functions. The default locator comes first.
    pub rankings: Vec<LocatorRanking>,
}

pub struct SuspectLine {
    pub place: RankedPlace,
    pub evidence: Vec<String>,
}

/// Failing tests that seem to have one cause.
pub struct Cause {
    pub tests: Vec<usize>,
    pub suspects: Vec<SuspectLine>,
}

pub struct LocatorRanking {
    pub locator: String,
    /// Best first.
    pub places: Vec<RankedPlace>,
}

#[derive(Clone, Copy)]
pub struct RankedPlace {
    pub file: usize,
    pub line: u32,
    /// An index of the outline's functions.
    pub function: Option<u32>,
    pub score: f64,
    pub rank: usize,
    pub tied: usize,
}

#[derive(Default)]
pub struct Duplication {
    pub clones: Vec<CodeClone>,
    /// By file, the duplicated lines among all. Files that were not compared are missing.
    pub shares: HashMap<usize, Ratio>,
}

pub struct CodeClone {
    pub lines: u32,
    pub places: Vec<CopyPlace>,
}

pub struct CopyPlace {
    pub file: usize,
    pub start: u32,
    pub end: u32,
    pub coverage: Option<Ratio>,
}
