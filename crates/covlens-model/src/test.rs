use serde::{Deserialize, Serialize};

use crate::{Hits, ProjectPath, TestName, Uses};

/// One test, known by (suite, id, occurrence), since runners repeat ids.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub suite: String,
    pub id: String,
    pub occurrence: u32,
    pub outcome: Outcome,
    pub duration_micros: u64,
    pub message: Option<String>,
    /// The failure's stack within the project, outermost first.
    pub frames: Vec<Frame>,
    /// The file that declares it, if its runner tells.
    pub home: Option<ProjectPath>,
    /// The index of its group in the record.
    pub group: u32,
    /// Why it must run again, if the record has moved on past a change that affects it.
    pub owed: Option<String>,
    pub hits: Hits,
    pub uses: Uses,
}

impl Test {
    /// A test that has no result yet.
    pub fn begun(suite: String, id: String) -> Self {
        Self {
            suite,
            id,
            occurrence: 0,
            outcome: Outcome::Interrupted,
            duration_micros: 0,
            message: None,
            frames: Vec::new(),
            home: None,
            group: 0,
            owed: None,
            hits: Hits::new(),
            uses: Uses::default(),
        }
    }

    pub fn name(&self) -> TestName {
        TestName {
            suite: self.suite.clone(),
            id: self.id.clone(),
        }
    }

    /// Whether it must run again even if nothing changes.
    pub fn is_due(&self) -> bool {
        self.owed.is_some() || self.outcome.is_bad()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Frame {
    pub path: ProjectPath,
    pub line: u32,
}

/// Ordered by weight: where two records disagree about a test, the later variant stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Outcome {
    /// A report says what the test reached, but none says how it ended.
    Unknown,
    Skipped,
    Passed,
    ExpectedFailure,
    Flaky,
    Interrupted,
    Error,
    Failed,
}

impl Outcome {
    const ALL: [Self; 8] = [
        Self::Unknown,
        Self::Skipped,
        Self::Passed,
        Self::ExpectedFailure,
        Self::Flaky,
        Self::Interrupted,
        Self::Error,
        Self::Failed,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            Self::Skipped => "skipped",
            Self::Passed => "passed",
            Self::ExpectedFailure => "expected-failure",
            Self::Flaky => "flaky",
            Self::Interrupted => "interrupted",
            Self::Error => "error",
            Self::Failed => "failed",
        }
    }

    /// Whether the test failed, or did not get as far as that.
    pub fn is_bad(self) -> bool {
        self >= Self::Interrupted
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|outcome| outcome.name() == name)
    }
}
