//! The clues that the combined locator weighs. `scripts/bench weights` prints the weights.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clue {
    /// The logarithm of the share of the failing tests that reach the line.
    FailureCoverage,
    /// The logarithm of the share that fails, of the tests that reach it.
    FailureRatio,
    /// How much better than the line one of its turns tells failing from passing tests.
    TellingTurn,
    /// How much better than the line the best line of its function does.
    TellingFunction,
    /// The share of the failures that came from it.
    Crash,
    /// The share of the failures that have it further up their stack.
    OnStack,
    /// How shortly before a line on the stacks it stands in its function.
    BeforeStack,
    /// It shares words with the failures' messages.
    InMessages,
    /// It shares words with the failing tests' names.
    InTestNames,
    /// It shares words with the tests' code, where that failed.
    InTestCode,
    /// Its function's name shares words with the failing tests' names.
    FunctionInTestNames,
    /// The logarithm of the number of its tokens.
    Length,
    Decides,
    Defines,
    /// It ran before the tests, and the first two clues are those of a line that uses its name.
    RanBefore,
    /// Mutants of it were tried. All that follow are of the best one.
    Tried,
    /// The share of the failures that the mutant changes in any way.
    Moves,
    /// How alike the failures stay, where it changes only their details.
    Alters,
    /// The same, if it breaks no passing test.
    AltersHarmlessly,
    /// The share of the failures that it removes.
    Mends,
    /// The same, if it breaks no passing test.
    MendsHarmlessly,
}

/// Each clue in its order, with its weight without mutants and with them.
pub const WEIGHTS: [(Clue, f64, f64); 21] = [
    (Clue::FailureCoverage, 2.0, 2.0),
    (Clue::FailureRatio, 1.0, 1.0),
    (Clue::TellingTurn, 1.0, 1.0),
    (Clue::TellingFunction, 0.0, 0.0),
    (Clue::Crash, 2.0, 2.0),
    (Clue::OnStack, 1.0, 1.0),
    (Clue::BeforeStack, 1.0, 1.0),
    (Clue::InMessages, 0.3, 0.3),
    (Clue::InTestNames, 0.3, 0.3),
    (Clue::InTestCode, 0.3, 0.3),
    (Clue::FunctionInTestNames, 0.3, 0.3),
    (Clue::Length, 0.5, 0.5),
    (Clue::Decides, 0.3, 0.3),
    (Clue::Defines, -1.0, -1.0),
    (Clue::RanBefore, -1.0, -1.0),
    (Clue::Tried, 0.0, -1.0),
    (Clue::Moves, 0.0, 1.0),
    (Clue::Alters, 0.0, 0.5),
    (Clue::AltersHarmlessly, 0.0, 0.5),
    (Clue::Mends, 0.0, 1.0),
    (Clue::MendsHarmlessly, 0.0, 1.0),
];

/// How likely the fault is on a changed line, if all failing tests reach one. It is not fitted,
/// since the faults of the benchmark come without a history.
pub const CHANCE_OF_CHANGED: f64 = 0.85;

#[derive(Clone, Default)]
pub struct Clues([f64; WEIGHTS.len()]);

impl Clues {
    pub fn get(&self, clue: Clue) -> f64 {
        self.0[clue as usize]
    }

    pub fn set(&mut self, clue: Clue, value: impl Into<f64>) {
        self.0[clue as usize] = value.into();
    }

    pub fn raise_to(&mut self, clue: Clue, value: f64) {
        self.set(clue, value.max(self.get(clue)));
    }

    pub fn all(&self) -> impl Iterator<Item = (Clue, f64)> {
        WEIGHTS.iter().map(|&(clue, ..)| (clue, self.get(clue)))
    }

    /// The logarithm of a number that is in proportion to the chance of a fault.
    pub fn weight(&self, with_mutants: bool) -> f64 {
        let terms = WEIGHTS
            .iter()
            .map(|&(clue, plain, deep)| self.get(clue) * if with_mutants { deep } else { plain });
        terms.sum()
    }
}
