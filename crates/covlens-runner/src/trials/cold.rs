//! Runs a command from its start, with one source served as if it had been edited.

use std::collections::HashSet;
use std::fs;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use covlens_model::{Outcome, ProjectPath};
use tempfile::TempDir;

use super::confined::{Confined, State};
use super::{Ending, Venue};
use crate::launch::Launch;
use crate::protocol::{self, BUILDING_FILE, Message, Tail};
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
    let mut logs = Logs::default();
    let mut last_build = None;
    let status = loop {
        let state = command.state(deadline)?;
        for line in logs.tail.read_on(folder.path())?.split('\n') {
            logs.take(line, trial.unskippable);
        }
        let building = fs::metadata(folder.path().join(BUILDING_FILE));
        let build = building.and_then(|it| it.modified()).ok();
        if !logs.has_tests && build != last_build {
            last_build = build;
            deadline = Instant::now() + BUILD_LIMIT + trial.time_limit;
        }
        // A macro's runtime speaks while the build is still going on.
        if logs.has_tests || (logs.tail.has_logs() && build.is_none()) {
            deadline = deadline.min(Instant::now() + trial.time_limit);
        }
        if let Some(failure) = logs.failure(trial.excused) {
            return Ok(failure.into_ending(trial.files));
        }
        if let Some(ending) = state.cut_short(logs.running_test()) {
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
    let has_run_all = logs.has_tests && logs.running.is_empty() && observed.gaps.is_empty();
    let is_explained = has_run_all && (trial.excuses_status || logs.last_failure().is_some());
    Ok(match status != 0 && !is_explained {
        true => Ending::Failed {
            test: logs.running_test().or(logs.last_failure()),
            message: command.last_words(status),
        },
        false => Ending::Passed,
    })
}

/// What the runtimes have said so far about tests.
#[derive(Default)]
struct Logs {
    tail: Tail,
    /// The context and id of each test without a result, oldest first.
    running: Vec<(String, String)>,
    failed: Vec<Failure>,
    has_tests: bool,
}

#[derive(Clone)]
struct Failure {
    id: String,
    outcome: Outcome,
    message: String,
}

impl Failure {
    /// A runner may report a compiler's complaint as the error of a file of tests.
    fn into_ending(self, files: &[ProbedFile]) -> Ending {
        let mut toolchains = toolchains_for(files).filter(|_| self.outcome == Outcome::Error);
        match toolchains.find_map(|it| it.build_error(&Observed::default(), &self.message)) {
            Some(error) => Ending::DidNotCompile(error),
            None => Ending::Failed {
                test: Some(self.id),
                message: self.message,
            },
        }
    }
}

impl Logs {
    fn take(&mut self, line: &str, unskippable: &HashSet<String>) {
        match Message::parse(line) {
            Some(Message::Test { context, id, .. }) => {
                self.running.push((context.to_owned(), id));
                self.has_tests = true;
            }
            Some(Message::Result {
                context,
                outcome,
                message,
                ..
            }) => {
                let ended = self.running.extract_if(.., |(it, _)| it == context).last();
                let has_failed = |(_, id): &(String, String)| match outcome {
                    Outcome::Skipped => unskippable.contains(id),
                    _ => outcome >= Outcome::Interrupted,
                };
                if let Some((_, id)) = ended.filter(has_failed) {
                    self.failed.push(Failure {
                        id,
                        outcome,
                        message,
                    });
                }
            }
            _ => {}
        }
    }

    fn failure(&self, excused: &HashSet<String>) -> Option<Failure> {
        self.failed
            .iter()
            .find(|it| !excused.contains(&it.id))
            .cloned()
    }

    fn last_failure(&self) -> Option<String> {
        self.failed.last().map(|it| it.id.clone())
    }

    fn running_test(&self) -> Option<String> {
        self.running.last().map(|(_, id)| id.clone())
    }
}
