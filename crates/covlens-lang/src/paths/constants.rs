//! Works out the tests whose result is fixed by constants.

use std::collections::HashMap;

#[derive(Clone, Copy)]
pub enum Constant {
    Integer(i64),
    /// Any other value, of which only the truth is known.
    Truth(bool),
}

/// Names that have one value throughout a file.
pub type Constants = HashMap<String, Constant>;

pub enum Test {
    /// Evaluating it may change any variable.
    Unknown,
    Constant(Constant),
    Name(String),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
    Compare(Box<Test>, Comparison, Box<Test>),
    /// Of a loop over a collection: whether that has any items, if it is known.
    HasItems(Option<bool>),
}

#[derive(Clone, Copy)]
pub struct Comparison(fn(&i64, &i64) -> bool);

/// A value that holds on the paths whose start has a number below `start_limit`.
#[derive(Clone, Copy)]
pub struct Known<T> {
    pub value: T,
    pub start_limit: usize,
}

/// What the statements just before the place at hand have assigned.
pub struct Values<'a> {
    pub constants: &'a Constants,
    pub assigned: HashMap<String, Known<Constant>>,
}

impl Constant {
    pub fn is_true(self) -> bool {
        match self {
            Self::Integer(number) => number != 0,
            Self::Truth(truth) => truth,
        }
    }
}

impl Comparison {
    pub fn spelled(operator: &str) -> Option<Self> {
        Some(Self(match operator {
            "==" | "===" => i64::eq,
            "!=" | "!==" => i64::ne,
            "<" => i64::lt,
            "<=" => i64::le,
            ">" => i64::gt,
            ">=" => i64::ge,
            _ => return None,
        }))
    }
}

impl Test {
    pub fn comparing(left: Self, operator: &str, right: Self) -> Self {
        match Comparison::spelled(operator) {
            Some(comparison) => Self::Compare(left.into(), comparison, right.into()),
            None => Self::Unknown,
        }
    }

    pub fn constant(&self) -> Option<Constant> {
        match self {
            Self::Constant(constant) => Some(*constant),
            _ => None,
        }
    }

    pub fn always_holds(&self) -> bool {
        self.constant().is_some_and(Constant::is_true)
    }

    pub(super) fn may_assign(&self) -> bool {
        match self {
            Self::Unknown | Self::HasItems(_) => true,
            Self::Constant(_) | Self::Name(_) => false,
            Self::Not(test) => test.may_assign(),
            Self::All(tests) | Self::Any(tests) => tests.iter().any(Self::may_assign),
            Self::Compare(left, _, right) => left.may_assign() || right.may_assign(),
        }
    }
}

impl<T> Known<T> {
    fn always(value: T) -> Self {
        Self {
            value,
            start_limit: usize::MAX,
        }
    }

    fn with<U>(self, value: U) -> Known<U> {
        Known {
            value,
            start_limit: self.start_limit,
        }
    }
}

impl Values<'_> {
    pub fn truth_of(&self, test: &Test) -> Option<Known<bool>> {
        match test {
            Test::Unknown | Test::HasItems(_) => None,
            Test::Not(test) => self.truth_of(test).map(|it| it.with(!it.value)),
            Test::All(tests) => self.settled_by(false, tests),
            Test::Any(tests) => self.settled_by(true, tests),
            Test::Compare(left, Comparison(holds), right) => {
                let (left, right) = (self.integer_of(left)?, self.integer_of(right)?);
                Some(Known {
                    value: holds(&left.value, &right.value),
                    start_limit: left.start_limit.min(right.start_limit),
                })
            }
            Test::Constant(_) | Test::Name(_) => {
                self.value_of(test).map(|it| it.with(it.value.is_true()))
            }
        }
    }

    /// One operand with the `decisive` truth is enough, and otherwise all must be known.
    fn settled_by(&self, decisive: bool, tests: &[Test]) -> Option<Known<bool>> {
        let truths = Vec::from_iter(tests.iter().map(|it| self.truth_of(it)));
        let deciding = truths.iter().flatten().filter(|it| it.value == decisive);
        deciding
            .max_by_key(|it| it.start_limit)
            .copied()
            .or_else(|| {
                let all: Vec<_> = truths.iter().copied().collect::<Option<_>>()?;
                all.into_iter().min_by_key(|it| it.start_limit)
            })
    }

    fn value_of(&self, test: &Test) -> Option<Known<Constant>> {
        match test {
            Test::Name(name) => match self.constants.get(name) {
                Some(&constant) => Some(Known::always(constant)),
                None => self.assigned.get(name).copied(),
            },
            _ => test.constant().map(Known::always),
        }
    }

    fn integer_of(&self, test: &Test) -> Option<Known<i64>> {
        let known = self.value_of(test)?;
        match known.value {
            Constant::Integer(number) => Some(known.with(number)),
            Constant::Truth(_) => None,
        }
    }
}
