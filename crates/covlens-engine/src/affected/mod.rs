//! The pipelines behind `covlens affected`.

mod absentees;
mod edits;
mod listing;
mod neighbours;
mod rerun;
mod watching;

use std::collections::HashSet;

use anyhow::{Result, ensure};
use covlens_model::{Record, Suite};

pub use listing::{Affected, AffectedTest, affected};
pub use rerun::run_affected;
pub use watching::Fingerprint;

use crate::impact::Impact;

#[derive(Clone, Default)]
pub struct AffectedOptions {
    /// What has changed since this revision counts too.
    pub base: Option<String>,
    pub suite: Option<String>,
    pub keep_parallel: bool,
    pub prints_to_stderr: bool,
}

impl AffectedOptions {
    fn includes(&self, suite: &str) -> bool {
        self.suite.as_ref().is_none_or(|name| name == suite)
    }

    fn check_against(&self, record: &Record) -> Result<()> {
        if let Some(name) = &self.suite {
            let names: Vec<_> = record.suites.iter().map(|it| &it.name).collect();
            ensure!(
                names.contains(&name),
                "the record has no suite named `{name}`; it has {names:?}"
            );
        }
        Ok(())
    }
}

/// The suites that must run whole, since their runners name no tests.
fn suites_without_tests<'r>(record: &'r Record, impact: &Impact) -> Vec<&'r Suite> {
    let with_tests: HashSet<&str> = record.tests.iter().map(|it| &*it.suite).collect();
    let matters = impact.changes.iter().any(|change| change.may_matter());
    let suites = record.suites.iter();
    suites
        .filter(|it| matters && !with_tests.contains(&*it.name))
        .collect()
}
