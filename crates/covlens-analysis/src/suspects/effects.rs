//! What mutants do to failing tests.

use std::collections::BTreeSet;

use covlens_model::{Mutant, TestName};

/// What one mutant did.
#[derive(Clone, Debug)]
pub struct Effect {
    pub mutant: Mutant,
    /// For each failing test that it was tried on.
    pub shifts: Vec<(TestName, Shift)>,
    /// Whether it broke a passing test. Those run only for a mutant that alters or mends.
    pub does_harm: bool,
    /// With it, all commands ran whole, and passed.
    pub is_fix: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shift {
    Same,
    /// The test fails with the same kind of error. The number, up to 1, says how alike they are.
    Altered(f64),
    /// It fails in another way altogether.
    Replaced,
    Passed,
}

impl Shift {
    pub fn between(before: &str, after: &str) -> Self {
        if before == after {
            return Self::Same;
        }
        if kind_of(before) != kind_of(after) {
            return Self::Replaced;
        }
        let (before, after) = (pieces(before), pieces(after));
        let shared = before.intersection(&after).count();
        Self::Altered(2.0 * shared as f64 / (before.len() + after.len()).max(1) as f64)
    }

    pub fn is_promising(self) -> bool {
        matches!(self, Self::Altered(_) | Self::Passed)
    }
}

/// Runners start a message with the error's type, or with the place of the assertion.
fn kind_of(message: &str) -> &str {
    match message.split([':', ' ', '\n']).next().unwrap_or_default() {
        // pytest leaves out the type where an assertion has no explanation.
        "assert" => "AssertionError",
        kind => kind,
    }
}

fn pieces(message: &str) -> BTreeSet<&[u8]> {
    message.as_bytes().windows(4).collect()
}
