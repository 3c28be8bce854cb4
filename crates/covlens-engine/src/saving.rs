//! Makes a record the current one, alone or added to its predecessor.

use anyhow::{Result, anyhow, ensure};
use covlens_model::Record;
use covlens_store::{Sources, TestHits};

use crate::appending::{Addition, appended};
use crate::{Project, inputs};

pub enum Saving {
    New,
    Append(Addition),
    /// Keeps all hits of both, which must be of the same sources.
    Merge,
}

/// Returns what was stored.
pub fn save(
    project: &Project,
    mut record: Record,
    mut texts: Sources,
    saving: Saving,
) -> Result<Record> {
    let _lock = project.lock_current_record()?;
    let mut store = project.store()?;
    record.gather_reached();
    if !matches!(saving, Saving::New)
        && let Some(current) = store.current(TestHits::Load)?
    {
        record = match saving {
            Saving::Append(addition) => {
                let mut record = appended(project, current, record, &mut texts, addition)?;
                inputs::add_those_read(&project.root, &mut record);
                record
            }
            _ => merged(current, record)?,
        };
    }
    store.add(&record, &texts)?;
    Ok(record)
}

fn merged(current: Record, record: Record) -> Result<Record> {
    let label = record.origin.label.clone().or(current.origin.label.clone());
    let both = vec![current, record];
    ensure!(
        covlens_analysis::clashing_shards(&both).is_none(),
        "cannot add to the current record: it has shards of another run of `covlens mutate`"
    );
    let mut merged = covlens_analysis::merge(both).map_err(|conflict| {
        anyhow!(
            "cannot add to the current record: it is of another version of {}",
            conflict.path
        )
    })?;
    merged.origin.label = label;
    Ok(merged)
}
