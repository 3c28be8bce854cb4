//! Small faults that are put into the code on purpose, and whether the tests notice them.

use std::collections::BTreeSet;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{ContentHash, ProjectPath, Ratio, Span};

/// A kind of fault. All languages share these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Mutator {
    Boundary,
    NegatedComparison,
    InvertedCondition,
    Logical,
    Arithmetic,
    Constant,
    NegatedReturn,
    EmptiedReturn,
    RemovedStatement,
    RemovedCall,
}

impl Mutator {
    pub fn name(self) -> &'static str {
        match self {
            Self::Boundary => "boundary",
            Self::NegatedComparison => "negated-comparison",
            Self::InvertedCondition => "inverted-condition",
            Self::Logical => "logical",
            Self::Arithmetic => "arithmetic",
            Self::Constant => "constant",
            Self::NegatedReturn => "negated-return",
            Self::EmptiedReturn => "emptied-return",
            Self::RemovedStatement => "removed-statement",
            Self::RemovedCall => "removed-call",
        }
    }
}

/// It survives edits elsewhere, also in the same function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MutantId(pub [u8; 7]);

impl fmt::Display for MutantId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = self.0.iter();
        bytes.try_for_each(|byte| write!(formatter, "{byte:02x}"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mutant {
    pub id: MutantId,
    pub path: ProjectPath,
    pub span: Span,
    pub mutator: Mutator,
    pub replacement: String,
    /// Of the function that it is in, or else of its file.
    pub surroundings: ContentHash,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// It has not been tried yet.
    Pending,
    /// There is no killer if the tests could not be loaded, or if their runner names none.
    Killed {
        killer: Option<TestName>,
        message: String,
    },
    Survived,
    /// It ran into a limit of steps, time, memory or processes.
    TimedOut {
        test: Option<TestName>,
        limit: String,
    },
    NotCovered,
    DidNotCompile {
        message: String,
    },
    Skipped {
        reason: String,
        /// Whether a comment asks for that. If not, something stood in the way.
        is_wanted: bool,
    },
}

impl Verdict {
    pub fn untried(reason: String) -> Self {
        let is_wanted = false;
        Self::Skipped { reason, is_wanted }
    }

    /// Whether the tests noticed the mutant. `None` if it does not count.
    pub fn is_detected(&self) -> Option<bool> {
        match self {
            Self::Killed { .. } | Self::TimedOut { .. } => Some(true),
            Self::Survived | Self::NotCovered => Some(false),
            Self::Pending | Self::DidNotCompile { .. } | Self::Skipped { .. } => None,
        }
    }

    /// The test that noticed the mutant.
    pub fn witness(&self) -> Option<&TestName> {
        match self {
            Self::Killed { killer: test, .. } | Self::TimedOut { test, .. } => test.as_ref(),
            _ => None,
        }
    }

    pub fn witness_mut(&mut self) -> Option<&mut TestName> {
        match self {
            Self::Killed { killer: test, .. } | Self::TimedOut { test, .. } => test.as_mut(),
            _ => None,
        }
    }
}

/// Stands for all occurrences of the id, since no runner can pick one of them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TestName {
    pub suite: String,
    pub id: String,
}

/// What mutation testing found for the sources and tests of one record.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mutation {
    /// Sorted by path and place.
    pub mutants: Vec<Mutant>,
    /// Whether all sources were asked for, and not some files or lines.
    pub is_of_all_sources: bool,
    pub shards: Option<Shards>,
    /// The tests that could kill nothing.
    pub excused: BTreeSet<TestName>,
    /// How much longer than a few times its usual duration a test was given, at least.
    pub slack: Duration,
}

impl Mutation {
    /// Whether its score is that of the whole project.
    pub fn is_whole(&self) -> bool {
        self.is_of_all_sources
            && self.shards.iter().all(|it| it.missing().next().is_none())
            && self.mutants.iter().all(|it| it.verdict != Verdict::Pending)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shards {
    pub count: u32,
    /// The numbers of those that are here, from 1.
    pub present: BTreeSet<u32>,
    /// Of the ids of the mutants that they divide among them.
    pub plan: ContentHash,
}

impl Shards {
    pub const MAX_COUNT: u32 = 10_000;

    pub fn missing(&self) -> impl Iterator<Item = u32> {
        (1..=self.count).filter(|number| !self.present.contains(number))
    }
}

/// The share of the mutants that count which the tests noticed.
pub fn mutation_score<'a>(mutants: impl IntoIterator<Item = &'a Mutant>) -> Ratio {
    let verdicts = mutants.into_iter().map(|it| &it.verdict);
    Ratio::count(verdicts.filter_map(Verdict::is_detected))
}
