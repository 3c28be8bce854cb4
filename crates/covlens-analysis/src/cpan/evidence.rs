//! How strongly passes and failures speak for a condition.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub};

use covlens_model::cpan::Grade;

use super::condition::{Condition, Run};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub failed: usize,
    pub passed: usize,
}

/// The runs in which a condition holds, and those in which it is known not to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Split {
    pub inside: Tally,
    pub outside: Tally,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    Low,
    Medium,
    High,
}

impl Confidence {
    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }
}

impl Tally {
    pub(super) fn of(run: &Run) -> Self {
        Self::of_grade(run.entry.grade)
    }

    pub fn of_grade(grade: Grade) -> Self {
        Self {
            failed: usize::from(grade.is_failure()),
            passed: usize::from(grade == Grade::Pass),
        }
    }

    pub fn total(self) -> usize {
        self.failed + self.passed
    }

    pub fn failing_share(self) -> f64 {
        self.failed as f64 / self.total().max(1) as f64
    }

    /// Of these outcomes, if each run fails by the same chance.
    fn log_likelihood(self) -> f64 {
        let term = |count: usize| match count {
            0 => 0.0,
            _ => count as f64 * (count as f64 / self.total() as f64).ln(),
        };
        term(self.failed) + term(self.passed)
    }
}

impl Split {
    pub(super) fn by<'a>(condition: &Condition, runs: impl Iterator<Item = &'a Run<'a>>) -> Self {
        let mut split = Self::default();
        for run in runs {
            match condition.holds_for(run) {
                Some(true) => split.inside += Tally::of(run),
                Some(false) => split.outside += Tally::of(run),
                None => {}
            }
        }
        split
    }

    pub fn both(self) -> Tally {
        self.inside + self.outside
    }

    /// How much better two rates of failure explain the runs than one: a log-likelihood ratio.
    pub(super) fn fit(self) -> f64 {
        if self.inside.failing_share() <= self.outside.failing_share() {
            return 0.0;
        }
        self.inside.log_likelihood() + self.outside.log_likelihood() - self.both().log_likelihood()
    }

    /// The chance that failures strewn at random put at least so many inside: Fisher's exact test.
    pub(super) fn chance(self) -> f64 {
        let (all, drawn) = (self.both(), self.inside.total());
        let mut log_term = log_choose(all.failed, self.inside.failed)
            + log_choose(all.passed, self.inside.passed)
            - log_choose(all.total(), drawn);
        let mut chance = log_term.exp();
        for moved in 0..self.inside.passed.min(self.outside.failed) {
            let fewer = (self.inside.passed - moved) as f64 * (self.outside.failed - moved) as f64;
            let more =
                (self.inside.failed + moved + 1) as f64 * (self.outside.passed + moved + 1) as f64;
            log_term += (fewer / more).ln();
            chance += log_term.exp();
        }
        chance
    }
}

fn log_choose(all: usize, chosen: usize) -> f64 {
    let factors = (0..chosen.min(all - chosen)).map(|it| (all - it) as f64 / (it + 1) as f64);
    factors.map(f64::ln).sum()
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            failed: self.failed + other.failed,
            passed: self.passed + other.passed,
        }
    }
}

impl Sub for Tally {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            failed: self.failed - other.failed,
            passed: self.passed - other.passed,
        }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chance_is_the_tail_of_the_hypergeometric_distribution() {
        let tally = |failed, passed| Tally { failed, passed };
        let chance = |inside, outside| Split { inside, outside }.chance();
        // There are 70 ways to choose four of eight, and 16 of them have three of the four failures.
        assert!((chance(tally(4, 0), tally(0, 4)) - 1.0 / 70.0).abs() < 1e-12);
        assert!((chance(tally(3, 1), tally(1, 3)) - 17.0 / 70.0).abs() < 1e-12);
        assert!((chance(tally(0, 4), tally(4, 0)) - 1.0).abs() < 1e-12);
    }
}
