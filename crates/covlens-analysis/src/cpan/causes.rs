//! Puts each failure under one cause, and says how far each cause can be trusted.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use covlens_model::cpan::Version;

use super::condition::{Condition, Run, Versions};
use super::evidence::{Confidence, Split, Tally};
use super::search::{Explanation, explanations, leaves_open};

/// Shares of failing runs.
const MOST: f64 = 0.75;
const NEARLY_ALL: f64 = 0.9;

pub struct Cause {
    pub pattern: Pattern,
    pub confidence: Confidence,
    /// Without the failures of other causes. With no condition, all runs are inside.
    pub split: Split,
    /// Of a cliff, the nearest version on its other side that passes.
    pub first_passing: Option<Version>,
    /// Other conditions that fit as well.
    pub rivals: Vec<Condition>,
    pub spread: Spread,
    /// Where several causes fit a failure, the lowest takes it.
    precedence: usize,
}

#[derive(Debug, PartialEq)]
pub enum Pattern {
    Everywhere,
    Under(Condition),
    Scattered,
}

/// How varied some runs are.
pub struct Spread {
    pub systems: usize,
    pub perls: usize,
    /// All are from one tester, although others have reported too.
    pub has_lone_tester: bool,
}

impl Cause {
    pub fn failures(&self) -> usize {
        self.split.inside.failed
    }

    pub fn condition(&self) -> Option<&Condition> {
        match &self.pattern {
            Pattern::Under(condition) => Some(condition),
            _ => None,
        }
    }

    fn new(pattern: Pattern, failures: &[Run], runs: &[Run]) -> Self {
        let passed = runs.iter().filter(|it| !it.has_failed()).count();
        let failed = failures.len();
        Self {
            pattern,
            confidence: Confidence::Low,
            split: Split {
                inside: Tally { failed, passed },
                outside: Tally::default(),
            },
            first_passing: None,
            rivals: Vec::new(),
            spread: Spread::of(failures, runs),
            precedence: usize::MAX,
        }
    }

    /// One tester's failures may all be the fault of one machine.
    fn with_confidence(mut self, confidence: Confidence) -> Self {
        self.confidence = match self.spread.has_lone_tester || !self.rivals.is_empty() {
            true => confidence.min(Confidence::Medium),
            false => confidence,
        };
        self
    }
}

impl Spread {
    fn of(some: &[Run], all: &[Run]) -> Self {
        let testers = |runs: &[Run]| distinct(runs.iter().flat_map(|it| it.entry.tester));
        let are_named = some.iter().all(|it| it.entry.tester.is_some());
        Self {
            systems: distinct(some.iter().filter_map(Run::system)),
            perls: distinct(some.iter().flat_map(|it| &it.entry.perl)),
            has_lone_tester: are_named && testers(some) == 1 && testers(all) > 1,
        }
    }
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> usize {
    BTreeSet::from_iter(items).len()
}

pub fn among(runs: &[Run]) -> Vec<Cause> {
    let failures = Vec::from_iter(runs.iter().copied().filter(Run::has_failed));
    let explanations = explanations(runs);
    let conditions = || explanations.iter().map(|it| &it.candidate.condition);
    let is_unexplained = |run: &Run| !conditions().any(|it| it.covers(run) || leaves_open(it, run));
    let unexplained = Vec::from_iter(failures.iter().copied().filter(is_unexplained));

    let mut causes = Vec::new();
    let mut left = failures.clone();
    for (precedence, explanation) in explanations.iter().enumerate() {
        let is_covered = |run: &mut Run| explanation.candidate.condition.covers(run);
        let own = Vec::from_iter(left.extract_if(.., is_covered));
        if !own.is_empty() {
            let cause = under_condition(explanation, &own, &unexplained, runs);
            causes.push(Cause {
                precedence,
                ..cause
            });
        }
    }
    let (everywhere, scattered) = (everywhere(&failures, runs), scattered(&unexplained, runs));
    if prevails(&everywhere, &causes, &scattered, runs) {
        return vec![everywhere];
    }
    causes.sort_by_key(|it| Reverse(it.failures()));
    causes.extend((scattered.failures() > 0).then_some(scattered));
    causes
}

/// The cause that a failure is counted under.
pub fn index_for(causes: &[Cause], run: &Run) -> Option<usize> {
    let conditions = || causes.iter().filter_map(Cause::condition);
    let fits = |cause: &Cause| match cause.condition() {
        Some(condition) => condition.covers(run),
        None => !conditions().any(|it| leaves_open(it, run)),
    };
    let fitting = (0..causes.len()).filter(|&index| fits(&causes[index]));
    fitting.min_by_key(|&index| causes[index].precedence)
}

fn under_condition(
    explanation: &Explanation,
    own: &[Run],
    unexplained: &[Run],
    runs: &[Run],
) -> Cause {
    let condition = &explanation.candidate.condition;
    let passes = || runs.iter().filter(|it| !it.has_failed());
    let spared = passes().filter(|it| !condition.covers(it));
    let passing = spared.filter_map(|it| condition.version_in(it));
    let first_passing = match condition.versions() {
        Some(Versions::From(_)) => passing.max(),
        Some(Versions::UpTo(last) | Versions::Only(last)) => passing.filter(|it| *it > last).min(),
        None => None,
    };
    let cause = Cause {
        split: Split::by(condition, passes().chain(own).chain(unexplained)),
        first_passing: first_passing.cloned(),
        rivals: explanation.rivals.clone(),
        ..Cause::new(Pattern::Under(condition.clone()), own, runs)
    };
    cause.with_confidence(explanation.candidate.confidence())
}

fn everywhere(failures: &[Run], runs: &[Run]) -> Cause {
    let cause = Cause::new(Pattern::Everywhere, failures, runs);
    let Spread { systems, perls, .. } = cause.spread;
    let is_nearly_all = cause.split.inside.failing_share() >= NEARLY_ALL;
    cause.with_confidence(match failures.len() {
        5.. if is_nearly_all && systems > 1 && perls > 1 => Confidence::High,
        3.. if systems > 1 || perls > 1 => Confidence::Medium,
        _ => Confidence::Low,
    })
}

/// Whether the release is broken as a whole, so that what else the failures share is no cause.
fn prevails(everywhere: &Cause, others: &[Cause], scattered: &Cause, runs: &[Run]) -> bool {
    let share = everywhere.split.inside.failing_share();
    let (failing, all) = (&everywhere.spread, Spread::of(runs, runs));
    let is_most_of = |some: usize, all: usize| some == all || 2 * some > all;
    let is_widespread =
        is_most_of(failing.systems, all.systems) && is_most_of(failing.perls, all.perls);
    let rest_mostly_fails = scattered.split.inside.failing_share() >= 0.5;
    let others_are_weak = others.iter().all(|it| it.confidence == Confidence::Low);
    is_widespread && (share >= MOST && rest_mostly_fails || share >= NEARLY_ALL && others_are_weak)
}

/// That nothing was found is never sure, since reports tell only so much. It counts for more if
/// many failures were read in full, and each has a pass with its system and Perl that was too.
fn scattered(failures: &[Run], runs: &[Run]) -> Cause {
    let passes = runs
        .iter()
        .filter(|it| !it.has_failed() && it.report.is_some());
    let passing = BTreeSet::from_iter(passes.map(|it| (it.system(), &it.entry.perl)));
    let is_matched = |it: &&Run| passing.contains(&(it.system(), &it.entry.perl));
    let read = failures.iter().filter(|it| it.report.is_some());
    let confidence = match read.filter(is_matched).count() {
        10.. => Confidence::Medium,
        _ => Confidence::Low,
    };
    Cause::new(Pattern::Scattered, failures, runs).with_confidence(confidence)
}
