//! The tests whose failure says nothing about a mutant.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use covlens_model::{Outcome, Record, TestName};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::{Project, portable};

/// What may follow a name in the id of a test within it, or of one of its cases.
const WITHIN: [&str; 5] = ["", "::*", "/*", " > *", "[[]*"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Excuse {
    Failing,
    Flaky,
    Quarantined,
}

pub type Excused = BTreeMap<TestName, Excuse>;

pub fn in_record(
    project: &Project,
    record: &Record,
    warnings: &mut BTreeSet<String>,
) -> Result<Excused> {
    let patterns = &project.settings.quarantine;
    let quarantine = matcher(patterns).context("cannot use `quarantine` in covlens.toml")?;
    let mut unused: BTreeSet<usize> = (0..patterns.len()).collect();
    let mut excused = Excused::new();
    for test in &record.tests {
        let matches = quarantine.matches(portable::local_test_id(&project.root, &test.id));
        for index in &matches {
            unused.remove(&(index / WITHIN.len()));
        }
        let excuse = match test.outcome {
            _ if !matches.is_empty() => Excuse::Quarantined,
            Outcome::Flaky => Excuse::Flaky,
            outcome if outcome.is_bad() => Excuse::Failing,
            _ => continue,
        };
        excused.insert(test.name(), excuse);
    }
    for pattern in unused.into_iter().map(|index| &patterns[index]) {
        warnings.insert(format!(
            "`{pattern}` under `quarantine` matches no test; `covlens tests` lists their ids"
        ));
    }
    Ok(excused)
}

/// Only `*` is special, since ids are full of brackets.
fn matcher(patterns: &[String]) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let pieces: Vec<String> = pattern.trim().split('*').map(globset::escape).collect();
        for ending in WITHIN {
            let glob = pieces.join("*") + ending;
            set.add(GlobBuilder::new(&glob).backslash_escape(false).build()?);
        }
    }
    Ok(set.build()?)
}
