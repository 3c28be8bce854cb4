//! What all views of mutation results share.

use std::collections::{BTreeMap, BTreeSet};

use covlens_analysis::words::mutants::status;
use covlens_engine::{Excuse, Mutated};
use covlens_model::{Mutant, MutantStatus, ProjectPath, Ratio, Verdict, mutation_score};
use serde_json::Value;

use super::figures::number_ranges;
use super::terminal::inert;

pub fn all(mutated: &Mutated) -> impl Iterator<Item = &Mutant> {
    let files = mutated.files.values();
    files.flat_map(|file| &file.mutants).map(|it| &it.mutant)
}

pub fn score(mutated: &Mutated) -> Ratio {
    mutation_score(all(mutated))
}

/// By the name of the verdict, in the order that they are shown.
pub fn counts(mutated: &Mutated) -> Vec<(&'static str, usize)> {
    let count = |wanted| {
        all(mutated)
            .filter(|it| status(&it.verdict) == wanted)
            .count()
    };
    // Only other tools give that verdict.
    let ours = MutantStatus::ALL
        .into_iter()
        .filter(|it| *it != MutantStatus::RuntimeError);
    ours.map(|it| (it.name(), count(it))).collect()
}

/// Such as `3 killed, 1 survived`.
pub fn counts_text(counts: &[(&str, usize)]) -> String {
    let present = counts.iter().filter(|(_, count)| *count > 0);
    Vec::from_iter(present.map(|(name, count)| format!("{count} {name}"))).join(", ")
}

pub fn counts_json(counts: &[(&str, usize)]) -> Value {
    let fields = counts
        .iter()
        .map(|&(name, count)| (name.replace(' ', "_"), count));
    fields.collect()
}

/// A file's row in the list of the mutants that no test reaches.
pub fn uncovered_row(path: &ProjectPath, lines: impl Iterator<Item = u32>) -> Option<String> {
    let lines = Vec::from_iter(BTreeSet::from_iter(lines));
    (!lines.is_empty()).then(|| format!("  {}: {}", inert(path.as_str()), number_ranges(&lines)))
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
        let cause = match excuse {
            Excuse::Flaky => "flaky, or no longer runs as it did when it was recorded",
            _ => excuse_name(*excuse),
        };
        format!("{} is {cause}, and kills nothing", test.id)
    });
    let skipped = obstacles(mutated).into_iter();
    let skipped =
        skipped.map(|(reason, count)| format!("mutants that were not tried: {count}; {reason}"));
    let others = mutated.warnings.iter().cloned();
    excused.chain(skipped).chain(others).collect()
}
