//! Tells a test program which mutant is on, and which tests to run.
//!
//! The file `order` has a line `mutant` number or `survey` count, or neither for a control. Each
//! line `test` step limit, id names a top-level test. Of the subtests of a `table` id, only each
//! `row` id runs.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use covlens_model::Outcome;

use super::survey::{Knowledge, lineage};
use crate::protocol::line;
use crate::trials::{PlannedTest, Trial};

/// Subtests often build on each other. So some are left out only where they are so many that they
/// must come from a table, and where that is worth it.
const FEWEST_ROWS: usize = 16;
const LEAST_SAVING: Duration = Duration::from_millis(10);

/// For what is not planned but has to run, such as initialisers and other subtests.
const STEP_FACTOR: u64 = 100;
const SPARE_STEPS: u64 = 200_000;
const TIME_FACTOR: u32 = 4;

#[derive(Default)]
pub struct Order<'a> {
    pub text: String,
    pub has_mutant: bool,
    pub set_up_limit: Duration,
    /// 0 is no limit.
    pub set_up_steps: u64,
    /// The ids of the tests whose subtests do not all run.
    pub tables: BTreeSet<String>,
    /// The id that the plan has for each test whose failure counts.
    planned: HashMap<&'a str, &'a str>,
    unskippable: HashSet<&'a str>,
    /// By the ids of top-level tests, and for each test within them.
    time_limits: HashMap<&'a str, Duration>,
    /// For any other test.
    spare_time: Duration,
}

impl<'a> Order<'a> {
    /// Runs the top-level tests of these whole, in their own order.
    pub fn survey(tests: &[&PlannedTest], mutant_count: u32, set_up_limit: Duration) -> Self {
        let mut order = Self {
            set_up_limit,
            // Subtests that are not planned may be slow.
            spare_time: set_up_limit.min(tests.iter().map(|it| it.time_limit).sum()),
            ..Self::default()
        };
        order.push(&["survey", &mutant_count.to_string()]);
        for test in tests {
            order.push(&["test", "0", &test.id]);
        }
        order
    }

    /// `tests` are those of the trial that the program has.
    pub fn trial(trial: &Trial, tests: &[&'a PlannedTest], knowledge: &Knowledge) -> Self {
        let mut order = Self {
            has_mutant: trial.mutant.is_some(),
            set_up_limit: trial.set_up_limit,
            spare_time: trial.set_up_limit,
            set_up_steps: step_limit_for(knowledge.set_up_steps),
            ..Self::default()
        };
        if let Some(mutant) = trial.mutant {
            order.push(&["mutant", &mutant.to_string()]);
        }

        let mut top_levels = Vec::new();
        let mut step_limits: HashMap<&str, u64> = HashMap::new();
        for test in tests {
            let mut known = knowledge.known_lineage(&test.id);
            let Some(nearest) = known.next() else {
                continue;
            };
            order
                .unskippable
                .extend((!test.may_skip).then_some(nearest));
            let planned = order.planned.entry(nearest).or_insert(&test.id);
            if nearest == test.id {
                *planned = nearest;
            }
            let top_level = known.last().unwrap_or(nearest);
            let whole = &knowledge.tests[top_level];
            let steps = step_limits.entry(top_level).or_insert_with(|| {
                top_levels.push(top_level);
                step_limit_for(whole.most_steps)
            });
            *steps = test.step_limit.max(*steps);
            let time = order.time_limits.entry(top_level).or_default();
            *time = (test.time_limit + whole.longest_subtest * TIME_FACTOR).max(*time);
        }
        for id in top_levels {
            order.push(&["test", &step_limits[id].to_string(), id]);
        }
        order.leave_out_rows(knowledge);
        order
    }

    fn leave_out_rows(&mut self, knowledge: &Knowledge) {
        let lineages = self
            .planned
            .keys()
            .flat_map(|&id| knowledge.known_lineage(id));
        let wanted: HashSet<&str> = lineages.collect();
        for &id in &wanted {
            let test = &knowledge.tests[id];
            let (rows, others): (Vec<_>, Vec<_>) = test
                .subtests
                .iter()
                .partition(|it| wanted.contains(it.as_str()));
            let saving: Duration = others.iter().map(|&it| knowledge.tests[it].duration).sum();
            let stands_in = self.planned.get(id).is_some_and(|&it| it != id);
            let is_table = test.subtests.len() >= FEWEST_ROWS && !test.needs_all_rows && !stands_in;
            if is_table && !rows.is_empty() && saving >= LEAST_SAVING {
                self.tables.insert(id.to_owned());
                self.push(&["table", id]);
                rows.into_iter().for_each(|row| self.push(&["row", row]));
            }
        }
    }

    fn push(&mut self, fields: &[&str]) {
        self.text += &line(fields);
    }

    pub fn is_failure(&self, id: &str, outcome: Outcome) -> bool {
        outcome.is_bad() || (outcome == Outcome::Skipped && self.unskippable.contains(id))
    }

    pub fn planned_as(&self, id: &str) -> Option<&'a str> {
        self.planned.get(id).copied()
    }

    /// The ids by which the runtime will report the planned tests.
    pub fn expected_ids(&self) -> impl Iterator<Item = &'a str> {
        self.planned.keys().copied()
    }

    pub fn time_limit(&self, id: &str) -> Duration {
        let known = lineage(id).find_map(|it| self.time_limits.get(it));
        known.copied().unwrap_or(self.spare_time)
    }
}

fn step_limit_for(usual: u64) -> u64 {
    usual.saturating_mul(STEP_FACTOR) + SPARE_STEPS
}
