//! Compares a record with the work tree.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::Result;
use covlens_model::{ContentHash, ProjectPath, Record};
use rayon::prelude::*;

use crate::{Project, inputs, sources};

/// The sources that were edited, removed or added since the record was made.
pub fn changed_sources(project: &Project, record: &Record) -> Result<BTreeSet<ProjectPath>> {
    let mut present = BTreeMap::new();
    for patterns in &record.scopes {
        let selected = sources::select(project, patterns)?.sources;
        present.extend(
            selected
                .into_iter()
                .map(|source| (source.path, source.hash)),
        );
    }

    let mut changed = BTreeSet::new();
    for file in &record.files {
        let read = || {
            Some(ContentHash::of(
                &fs::read(file.path.under(&project.root)).ok()?,
            ))
        };
        let now = present.remove(&file.path);
        if file.source.is_some() && file.source != now.or_else(read) {
            changed.insert(file.path.clone());
        }
    }
    changed.extend(present.into_keys());
    Ok(changed)
}

/// The files of tests and their helpers that were edited or removed since the record was made.
/// New ones are not looked for, since they can only add coverage.
pub fn changed_tests(project: &Project, record: &Record) -> Vec<ProjectPath> {
    let recorded = record.inputs.as_deref().unwrap_or_default();
    let code = recorded.par_iter().filter(|input| input.has_text);
    let changed = code.filter(|input| {
        let now = inputs::read(&project.root, input.path.clone(), false);
        now.is_none_or(|it| it.hash != input.hash)
    });
    changed.map(|input| input.path.clone()).collect()
}
