//! Schedules the trials of mutants, and judges them. docs/mutate.md has the rules.
//!
//! Internal to covlens, with no stable API.

mod catalogue;
mod command;
mod floor;
mod inquest;
mod judge;
mod lineup;
mod ordering;
mod parallel;
mod roster;
mod schedule;
mod staging;
mod survey;
mod trust;
mod whole_run;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use covlens_analysis::select::Exposure;
use covlens_lang::{Edit, Language};
use covlens_model::{Mutant, Record, TestName};
use covlens_runner::ProbedFile;
use covlens_runner::trials::Venue;

pub use catalogue::catalogue;
pub use inquest::{Brief, Inquest, inquire};
pub use schedule::{Summary, try_all};

/// Starts the name of each file that holds code with mutants.
pub const CODE_PREFIX: &str = "mutant-";

/// A source of the record.
pub struct SourceFile<'a> {
    /// Its place among the record's files.
    pub index: usize,
    pub language: &'static dyn Language,
    pub text: &'a [u8],
}

/// A mutant that has to be tried.
pub struct Candidate<'a> {
    pub source: &'a SourceFile<'a>,
    pub edit: &'a Edit,
    pub mutant: &'a Mutant,
    /// From an earlier run, whose verdict no longer holds.
    pub last_killer: Option<&'a TestName>,
    pub exposure: Arc<Exposure>,
}

/// What trials need besides the mutants.
pub struct Setting<'a> {
    pub record: &'a Record,
    /// The record's files. Their `code` only has to tell their texts apart.
    pub files: &'a [ProbedFile],
    /// One for each of the record's groups.
    pub venues: &'a [Venue<'a>],
    /// Each test's id as its runner gives it on this machine.
    pub local_ids: &'a [String],
    /// For each test, whether its failure says nothing about a mutant.
    pub excused: &'a [bool],
    /// One for each test.
    pub writing: &'a [Writing],
    pub workplace: &'a dyn Workplace,
    /// Where code with mutants goes. Nothing in it is used again.
    pub code_folder: &'a Path,
    pub jobs: usize,
    /// How much longer than a few times its usual duration a test may take.
    pub slack: Duration,
}

/// Whether a test writes a file that it uses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Writing {
    Unseen,
    /// It uses a path at which there is no file now.
    Possible,
    Seen,
}

/// The places at which tests may make files and remove them again.
pub trait Workplace: Sync {
    /// Whether a file may have come or gone there since before the first trial.
    fn is_disturbed(&self) -> bool;

    /// Moves what has appeared out of the next trial's way. No trial runs meanwhile.
    fn clear_away(&self) -> anyhow::Result<()>;
}
