//! The tests that a selective run was meant to run, and did not.

use std::collections::HashMap;

use covlens_analysis::select::{Declared, Rank, Selection};
use covlens_analysis::words::text::some_names;
use covlens_model::{Outcome, ProjectPath, Record, Test};

use super::AffectedOptions;

/// The record that a run began with, what it selected there, and the record that it made.
pub struct Attendance<'a> {
    pub before: &'a Record,
    pub selection: &'a Selection,
    pub after: &'a Record,
}

impl Attendance<'_> {
    /// No later run will select these again for the same change.
    pub fn warnings(&self, options: &AffectedOptions) -> Vec<String> {
        let mut warnings = Vec::new();
        let dropouts = self.dropouts();
        if !dropouts.is_empty() {
            warnings.push(format!(
                "these passed before, and were now skipped or not run, so they have not checked \
                 the change: {}",
                some_names(dropouts.iter())
            ));
        }
        let unrun = self.unrun_new_tests();
        if !unrun.is_empty() && options.suite.is_none() {
            warnings.push(format!(
                "no recorded command has run these new tests: {}",
                some_names(unrun.iter())
            ));
        }
        warnings
    }

    /// Without those that the user has edited, who knows about that.
    fn dropouts(&self) -> Vec<String> {
        let mut outcomes = HashMap::new();
        for test in &self.after.tests {
            let worst = (outcomes.entry((&test.suite, &test.id))).or_insert(test.outcome);
            *worst = test.outcome.max(*worst);
        }
        let has_dropped_out = |test: &Test| {
            let now = outcomes.get(&(&test.suite, &test.id));
            test.outcome == Outcome::Passed && now.is_none_or(|&it| it == Outcome::Skipped)
        };
        let tests = self.before.tests.iter().zip(&self.selection.reasons);
        let unedited = tests.filter_map(|(test, reason)| {
            (!matches!(reason.as_ref()?.rank, Rank::Gone | Rank::Edited)).then_some(test)
        });
        let dropouts = unedited.filter(|test| has_dropped_out(test));
        dropouts.map(|test| test.id.clone()).collect()
    }

    fn unrun_new_tests(&self) -> Vec<String> {
        let mut by_home: HashMap<Option<&ProjectPath>, Vec<&Test>> = HashMap::new();
        for test in &self.after.tests {
            by_home.entry(test.home.as_ref()).or_default().push(test);
        }
        let has_run = |new: &Declared| {
            let homes = [Some(&new.path), None].map(|home| by_home.get(&home));
            let mut tests = homes.into_iter().flatten().flatten();
            tests.any(|test| new.matches(&test.id))
        };
        let name_of = |new: &Declared| match new.titles.last() {
            Some(title) => format!("{title} in {}", new.path),
            None => new.path.to_string(),
        };
        let unrun = self.selection.new_tests.iter().filter(|it| !has_run(it));
        unrun.map(name_of).collect()
    }
}
