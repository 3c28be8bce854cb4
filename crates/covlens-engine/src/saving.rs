//! Makes a record the current one, alone or added to its predecessor.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, anyhow};
use covlens_model::{ProjectPath, Record};
use covlens_store::{Sources, TestHits};

use crate::Project;

#[derive(Clone, Copy, PartialEq)]
pub enum Saving {
    New,
    Append,
    /// For a command with no `--suite`: its tests replace their namesakes in any suite of its folder.
    AppendToKnownSuites,
    /// Keeps all hits of both, which must be of the same sources.
    Merge,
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
        record = join(project, current, record, saving)?;
    }
    store.add(&record, texts)?;
    Ok(record)
}

fn join(project: &Project, current: Record, mut record: Record, saving: Saving) -> Result<Record> {
    if saving == Saving::Merge {
        let label = record.origin.label.clone().or(current.origin.label.clone());
        let mut merged = covlens_analysis::merge(vec![current, record]).map_err(|conflict| {
            anyhow!(
                "cannot add to the current record: it is of another version of {}",
                conflict.path
            )
        })?;
        merged.origin.label = label;
        return Ok(merged);
    }
    if saving == Saving::AppendToKnownSuites {
        join_known_suites(&mut record, &current);
    }
    // Within the same scope, a file that the new record lacks is no longer a source.
    let is_same_scope = current.scopes == record.scopes;
    let keep = |path: &ProjectPath| !is_same_scope && path.under(&project.root).exists();
    Ok(covlens_analysis::append(current, record, keep))
}

/// Ids mean the same only among suites that run from the same folder.
fn join_known_suites(new: &mut Record, current: &Record) {
    let neighbours = current
        .suites
        .iter()
        .filter(|it| new.suites.iter().any(|own| own.dir == it.dir));
    let neighbours: HashSet<&String> = neighbours.map(|suite| &suite.name).collect();
    let known = current
        .tests
        .iter()
        .filter(|test| neighbours.contains(&test.suite));
    let known: HashMap<&str, &String> = known.map(|test| (&*test.id, &test.suite)).collect();
    let Some(&suite) = new.tests.iter().find_map(|test| known.get(&*test.id)) else {
        return;
    };
    new.suites.clear();
    for test in &mut new.tests {
        test.suite
            .clone_from(known.get(&*test.id).unwrap_or(&suite));
    }
}
