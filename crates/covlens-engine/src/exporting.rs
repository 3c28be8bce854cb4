//! Writes the current record as one file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use covlens_model::{ProjectPath, Record};
use covlens_store::{Sources, TestHits, archive};

use crate::Project;
use crate::parsing::language_of;

pub fn export(project: &Project, destination: &Path) -> Result<()> {
    let record = project.current_record_as_stored(TestHits::Load)?;
    let path = project.working_folder.join(destination);
    ensure!(
        !is_code(project, &record, &path),
        "{} is part of the project's code; `export` takes the name of the file to write",
        destination.display()
    );
    let store = project.store()?;
    let sources: Sources = (record.texts())
        .map(|it| Ok((it, store.source(it)?)))
        .collect::<Result<_>>()?;
    archive::write(&path, &record, &sources)
        .with_context(|| format!("cannot write {}", destination.display()))
}

fn is_code(project: &Project, record: &Record, path: &Path) -> bool {
    let within = project.relative(path).filter(|_| path.is_file());
    let within = within.and_then(|it| ProjectPath::from_relative(&it));
    within.is_some_and(|it| record.file(&it).is_some() || language_of(&it, None).is_some())
}
