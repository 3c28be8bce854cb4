//! How much of something is covered.

use std::iter::Sum;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ratio {
    pub covered: u64,
    pub total: u64,
}

impl Ratio {
    pub fn count(verdicts: impl IntoIterator<Item = bool>) -> Self {
        let mut ratio = Self::default();
        for covered in verdicts {
            ratio.covered += u64::from(covered);
            ratio.total += 1;
        }
        ratio
    }

    /// `None` where there is nothing to cover.
    pub fn percent(self) -> Option<f64> {
        (self.total > 0).then(|| 100.0 * self.covered as f64 / self.total as f64)
    }
}

impl Sum for Ratio {
    fn sum<I: Iterator<Item = Self>>(ratios: I) -> Self {
        ratios.fold(Self::default(), |a, b| Self {
            covered: a.covered.saturating_add(b.covered),
            total: a.total.saturating_add(b.total),
        })
    }
}

/// A ratio for each measure, or `None` where it was not measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Totals {
    pub lines: Option<Ratio>,
    pub statements: Option<Ratio>,
    pub branches: Option<Ratio>,
    pub conditions: Option<Ratio>,
    pub functions: Option<Ratio>,
    pub paths: Option<Ratio>,
}

impl Totals {
    /// What a gate on lines judges: a summary may count statements and no lines.
    pub fn gated(&self) -> Ratio {
        self.lines.or(self.statements).unwrap_or_default()
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        let pairs = [
            (&mut self.lines, other.lines),
            (&mut self.statements, other.statements),
            (&mut self.branches, other.branches),
            (&mut self.conditions, other.conditions),
            (&mut self.functions, other.functions),
            (&mut self.paths, other.paths),
        ];
        for (sum, addend) in pairs {
            if let Some(addend) = addend {
                *sum = Some(sum.iter().copied().chain([addend]).sum());
            }
        }
    }
}
