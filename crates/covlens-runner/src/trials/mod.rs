//! Runs tests against mutants. A stage is a way to do so for one command.
//!
//! Every toolchain has the cold stage, which runs the command anew on an edited file. One may add a
//! warm stage, which builds once and switches mutants at run time.

mod cold;
pub(crate) mod confined;
pub(crate) mod keeper;
pub(crate) mod resident;
mod roll_call;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;
use covlens_model::{Outcome, ProjectPath};

pub use cold::{ColdTrial, run_cold};

use crate::{Job, ProbedFile, Purpose, toolchains_for};

/// A recorded command, with all that is needed to run it again.
#[derive(Clone, Copy)]
pub struct Venue<'a> {
    pub root: &'a Path,
    pub working_folder: &'a Path,
    pub cache_folder: &'a Path,
    /// Each process or trial makes a folder of its own in it.
    pub scratch_folder: &'a Path,
    pub command: &'a [OsString],
    pub env: &'a BTreeMap<String, String>,
    /// Those that started when it was recorded.
    pub runtimes: &'a [&'a str],
    /// Set once the user has told covlens to stop.
    pub is_stopping: &'a AtomicBool,
}

impl<'a> Venue<'a> {
    pub(crate) fn job(
        &self,
        run_folder: &'a Path,
        files: &'a [ProbedFile],
        purpose: Purpose<'a>,
    ) -> Job<'a> {
        Job {
            root: self.root,
            working_folder: self.working_folder,
            cache_folder: self.cache_folder,
            run_folder,
            files,
            counts: false,
            keep_parallel: false,
            prints_to_stderr: false,
            skipping: None,
            command: self.command,
            env: self.env,
            purpose,
            known_runtimes: Some(self.runtimes),
            live: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct PlannedTest {
    /// As its runner gives it on this machine. It stands for all tests with this id.
    pub id: String,
    pub home: Option<ProjectPath>,
    pub time_limit: Duration,
    /// See `Surveyed::steps`.
    pub step_limit: u64,
    /// Otherwise it fails if it skips itself.
    pub may_skip: bool,
}

/// Runs tests, as nearly in the given order as their runner allows, up to the first that fails.
/// Nothing that one trial leaves in memory may show in the next.
pub struct Trial<'a> {
    /// `None` for a control, which shows whether the tests pass on the code as it is.
    pub mutant: Option<u32>,
    /// Others may have to run with them, but only the failure of one of these counts.
    pub tests: &'a [PlannedTest],
    /// For what happens outside of tests, such as loading them.
    pub set_up_limit: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Each test ran, and none failed.
    Passed,
    /// None failed, but those with these ids were skipped or did not come up. Only in cold trials.
    Incomplete(Vec<String>),
    /// A crash is a failure too. There is no test if it came outside of one.
    Failed {
        test: Option<String>,
        message: String,
    },
    Exceeded {
        test: Option<String>,
        limit: Limit,
    },
    DidNotCompile(String),
    /// This stage cannot tell, for the reason given.
    Unfit(String),
    Interrupted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Steps,
    Time,
    Memory,
    Processes,
}

impl Limit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Steps => "steps",
            Self::Time => "time",
            Self::Memory => "memory",
            Self::Processes => "processes",
        }
    }
}

/// What tests do with no mutant on.
#[derive(Default)]
pub struct Survey {
    /// By id. A test that the stage cannot run is absent.
    pub tests: HashMap<String, Surveyed>,
    /// The mutants that the stage cannot switch after all, such as those in code that has run.
    pub fixed: HashSet<u32>,
    /// Whether the build may reject an edit that passes here, as a type checker does.
    pub hides_build_errors: bool,
    /// Whether a mutant that makes a difference in shared work, such as an import, infects the tests.
    pub sees_shared_work: bool,
    /// Whether a test always runs after the same tests as in its suite, so far as they matter.
    pub keeps_order: bool,
    /// The mutants whose edits the build refuses, each with the complaint.
    pub rejected: HashMap<u32, String>,
    /// How many steps any test may take beyond a multiple of its own, if not the usual number.
    pub spare_steps: Option<u64>,
}

pub struct Surveyed {
    pub outcome: Outcome,
    pub duration: Duration,
    /// What the runtime counts to catch endless loops: passes of mutants and of loops near them.
    pub steps: u64,
    /// The only mutants with which the test could have gone another way. `None` if any could.
    pub infected_by: Option<HashSet<u32>>,
    /// It writes to a fixed path or listens on a fixed port, so no two trials may run it at once.
    pub is_solitary: bool,
}

/// Several threads call a stage at once. It keeps as many workers as they need.
pub trait WarmStage: Sync {
    /// Runs all of `tests`, whatever fails. Each test is surveyed before it is in any trial.
    fn survey(&self, tests: &[PlannedTest], set_up_limit: Duration) -> Result<Survey>;

    fn run(&self, trial: &Trial) -> Result<Ending>;
}

/// `None` if the runtime's tests need the cold stage. `files` has all sources, sorted. Those with
/// mutants have their switched code and one slot, and the others no slot.
pub fn warm_stage<'a>(
    runtime: &str,
    venue: Venue<'a>,
    files: &'a [ProbedFile],
) -> Result<Option<Box<dyn WarmStage + 'a>>> {
    match toolchains_for(files).find(|it| it.name() == runtime) {
        Some(toolchain) => toolchain.warm_stage(venue, files),
        None => Ok(None),
    }
}
