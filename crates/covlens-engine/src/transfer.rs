//! Moves records between machines.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use covlens_model::Record;
use covlens_store::{Sources, TestHits, archive};

use crate::saving::{Saving, save};
use crate::{Progress, Project, mirror};

pub struct ImportOptions {
    pub files: Vec<PathBuf>,
    pub append: bool,
    pub label: Option<String>,
}

pub fn export(project: &Project, destination: &Path) -> Result<()> {
    let record = project.current_record_as_stored(TestHits::Load)?;
    let store = project.store()?;
    let sources: Sources = (record.texts())
        .map(|it| Ok((it, store.source(it)?)))
        .collect::<Result<_>>()?;
    archive::write(&project.working_folder.join(destination), &record, &sources)
        .with_context(|| format!("cannot write {}", destination.display()))
}

/// Nothing is stored unless every file can be read.
pub fn import(
    project: &Project,
    options: &ImportOptions,
    progress: &dyn Progress,
) -> Result<Record> {
    let mut records = Vec::new();
    let mut sources = Sources::new();
    progress.begin("Importing", options.files.len());
    let outcome = options.files.iter().try_for_each(|path| {
        let read = || match path.is_dir() {
            true => mirror::read_logs(project, path).map(|draft| (draft.record, draft.texts)),
            false => archive::read(BufReader::new(File::open(path)?)),
        };
        let (record, texts) =
            read().with_context(|| format!("cannot import {}", path.display()))?;
        records.push(record);
        sources.extend(texts);
        progress.step();
        anyhow::Ok(())
    });
    progress.end();
    outcome?;

    let clash = covlens_analysis::clashing_shards(&records);
    let mut merged = covlens_analysis::merge(records).map_err(|conflict| {
        let (first, second) = conflict.records;
        anyhow!(
            "cannot merge {} and {}: they were recorded on different versions of {}",
            options.files[first].display(),
            options.files[second].display(),
            conflict.path
        )
    })?;
    if let Some((first, second)) = clash {
        bail!(
            "cannot merge {} and {}: they are shards of different runs of `covlens mutate`. Give \
             each shard the same sources, the same arguments and the same N",
            options.files[first].display(),
            options.files[second].display(),
        );
    }
    merged.origin.label = options.label.clone().or(merged.origin.label);
    let saving = if options.append {
        Saving::Merge
    } else {
        Saving::New
    };
    save(project, merged, sources, saving)
}
