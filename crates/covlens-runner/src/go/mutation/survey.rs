//! What a program's tests do with no mutant on.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use covlens_model::{Hits, Outcome};

use super::watching::Progress;
use crate::Observed;
use crate::trials::Surveyed;

#[derive(Default)]
pub struct Knowledge {
    pub tests: HashMap<String, KnownTest>,
    pub set_up_steps: u64,
    /// The tests that have passed with rows of their table left out.
    pub self_reliant: HashSet<String>,
}

pub struct KnownTest {
    outcome: Outcome,
    pub duration: Duration,
    steps: u64,
    /// `None` if some hits may have been lost.
    infected_by: Option<Hits>,
    is_solitary: bool,
    pub subtests: BTreeSet<String>,
    /// Among the tests within it, at any depth.
    pub longest_subtest: Duration,
    /// Of any one test within it, or its own.
    pub most_steps: u64,
    /// Something failed when only some of its subtests ran.
    pub needs_all_rows: bool,
}

/// An id, and then those that the tests around it may have.
pub fn lineage(id: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(id), |it| Some(it.rsplit_once('/')?.0))
}

impl Knowledge {
    pub fn known_lineage<'i>(&self, id: &'i str) -> impl Iterator<Item = &'i str> {
        lineage(id).filter(|&it| self.tests.contains_key(it))
    }

    /// A subtest whose name differs from run to run is stood in for by the test around it.
    pub fn surveyed(&self, id: &str) -> Option<Surveyed> {
        let nearest = self.known_lineage(id).next()?;
        let test = &self.tests[nearest];
        let infected_by = test.infected_by.as_ref().filter(|_| nearest == id);
        Some(Surveyed {
            outcome: test.outcome,
            duration: test.duration,
            steps: test.steps,
            infected_by: infected_by.map(|it| it.iter().collect()),
            is_solitary: test.is_solitary,
        })
    }

    pub fn learn(&mut self, observed: Observed, progress: &Progress) {
        let outside = (observed.groups.iter()).fold(Hits::new(), |all, group| all | &group.hits);
        let mut ids = Vec::new();
        for test in observed.tests {
            let known = self
                .tests
                .entry(test.id.clone())
                .or_insert(KnownTest::new(test.outcome));
            known.outcome = known.outcome.max(test.outcome);
            known.duration = known
                .duration
                .max(Duration::from_micros(test.duration_micros));
            let so_far = known
                .infected_by
                .take()
                .filter(|_| observed.gaps.is_empty());
            known.infected_by = so_far.map(|it| it | test.hits | &outside);
            ids.push(test.id);
        }
        let mut writers = Vec::new();
        for note in &progress.notes {
            match note.split(' ').collect::<Vec<_>>()[..] {
                ["steps", context, own, other] => {
                    self.set_up_steps = self.set_up_steps.max(other.parse().unwrap_or_default());
                    if let Some(test) = progress
                        .ids
                        .get(context)
                        .and_then(|id| self.tests.get_mut(id))
                    {
                        test.steps = test.steps.max(own.parse().unwrap_or_default());
                    }
                }
                ["writes", context, ..] => writers.push(progress.ids.get(context)),
                _ => {}
            }
        }
        ids.iter().for_each(|id| self.link_to_parents(id));
        self.mark_solitary(&ids, &writers);
    }

    fn link_to_parents(&mut self, id: &str) {
        let KnownTest {
            duration, steps, ..
        } = self.tests[id];
        let lineage: Vec<&str> = self.known_lineage(id).collect();
        for (height, ancestor) in lineage.into_iter().enumerate() {
            let Some(ancestor) = self.tests.get_mut(ancestor) else {
                continue;
            };
            ancestor.most_steps = ancestor.most_steps.max(steps);
            if height > 0 {
                ancestor.longest_subtest = ancestor.longest_subtest.max(duration);
            }
            if height == 1 {
                ancestor.subtests.insert(id.to_owned());
            }
        }
    }

    /// A test's relatives may run with it, and what is outside of tests runs with all.
    fn mark_solitary(&mut self, ids: &[String], writers: &[Option<&String>]) {
        let top_level = |id| self.known_lineage(id).last();
        let families: HashSet<_> = writers
            .iter()
            .map(|id| top_level(id.as_ref()?.as_str()))
            .collect();
        let is_solitary = |id: &&String| {
            families.contains(&None) || families.contains(&self.known_lineage(id).last())
        };
        let solitary: Vec<&String> = ids.iter().filter(is_solitary).collect();
        for id in solitary {
            if let Some(test) = self.tests.get_mut(id) {
                test.is_solitary = true;
            }
        }
    }
}

impl KnownTest {
    fn new(outcome: Outcome) -> Self {
        Self {
            outcome,
            duration: Duration::ZERO,
            steps: 0,
            infected_by: Some(Hits::new()),
            is_solitary: false,
            subtests: BTreeSet::new(),
            longest_subtest: Duration::ZERO,
            most_steps: 0,
            needs_all_rows: false,
        }
    }
}
