//! What all views of mutation results share.

use std::collections::BTreeMap;

use covlens_engine::{Excuse, Mutated};
use covlens_model::{Mutant, Ratio, Verdict, mutation_score};

pub fn all(mutated: &Mutated) -> impl Iterator<Item = &Mutant> {
    let files = mutated.files.values();
    files.flat_map(|file| &file.mutants).map(|it| &it.mutant)
}

pub struct Tally {
    /// By the name of the verdict, in the order that they are shown.
    pub counts: [(&'static str, usize); 7],
    pub score: Ratio,
}

impl Tally {
    pub fn of(mutated: &Mutated) -> Self {
        let count =
            |is_it: fn(&Verdict) -> bool| all(mutated).filter(|it| is_it(&it.verdict)).count();
        Self {
            counts: [
                ("killed", count(|it| matches!(it, Verdict::Killed { .. }))),
                (
                    "timed out",
                    count(|it| matches!(it, Verdict::TimedOut { .. })),
                ),
                ("survived", count(|it| *it == Verdict::Survived)),
                ("not covered", count(|it| *it == Verdict::NotCovered)),
                (
                    "did not compile",
                    count(|it| matches!(it, Verdict::DidNotCompile { .. })),
                ),
                ("skipped", count(|it| matches!(it, Verdict::Skipped { .. }))),
                ("pending", count(|it| *it == Verdict::Pending)),
            ],
            score: mutation_score(all(mutated)),
        }
    }
}

/// Why mutants were skipped although nobody asked for that, and how many.
pub fn obstacles(mutated: &Mutated) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    for mutant in all(mutated) {
        if let Verdict::Skipped {
            reason,
            is_wanted: false,
        } = &mutant.verdict
        {
            *counts.entry(reason.as_str()).or_default() += 1;
        }
    }
    counts
}

pub fn excuse_name(excuse: Excuse) -> &'static str {
    match excuse {
        Excuse::Failing => "failing",
        Excuse::Flaky => "flaky",
        Excuse::Quarantined => "quarantined",
    }
}

pub fn warnings(mutated: &Mutated) -> Vec<String> {
    let excused = mutated.excused.iter().map(|(test, excuse)| {
        format!("{} is {}, and kills nothing", test.id, excuse_name(*excuse))
    });
    let skipped = obstacles(mutated).into_iter();
    let skipped =
        skipped.map(|(reason, count)| format!("mutants that were not tried: {count}; {reason}"));
    let others = mutated.warnings.iter().cloned();
    excused.chain(skipped).chain(others).collect()
}
