//! Makes a record the current one, alone or added to its predecessor.

use std::collections::HashMap;

use anyhow::Result;
use covlens_model::{ProjectPath, Record};
use covlens_store::{Sources, TestHits};

use crate::Project;

#[derive(Clone, Copy, PartialEq)]
pub enum Saving {
    New,
    Append,
    /// For a command with no `--suite`: its tests replace their namesakes in whichever suite.
    AppendToKnownSuites,
}

/// Returns what was stored.
pub fn save(
    project: &Project,
    mut record: Record,
    texts: &Sources,
    saving: Saving,
) -> Result<Record> {
    let _lock = project.lock_current_record()?;
    let mut store = project.store()?;
    record.gather_reached();
    if saving != Saving::New
        && let Some(current) = store.current(TestHits::Load)?
    {
        if saving == Saving::AppendToKnownSuites {
            join_known_suites(&mut record, &current);
        }
        // Within the same scope, a file that the new record lacks is no longer a source.
        let is_same_scope = current.scopes == record.scopes;
        let keep = |path: &ProjectPath| !is_same_scope && path.under(&project.root).exists();
        record = covlens_analysis::append(current, record, keep);
    }
    store.add(&record, texts)?;
    Ok(record)
}

fn join_known_suites(new: &mut Record, current: &Record) {
    let known: HashMap<&str, &String> = current
        .tests
        .iter()
        .map(|it| (&*it.id, &it.suite))
        .collect();
    let Some(&suite) = new.tests.iter().find_map(|test| known.get(&*test.id)) else {
        return;
    };
    new.suites.clear();
    for test in &mut new.tests {
        test.suite
            .clone_from(known.get(&*test.id).unwrap_or(&suite));
    }
}
