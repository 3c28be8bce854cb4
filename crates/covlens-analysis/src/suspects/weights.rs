//! The clues that the combined locator weighs. `scripts/bench weights` prints the weights.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clue {
    /// The logarithm of the share of the failing tests that reach the line.
    FailureCoverage,
    /// The logarithm of the share that fails, of the tests that reach it.
    FailureRatio,
    /// Less the logarithm of its rank by those two and its turns. Where nearly all tests fail, a
    /// small lead in them says much.
    Standing,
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
    /// Its function's name shares words with the failing tests' names.
    FunctionInTestNames,
    /// The logarithm of the number of its tokens.
    Length,
    Decides,
    Defines,
    /// It ran before the tests, and the first two clues are those of a line that uses its name.
    RanBefore,
    /// The share of the errors whose message names the function or class that it declares.
    Named,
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
    /// It makes the whole suite pass. Its weight is chosen, not fitted.
    Fixes,
}

/// Each clue in its order, with its weight without mutants and with them.
pub const WEIGHTS: [(Clue, f64, f64); 23] = [
    (Clue::FailureCoverage, 0.40, 0.39),
    (Clue::FailureRatio, 0.25, 0.24),
    (Clue::Standing, 0.73, 0.65),
    (Clue::TellingTurn, 0.00, 0.00),
    (Clue::TellingFunction, 0.68, 0.58),
    (Clue::Crash, 2.23, 2.25),
    (Clue::OnStack, 0.97, 0.96),
    (Clue::BeforeStack, 0.48, 0.47),
    (Clue::InMessages, 0.87, 0.88),
    (Clue::InTestNames, 0.52, 0.35),
    (Clue::FunctionInTestNames, 0.03, 0.03),
    (Clue::Length, 0.21, 0.14),
    (Clue::Decides, 0.09, -0.01),
    (Clue::Defines, 0.35, 0.42),
    (Clue::RanBefore, -0.96, -0.81),
    (Clue::Named, 0.82, 0.87),
    (Clue::Tried, 0.00, 0.15),
    (Clue::Moves, 0.00, 0.00),
    (Clue::Alters, 0.00, 0.96),
    (Clue::AltersHarmlessly, 0.00, 0.35),
    (Clue::Mends, 0.00, 1.39),
    (Clue::MendsHarmlessly, 0.00, 1.43),
    (Clue::Fixes, 0.00, 2.00),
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
