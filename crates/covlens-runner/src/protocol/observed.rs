//! What the runtimes of one run have seen.

use std::collections::{BTreeMap, BTreeSet};

use covlens_model::{Group, Skipped, Test};

use crate::ProbedFile;

#[derive(Default)]
pub struct Observed {
    /// In the order that they began. Each one's suite is the name of the runtime that ran it.
    pub tests: Vec<Test>,
    /// Their suites are left for the caller to fill in.
    pub groups: Vec<Group>,
    pub counts: BTreeMap<u32, u64>,
    pub unobserved: BTreeSet<Skipped>,
    /// Why hits or tests may be missing.
    pub gaps: BTreeSet<String>,
    /// What else the user should know.
    pub notes: BTreeSet<String>,
    pub runtimes: BTreeSet<String>,
}

impl Observed {
    /// For a language whose code would otherwise seem to have been missed.
    pub(crate) fn note_unobserved(&mut self, files: &[ProbedFile], language: &str, reason: &str) {
        let files = files.iter().filter(|it| it.language == language);
        self.unobserved.extend(files.map(|file| Skipped {
            path: file.path.clone(),
            line: 1,
            reason: reason.to_owned(),
        }));
    }
}
