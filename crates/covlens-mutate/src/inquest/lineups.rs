//! Chooses the few tests that each mutant faces.

use std::collections::HashSet;
use std::time::Duration;

use covlens_model::Test;

use super::Brief;
use crate::Candidate;

/// Each mutant faces so many failing tests of each group, and so many passing tests.
const FAILING_TESTS: usize = 2;
const PASSING_TESTS: usize = 10;
/// The passing tests together may take this part of the budget.
const SHARE_FOR_PASSING: u32 = 20;

/// Indexes of the tests that one mutant faces.
#[derive(Default)]
pub struct Lineup {
    /// For each group.
    pub failing: Vec<Vec<u32>>,
    pub passing: Vec<u32>,
    /// Whether every failing test could notice it.
    pub may_fix: bool,
}

/// Quick tests come first, so that the mutants share most of theirs.
pub fn lineups(tests: &[Test], candidates: &[Candidate], brief: &Brief) -> Vec<Lineup> {
    let duration = |index: u32| Duration::from_micros(tests[index as usize].duration_micros);
    let quickest_first = |indexes: &[u32]| {
        let mut sorted = indexes.to_vec();
        sorted.sort_by_key(|&it| duration(it));
        sorted
    };
    let groups = Vec::from_iter(brief.groups.iter().map(|it| quickest_first(it)));
    let passing = quickest_first(brief.passing);
    let mut taken = HashSet::new();
    let mut time_left = brief.budget / SHARE_FOR_PASSING;
    let mut is_affordable = |index: &u32| {
        if duration(*index) <= time_left && taken.insert(*index) {
            time_left -= duration(*index);
        }
        taken.contains(index)
    };

    let mut lineups = Vec::from_iter(candidates.iter().map(|_| Lineup::default()));
    for &index in brief.order {
        let exposure = &candidates[index].exposure;
        let exposed = &exposure.reaching | &exposure.dependent;
        let nearest = |tests: &[u32], count| {
            let reaching = tests.iter().filter(|&&it| exposure.reaching.contains(it));
            let others = tests
                .iter()
                .filter(|&&it| exposed.contains(it) && !exposure.reaching.contains(it));
            Vec::from_iter(reaching.chain(others).copied().take(count))
        };
        let mut lineup = Lineup {
            failing: groups.iter().map(|it| nearest(it, FAILING_TESTS)).collect(),
            passing: nearest(&passing, PASSING_TESTS),
            may_fix: groups.iter().flatten().all(|&it| exposed.contains(it)),
        };
        lineup.passing.retain(&mut is_affordable);
        lineups[index] = lineup;
    }
    lineups
}
