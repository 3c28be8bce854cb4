//! What all views of mutation results share.

use std::collections::BTreeMap;

use covlens_engine::{Excuse, Mutated};
use covlens_model::{Mutant, Mutator, Position, Ratio, Verdict, mutation_score};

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

/// What a test would have to do to notice such a mutant.
pub fn hint(mutator: Mutator) -> &'static str {
    match mutator {
        Mutator::Boundary => "test a case in which both sides are equal",
        Mutator::NegatedComparison | Mutator::InvertedCondition => {
            "assert on something that depends on which way this goes"
        }
        Mutator::Logical => "test a case in which just one side holds, and assert on the outcome",
        Mutator::Arithmetic => "assert on the exact result, with operands other than 0 and 1",
        Mutator::Constant => "assert on something that this exact value decides",
        Mutator::NegatedReturn | Mutator::EmptiedReturn => "assert on what this returns",
        Mutator::RemovedStatement => "assert on the effect of this statement",
        Mutator::RemovedCall => "assert on the effect of this call",
    }
}

/// A text by the lines that positions count: LF, CRLF and a lone CR each end one.
pub struct Lines<'a>(Vec<&'a str>);

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        let lines = text
            .split('\n')
            .map(|it| it.strip_suffix('\r').unwrap_or(it));
        Self(lines.flat_map(|line| line.split('\r')).collect())
    }

    pub fn get(&self, number: u32) -> &'a str {
        self.0[number as usize - 1]
    }

    /// The lines that the mutant touches, without it and with it.
    pub fn edited_by(&self, mutant: &Mutant) -> (Vec<String>, Vec<String>) {
        let (start, end) = (mutant.span.start, mutant.span.end);
        let old = (start.line..=end.line).map(|it| self.get(it).trim_start_matches('\u{feff}'));
        let new = [
            self.around(start).0,
            &mutant.replacement,
            self.around(end).1,
        ]
        .concat();
        (
            old.map(str::to_owned).collect(),
            new.lines().map(str::to_owned).collect(),
        )
    }

    /// The position's line before it, without a byte order mark, and after it.
    pub fn around(&self, position: Position) -> (&'a str, &'a str) {
        let (before, after) = self.get(position.line).split_at(position.column as usize);
        (before.trim_start_matches('\u{feff}'), after)
    }
}
