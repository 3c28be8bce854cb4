//! The textbook locators.

use super::formula::Formula;

/// `ef` of the `failing` tests reach a place, and `ep` of the `passing` ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub ef: u32,
    pub ep: u32,
    pub failing: u32,
    pub passing: u32,
}

#[derive(Clone, Debug)]
pub enum Locator {
    /// Weighs all clues.
    Combined,
    SingleMethod,
    Textbook(fn(Counts) -> f64),
    Formula(Formula),
}

pub const COMBINED: &str = "combined";

/// Each formula divides whole numbers once, so that equal values come out equal.
pub const LOCATORS: [(&str, Locator); 9] = [
    (COMBINED, Locator::Combined),
    ("failure-ratio", Locator::Textbook(Counts::failure_ratio)),
    ("failure-coverage", Locator::Textbook(Counts::coverage)),
    ("accountability", Locator::Textbook(Counts::accountability)),
    ("ochiai", Locator::Textbook(Counts::ochiai)),
    ("tarantula", Locator::Textbook(Counts::tarantula)),
    ("dstar", Locator::Textbook(Counts::dstar)),
    ("op2", Locator::Textbook(Counts::op2)),
    ("single-method", Locator::SingleMethod),
];

fn ratio(dividend: f64, divisor: f64) -> f64 {
    if dividend == 0.0 {
        0.0
    } else {
        dividend / divisor
    }
}

impl Counts {
    fn numbers(self) -> [f64; 4] {
        [self.ef, self.ep, self.failing, self.passing].map(f64::from)
    }

    pub fn failure_ratio(self) -> f64 {
        let [ef, ep, ..] = self.numbers();
        ratio(ef, ef + ep)
    }

    pub fn coverage(self) -> f64 {
        let [ef, _, failing, _] = self.numbers();
        ratio(ef, failing)
    }

    fn accountability(self) -> f64 {
        let [ef, ep, failing, _] = self.numbers();
        ratio(ef * ef, failing * (ef + ep))
    }

    pub fn ochiai(self) -> f64 {
        self.accountability().sqrt()
    }

    fn tarantula(self) -> f64 {
        let [ef, ep, failing, passing] = self.numbers();
        let passing = passing.max(1.0);
        ratio(ef * passing, ef * passing + ep * failing)
    }

    fn dstar(self) -> f64 {
        let [ef, ep, failing, _] = self.numbers();
        ratio(ef * ef, ep + failing - ef)
    }

    fn op2(self) -> f64 {
        let [ef, ep, _, passing] = self.numbers();
        ratio(ef * (passing + 1.0) - ep, passing + 1.0)
    }
}

/// Drops the last bits, in which two ways to the same value may differ.
pub fn rounded(score: f64) -> f64 {
    format!("{score:.12e}").parse().unwrap_or(score) + 0.0
}
