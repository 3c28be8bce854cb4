//! The verdicts that hold for a record, without trying any mutant.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;
use covlens_model::{Mutation, Record, Verdict};
use covlens_store::Sources;

use super::excuses;
use super::inventory::Inventory;
use super::reuse::Earlier;
use crate::Project;
use crate::differences::load_texts;

/// Its own, or else those that `mutate` would reuse. The last run's other mutants are pending.
pub fn lasting_mutation(
    project: &Project,
    record: &Record,
    texts: &mut Sources,
) -> Result<Option<Mutation>> {
    let is_finished = |it: &&Mutation| it.mutants.iter().all(|it| it.verdict != Verdict::Pending);
    if let Some(own) = record.mutation.as_ref().filter(is_finished) {
        return Ok(Some(own.clone()));
    }
    if record.files.is_empty() || record.is_imported() {
        return Ok(record.mutation.clone());
    }
    let earlier = Earlier::load(project, record, texts, Duration::ZERO)?;
    if earlier.paths().next().is_none() {
        return Ok(None);
    }
    load_texts(project, record.texts(), texts)?;
    let excused = excuses::in_record(project, record, &mut BTreeSet::new())?;
    let all_paths = record.files.iter().map(|it| &it.path);
    let mut inventory = Inventory::of(record, texts, all_paths.collect())?;
    earlier.hand_down(record, texts, &excused, &mut inventory, |_| true)?;

    let count = inventory.entries.len();
    let mutants = inventory.entries.into_iter().map(|it| it.mutant);
    let mutants = Vec::from_iter(mutants.filter(|it| earlier.has(it.id)));
    Ok(Some(Mutation {
        is_of_all_sources: mutants.len() == count,
        mutants,
        excused: excused.into_keys().collect(),
        ..Mutation::default()
    }))
}
