//! Runs a command from its start, with one source served as if it had been edited.

use std::collections::HashSet;
use std::fs;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use covlens_model::{Outcome, ProjectPath};
use tempfile::TempDir;

use super::confined::{Confined, State};
use super::roll_call::{Failure, RollCall};
use super::{Ending, Venue};
use crate::launch::Launch;
use crate::protocol::{self, BUILDING_FILE, Tail};
use crate::{Job, Observed, ProbedFile, Purpose, Skipping, toolchains_for};

const BETWEEN_READS: Duration = Duration::from_millis(5);
/// An edit may need a build that no control shows the length of. It ends when a runtime speaks.
const BUILD_LIMIT: Duration = Duration::from_secs(120);

pub struct ColdTrial<'a> {
    /// All sources, sorted. Only an edited one has slots, and its code is of the edited text.
    pub files: &'a [ProbedFile],
    /// `None` for a control.
    pub edit: Option<(&'a ProjectPath, &'a [u8])>,
    /// `None` runs all tests.
    pub skipping: Option<&'a Skipping>,
    /// The ids of tests whose failure says nothing about the mutant.
    pub excused: &'a HashSet<String>,
    /// The ids of tests that fail if they skip themselves.
    pub unskippable: &'a HashSet<String>,
    /// The ids of tests that have to run, as they passed in the record.
    pub expected: &'a [String],
    /// Whether the record has a test with this id.
    pub is_recorded: &'a dyn Fn(&str) -> bool,
    /// Whether the command's own status says nothing either, once its tests have run.
    pub excuses_status: bool,
    pub time_limit: Duration,
}

pub fn run_cold(venue: Venue, trial: &ColdTrial) -> Result<Ending> {
    let folder = TempDir::new_in(venue.scratch_folder)?;
    let purpose = Purpose::Edited(trial.edit);
    let job = Job {
        skipping: trial.skipping,
        ..venue.job(folder.path(), trial.files, purpose)
    };
    let launch = Launch::prepare(&job)?;
    let mut command = Confined::start(&launch.process(), folder.path(), venue.is_stopping)?;
    command.has_mutant = trial.edit.is_some();

    let mut deadline = Instant::now() + BUILD_LIMIT + trial.time_limit;
    let mut logs = Tail::default();
    let mut roll = RollCall::new(trial);
    let mut last_build = None;
    let status = loop {
        let state = command.state(deadline)?;
        for line in logs.read_on(folder.path())?.split('\n') {
            roll.take(line);
        }
        let building = fs::metadata(folder.path().join(BUILDING_FILE));
        let build = building.and_then(|it| it.modified()).ok();
        if !roll.has_tests() && build != last_build {
            last_build = build;
            deadline = Instant::now() + BUILD_LIMIT + trial.time_limit;
        }
        // A macro's runtime speaks while the build is still going on.
        if roll.has_tests() || (logs.has_logs() && build.is_none()) {
            deadline = deadline.min(Instant::now() + trial.time_limit);
        }
        if let Some(failure) = roll.failure.take() {
            return Ok(ending_for(failure, trial.files));
        }
        if let Some(ending) = state.cut_short(roll.running_test()) {
            return Ok(ending);
        }
        match state {
            State::Exited(status) => break status,
            _ => thread::sleep(BETWEEN_READS),
        }
    };

    let observed = protocol::gather(&job)?;
    let mut toolchains = toolchains_for(job.files);
    if let Some(error) = toolchains.find_map(|it| it.build_error(&observed, &command.output())) {
        return Ok(Ending::DidNotCompile(error));
    }
    let unobserved = observed.unobserved.iter();
    let mut unserved = unobserved.filter(|it| trial.edit.is_some_and(|(path, _)| it.path == *path));
    if let Some(skipped) = unserved.find(|it| it.line == 1) {
        return Ok(Ending::Unfit(skipped.reason.clone()));
    }
    let mut toolchains = toolchains_for(job.files).filter(|_| status == 0);
    if let Some(reason) = toolchains.find_map(|it| it.unserved_edit(&launch, &observed)) {
        return Ok(Ending::Unfit(reason));
    }
    // Nothing excuses the status of a command that has not got through its tests.
    let absentees = roll.absentees();
    let has_run_all = roll.has_tests() && absentees.is_empty() && observed.gaps.is_empty();
    let is_explained = has_run_all && (trial.excuses_status || roll.excused_failure.is_some());
    // A pipe may hide the runner's own status.
    let has_broken_off = roll.was_cut_short || (!roll.has_tests() && !observed.gaps.is_empty());
    if (status != 0 && !is_explained) || has_broken_off {
        return Ok(Ending::Failed {
            test: roll.running_test().or(roll.excused_failure),
            message: command.last_words(status),
        });
    }
    let unheard = [absentees, roll.skippers()].concat();
    Ok(match unheard.is_empty() {
        true => Ending::Passed,
        false => Ending::Incomplete(unheard),
    })
}

/// A runner may report a compiler's complaint as the error of a file of tests.
fn ending_for(failure: Failure, files: &[ProbedFile]) -> Ending {
    let mut toolchains = toolchains_for(files).filter(|_| failure.outcome == Outcome::Error);
    match toolchains.find_map(|it| it.build_error(&Observed::default(), &failure.message)) {
        Some(error) => Ending::DidNotCompile(error),
        None => Ending::Failed {
            test: Some(failure.id),
            message: failure.message,
        },
    }
}
