//! Makes a record the current one, alone or added to its predecessor.

use anyhow::{Result, anyhow, ensure};
use covlens_model::Record;
use covlens_store::{Sources, TestHits};

use crate::appending::{Addition, appended};
use crate::importing::Findings;
use crate::{Project, inputs, lcov_file};

pub enum Saving {
    New,
    Append(Addition),
    /// A new record, with the results that came with it.
    Import(Findings),
    /// Keeps all hits of both, which must be of the same sources.
    Merge(Findings),
    /// The results go to the current record. Only if there is none, they go to the given one.
    Join(Findings),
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
    let current = match saving {
        Saving::New | Saving::Import(_) => None,
        _ => store.current(TestHits::Load)?,
    };
    let findings = match (saving, current) {
        (Saving::Append(addition), Some(current)) => {
            record = appended(project, current, record, &mut texts, addition)?;
            inputs::add_those_read(&project.root, &mut record);
            None
        }
        (Saving::Merge(findings), Some(current)) => {
            record = merged(current, record)?;
            Some(findings)
        }
        (Saving::Join(findings), Some(current)) => {
            record = current;
            Some(findings)
        }
        (Saving::Import(it) | Saving::Merge(it) | Saving::Join(it), _) => Some(it),
        (Saving::New | Saving::Append(_), _) => None,
    };
    if let Some(findings) = findings {
        findings.add_to(&mut record);
    }
    lcov_file::drop_from_inputs(project, &mut record);
    store.add(&record, &texts)?;
    lcov_file::refresh(project, &record);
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
    merged.origin.label = label.filter(|_| merged.platforms.len() < 2);
    Ok(merged)
}
