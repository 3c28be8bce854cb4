//! Decides which tests are evidence.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Result, bail};
use covlens_model::{Outcome, Record, Test};

use crate::impact::runtime_of;
use crate::mutating::excuses::{self, Excuse, Excused};
use crate::{Project, portable};

pub struct Evidence<'a> {
    pub failing: Vec<&'a Test>,
    pub passing: Vec<&'a Test>,
    /// The flaky and the quarantined tests of all suites.
    pub excused: Excused,
}

impl<'a> Evidence<'a> {
    pub fn in_record(
        project: &Project,
        record: &'a Record,
        suite: Option<&str>,
        warnings: &mut BTreeSet<String>,
    ) -> Result<Self> {
        if let Some(name) = suite.filter(|it| record.suite(it).is_none()) {
            let names = Vec::from_iter(record.suites.iter().map(|it| &*it.name));
            bail!(
                "the record has no suite `{name}`; it has {}",
                names.join(", ")
            );
        }
        let mut excused = excuses::in_record(project, record, warnings)?;
        excused.retain(|_, excuse| *excuse != Excuse::Failing);
        let excused_ids: HashSet<&str> = excused.keys().map(|it| &*it.id).collect();
        let is_excused =
            |test: &Test| excused_ids.contains(&*test.id) && excused.contains_key(&test.name());

        let mut tests = Vec::from_iter(&record.tests);
        tests.retain(|test| suite.is_none_or(|it| it == test.suite));
        let has_failed = |test: &&Test| matches!(test.outcome, Outcome::Failed | Outcome::Error);
        let (ignored, mut failing): (Vec<&Test>, Vec<&Test>) =
            (tests.iter().copied().filter(has_failed)).partition(|it| is_excused(it));
        // A test that fails only for an excused one within it is no better.
        let (of_ignored, of_failing) = (parents(record, &ignored), parents(record, &failing));
        failing.retain(|it| !of_ignored.contains(&key(it)) || of_failing.contains(&key(it)));
        failing.retain(|it| it.owed.is_none());
        if let Some(test) = ignored.first() {
            let id = portable::local_test_id(&project.root, &test.id);
            warnings.insert(match ignored.len() - 1 {
                0 => format!("{id} fails, but is quarantined or flaky, and so no evidence"),
                more => format!(
                    "{id} and {more} more fail, but are quarantined or flaky, and so no evidence"
                ),
            });
        }
        tests.retain(|it| it.outcome == Outcome::Passed && it.owed.is_none() && !is_excused(it));
        Ok(Self {
            failing,
            passing: tests,
            excused,
        })
    }

    /// The failing tests, where a subtest stands for its parents, and has their hits too.
    pub fn witnesses(&self, record: &Record) -> Vec<Test> {
        let parents = parents(record, &self.failing);
        let by_key: HashMap<_, _> = self.failing.iter().map(|&it| (key(it), it)).collect();
        let leaves = self.failing.iter().filter(|it| !parents.contains(&key(it)));
        let witnesses = leaves.map(|&test| {
            let mut witness = test.clone();
            for parent in parents_of(record, test).filter_map(|it| by_key.get(&it)) {
                witness.hits |= &parent.hits;
            }
            witness
        });
        witnesses.collect()
    }
}

/// A test's suite and id.
type Key<'t> = (&'t str, &'t str);

fn key(test: &Test) -> Key<'_> {
    (&test.suite, &test.id)
}

fn parents_of<'t>(record: &Record, test: &'t Test) -> impl Iterator<Item = Key<'t>> {
    let ids = covlens_runner::parent_ids(runtime_of(record, test), &test.id);
    ids.map(|id| (&*test.suite, id))
}

fn parents<'t>(record: &Record, tests: &[&'t Test]) -> HashSet<Key<'t>> {
    tests.iter().flat_map(|it| parents_of(record, it)).collect()
}
