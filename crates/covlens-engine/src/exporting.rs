//! Writes the current record as one file.

use std::path::Path;

use anyhow::{Context, Result};
use covlens_store::{Sources, TestHits, archive};

use crate::Project;

pub fn export(project: &Project, destination: &Path) -> Result<()> {
    let record = project.current_record_as_stored(TestHits::Load)?;
    let store = project.store()?;
    let sources: Sources = (record.texts())
        .map(|it| Ok((it, store.source(it)?)))
        .collect::<Result<_>>()?;
    archive::write(&project.working_folder.join(destination), &record, &sources)
        .with_context(|| format!("cannot write {}", destination.display()))
}
