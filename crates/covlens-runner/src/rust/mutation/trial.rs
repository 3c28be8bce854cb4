//! One start of one program on the warm stage.
//!
//! Its order is a file. The first line is `survey`, `control` or a mutant's number, and each other
//! has a test's id, its time limit in milliseconds and its step limit.

use std::collections::HashMap;
use std::fs;
use std::time::{Duration, Instant};

use anyhow::Result;
use covlens_model::Outcome;
use tempfile::TempDir;

use super::Program;
use crate::protocol::{self, RUN_VARIABLE, escaped};
use crate::rust::doctests;
use crate::trials::confined::{Confined, State};
use crate::trials::{Ending, Limit, PlannedTest, Surveyed, Venue};
use crate::{Observed, Purpose};

#[derive(Clone, Copy)]
pub enum Task {
    Survey,
    Control,
    Try(u32),
}

/// A program, and its share of some tests.
pub struct Share<'a> {
    pub program: &'a Program,
    pub tests: Vec<&'a PlannedTest>,
}

pub struct Run {
    state: State,
    last_words: String,
    observed: Observed,
    duration: Duration,
}

impl Share<'_> {
    /// A doctest has no harness of ours, and speaks only by its status.
    fn doctests_id(&self) -> Option<&String> {
        Some(&self.tests[0].id).filter(|it| doctests::is_id(it))
    }

    fn order(&self, task: Task) -> String {
        let mut order = match task {
            Task::Survey => "survey\n".to_owned(),
            Task::Control => "control\n".to_owned(),
            Task::Try(mutant) => format!("{mutant}\n"),
        };
        for test in &self.tests {
            let (id, time) = (escaped(&test.id), test.time_limit.as_millis());
            order += &format!("{id}\t{time}\t{}\n", test.step_limit);
        }
        order
    }

    pub fn run(&self, venue: Venue, task: Task, set_up_limit: Duration) -> Result<Run> {
        let folder = TempDir::new_in(venue.scratch_folder)?;
        let job = venue.job(folder.path(), &[], Purpose::Switched);
        protocol::write_manifest(&job)?;
        fs::write(folder.path().join("order"), self.order(task))?;
        // A test that is killed leaves its files behind, and trials must not meet in a fixed name.
        let temporary = TempDir::with_prefix("")?;
        let mut command = self.program.command();
        command
            .env(RUN_VARIABLE, folder.path())
            .env("TMPDIR", temporary.path());

        // The harness holds each test to its own limit.
        let start = Instant::now();
        let time_limit: Duration = self.tests.iter().map(|it| it.time_limit).sum();
        let mut command = Confined::start(&command, folder.path(), venue.is_stopping)?;
        command.has_mutant = matches!(task, Task::Try(_));
        let state = command.wait(start + set_up_limit + time_limit)?;
        let last_words = match state {
            State::Exited(status) if status != 0 => command.last_words(status),
            _ => String::new(),
        };
        drop(command);
        Ok(Run {
            state,
            last_words,
            duration: start.elapsed(),
            observed: protocol::gather(&job)?,
        })
    }

    pub fn ending(&self, run: &Run) -> Ending {
        let tests = &run.observed.tests;
        let culprit = tests.iter().find(|it| it.outcome.is_bad());
        let test = culprit.map(|it| &it.id).or(self.doctests_id()).cloned();
        if let Some(ending) = run.state.cut_short(test.clone()) {
            return ending;
        }
        let mut limits = [Limit::Steps, Limit::Time].into_iter();
        let is_exceeded = |it: &Limit| {
            run.observed
                .notes
                .contains(&format!("exceeded {}", it.name()))
        };
        if let Some(limit) = limits.find(is_exceeded) {
            return Ending::Exceeded { test, limit };
        }
        if matches!(run.state, State::Exited(0)) == self.program.should_fail || culprit.is_some() {
            let message = culprit.and_then(|it| it.message.clone());
            let message = message.unwrap_or_else(|| run.last_words.clone());
            return Ending::Failed { test, message };
        }
        match self.doctests_id().is_some() || tests.len() == self.tests.len() {
            true => Ending::Passed,
            false => Ending::Unfit("some tests did not run".to_owned()),
        }
    }

    /// By id. Tests that a crash has kept from running are absent.
    pub fn surveyed(&self, run: &Run) -> Vec<(String, Surveyed)> {
        let notes = &run.observed.notes;
        let steps: HashMap<&str, &str> = (notes.iter())
            .filter_map(|note| note.strip_prefix("steps ")?.split_once(' '))
            .map(|(count, id)| (id, count))
            .collect();
        let surveyed = |id: &String, outcome, duration| {
            let surveyed = Surveyed {
                outcome,
                duration,
                steps: steps
                    .get(&**id)
                    .and_then(|it| it.parse().ok())
                    .unwrap_or_default(),
                infected_by: None,
                is_solitary: notes.contains(&format!("solitary {id}")),
            };
            (id.clone(), surveyed)
        };
        if let Some(id) = self.doctests_id() {
            let has_passed = self.ending(run) == Ending::Passed;
            let outcome = if has_passed {
                Outcome::Passed
            } else {
                Outcome::Failed
            };
            return vec![surveyed(id, outcome, run.duration)];
        }
        let tests = run.observed.tests.iter();
        tests
            .map(|it| {
                surveyed(
                    &it.id,
                    it.outcome,
                    Duration::from_micros(it.duration_micros),
                )
            })
            .collect()
    }
}
