//! What a record holds only if other tools' reports went into it.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{ContentHash, Group, Hits, ProjectPath, Ratio, Span, Totals};

/// The share of a record that came with one label.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Platform {
    pub label: String,
    /// The slots of the code that it has, reached or not.
    pub known: Hits,
    pub reached: Hits,
    /// Its figures for each file, which stand where it or the record has only a summary.
    pub summaries: BTreeMap<ProjectPath, Totals>,
}

impl Group {
    /// The runtime of tests whose hits come from a report.
    pub const REPORTED_COVERAGE: &str = "reported coverage";
    /// The runtime of tests of which a report gives only the result.
    pub const REPORTED_RESULTS: &str = "reported results";

    pub fn is_reported(&self) -> bool {
        [Self::REPORTED_COVERAGE, Self::REPORTED_RESULTS].contains(&&*self.runtime)
    }
}

/// What another tool's mutation testing found in one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReportedMutation {
    pub path: ProjectPath,
    /// Of the project's file when the report came in, if there was one.
    pub source: Option<ContentHash>,
    /// As the report gives it, or else as the project had it.
    pub text: Option<String>,
    pub language: String,
    /// Sorted.
    pub mutants: Vec<ReportedMutant>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ReportedMutant {
    pub line: u32,
    /// Its columns start at 0 and count UTF-16 units, as reports do.
    pub span: Option<Span>,
    pub mutator: String,
    pub replacement: Option<String>,
    pub description: Option<String>,
    /// How many earlier mutants of its report are alike in all of the above.
    pub occurrence: u32,
    pub status: MutantStatus,
    pub id: Option<String>,
    pub reason: Option<String>,
    pub killed_by: Vec<String>,
    pub covered_by: Vec<String>,
}

/// Named as in Stryker's schema. Where two reports disagree, the later variant stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum MutantStatus {
    #[default]
    Pending,
    Ignored,
    CompileError,
    RuntimeError,
    NoCoverage,
    Survived,
    Timeout,
    Killed,
}

impl MutantStatus {
    /// In the order that they are shown.
    pub const ALL: [Self; 8] = [
        Self::Killed,
        Self::Timeout,
        Self::Survived,
        Self::NoCoverage,
        Self::CompileError,
        Self::RuntimeError,
        Self::Ignored,
        Self::Pending,
    ];

    /// As `mutate` calls its own verdicts.
    pub fn name(self) -> &'static str {
        match self {
            Self::Killed => "killed",
            Self::Timeout => "timed out",
            Self::Survived => "survived",
            Self::NoCoverage => "not covered",
            Self::CompileError => "did not compile",
            Self::RuntimeError => "failed to run",
            Self::Ignored => "skipped",
            Self::Pending => "pending",
        }
    }

    /// `None` if it does not count.
    pub fn is_detected(self) -> Option<bool> {
        (self >= Self::NoCoverage).then_some(self >= Self::Timeout)
    }
}

impl ReportedMutant {
    /// Orders by place and change, whatever became of them.
    pub fn compare_change(&self, other: &Self) -> Ordering {
        (self.line, self.span, &self.mutator)
            .cmp(&(other.line, other.span, &other.mutator))
            .then_with(|| self.replacement.cmp(&other.replacement))
            .then_with(|| self.description.cmp(&other.description))
    }
}

impl ReportedMutation {
    pub fn score<'a>(files: impl IntoIterator<Item = &'a Self>) -> Ratio {
        let mutants = files.into_iter().flat_map(|file| &file.mutants);
        Ratio::count(mutants.filter_map(|it| it.status.is_detected()))
    }
}
