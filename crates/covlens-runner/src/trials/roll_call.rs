//! What the runtimes of a cold trial have said so far about its tests.

use std::collections::HashMap;

use covlens_model::Outcome;

use super::cold::ColdTrial;
use crate::protocol::Message;

pub struct RollCall<'a> {
    trial: &'a ColdTrial<'a>,
    /// The context and id of each test without a result, oldest first.
    running: Vec<(String, String)>,
    /// By id, the worst of each test that has ended.
    outcomes: HashMap<String, Outcome>,
    /// The first that counts.
    pub failure: Option<Failure>,
    /// The id of the last that does not.
    pub excused_failure: Option<String>,
    /// Whether a runner has said that it did not get through its tests.
    pub was_cut_short: bool,
}

pub struct Failure {
    pub id: String,
    pub outcome: Outcome,
    pub message: String,
}

impl<'a> RollCall<'a> {
    pub fn new(trial: &'a ColdTrial) -> Self {
        Self {
            trial,
            running: Vec::new(),
            outcomes: HashMap::new(),
            failure: None,
            excused_failure: None,
            was_cut_short: false,
        }
    }

    pub fn take(&mut self, line: &str) {
        match Message::parse(line) {
            Some(Message::Test { context, id, .. }) => self.running.push((context.to_owned(), id)),
            Some(Message::Result {
                context,
                outcome,
                message,
                ..
            }) => {
                let ended = self.running.extract_if(.., |(it, _)| it == context).last();
                if let Some((_, id)) = ended {
                    self.note_result(id, outcome, message);
                }
            }
            Some(Message::SessionEnd { cut_short }) => self.was_cut_short |= !cut_short.is_empty(),
            _ => {}
        }
    }

    fn note_result(&mut self, id: String, outcome: Outcome, message: String) {
        let worst = self.outcomes.entry(id.clone()).or_insert(outcome);
        *worst = outcome.max(*worst);
        let has_failed = match outcome {
            Outcome::Skipped => self.trial.unskippable.contains(&id),
            _ => outcome >= Outcome::Interrupted,
        };
        if has_failed && self.trial.excused.contains(&id) {
            self.excused_failure = Some(id);
        } else if has_failed {
            self.failure.get_or_insert(Failure {
                id,
                outcome,
                message,
            });
        }
    }

    pub fn has_tests(&self) -> bool {
        !self.running.is_empty() || !self.outcomes.is_empty()
    }

    pub fn running_test(&self) -> Option<String> {
        self.running.last().map(|(_, id)| id.clone())
    }

    /// The expected tests that have not come up. Where ids differ from run to run, nobody can tell.
    pub fn absentees(&self) -> Vec<String> {
        let mut run = self
            .outcomes
            .iter()
            .filter(|(_, it)| **it != Outcome::Skipped);
        if run.any(|(id, _)| !(self.trial.is_recorded)(id)) {
            return Vec::new();
        }
        self.expected_with(None)
    }

    /// The expected tests that were skipped.
    pub fn skippers(&self) -> Vec<String> {
        self.expected_with(Some(Outcome::Skipped))
    }

    fn expected_with(&self, outcome: Option<Outcome>) -> Vec<String> {
        let expected = self.trial.expected.iter();
        let found = expected.filter(|&id| self.outcomes.get(id).copied() == outcome);
        found.cloned().collect()
    }
}
