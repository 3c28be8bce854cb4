//! The pipeline behind `covlens dashboard`: put every question to one record, and write the site.

mod copies;
mod figures;
mod folder;
mod suspicion;

use std::panic::resume_unwind;
use std::path::PathBuf;
use std::thread;

use anyhow::{Result, ensure};
use covlens_analysis::cpan::Findings;
use covlens_model::Record;
use covlens_site::{ChangedCode, Material};
use covlens_store::{Sources, TestHits};

use crate::differences::load_texts;
use crate::mutating::lasting_mutation;
use crate::progress::Silent;
use crate::{GitChange, Progress, Project, graph, history, portable};

pub struct DashboardOptions {
    /// Sentences on how far the record can be trusted.
    pub caveats: Vec<String>,
    pub is_stale: bool,
    pub base: Option<String>,
    pub archives_snapshot: bool,
    /// As `cpan::for_dashboard` gives it.
    pub cpan_testers: Option<Result<Findings, String>>,
}

pub struct Dashboard {
    pub front_page: PathBuf,
    /// Its path in the project.
    pub snapshot: Option<String>,
}

/// The current record as `dashboard` takes it. It is empty if there is none.
pub fn dashboard_record(project: &Project) -> Result<Record> {
    let record = project.current_record_if_any(TestHits::Load)?;
    Ok(record.unwrap_or_default())
}

pub fn dashboard(
    project: &Project,
    mut record: Record,
    options: &DashboardOptions,
    progress: &dyn Progress,
) -> Result<Dashboard> {
    let mut texts = Sources::new();
    load_texts(
        project,
        record.files.iter().filter_map(|it| it.source),
        &mut texts,
    )?;
    let mut mutation = lasting_mutation(project, &record, &mut texts)?;
    let mut current = figures::of(&record, mutation.as_ref());
    // Git is mostly waited for, and the graph is mostly worked out on one core.
    let (change, graph, suspicion, duplication) = thread::scope(|scope| {
        scope.spawn(|| figures::stamp(project, &record, options.is_stale, &mut current));
        let change = scope.spawn(|| changed_code(project, &record, options));
        let graph = scope.spawn(|| graph::for_showing(project, &record, &Silent));
        let suspicion = suspicion::of(project, &record, progress)?;
        let duplication = copies::among(project, &record, &texts, progress)?;
        let change = change.join().unwrap_or_else(|it| resume_unwind(it))?;
        let graph = graph.join().unwrap_or_else(|it| resume_unwind(it))?;
        anyhow::Ok((change, graph, suspicion, duplication))
    })?;

    let archive = || figures::archive(project, &record, &current);
    let snapshot = options.archives_snapshot.then(archive).transpose()?;
    let history = history(project)?;
    for (path, cause) in &history.unreadable {
        project.warn(format!("{path} is left out of the trend: {cause}"));
    }
    let mut history = Vec::from_iter(history.snapshots.into_iter().map(|it| it.1));
    history.pop_if(|last| figures::is_same_point(last, &current));

    portable::make_public(&mut record, mutation.as_mut());
    let title = project
        .root
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let material = Material {
        title: &title,
        record: &record,
        texts: &texts,
        caveats: &options.caveats,
        change: &change,
        suspicion: &suspicion,
        mutation: mutation.as_ref(),
        duplication: &duplication,
        history: &history,
        current: &current,
        cpan_testers: options.cpan_testers.as_ref(),
        graph: Some(&graph),
        host: None,
    };
    Ok(Dashboard {
        front_page: folder::write(project, &material)?,
        snapshot,
    })
}

/// Only a base that the user has named must be found. Otherwise the site says what is lacking.
fn changed_code(
    project: &Project,
    record: &Record,
    options: &DashboardOptions,
) -> Result<Result<ChangedCode, String>> {
    let in_git = match GitChange::since(project, options.base.as_deref()) {
        Err(error) if options.base.is_some() => return Err(error),
        in_git => in_git,
    };
    let measure = || {
        ensure!(!record.files.is_empty(), "no coverage is recorded");
        ensure!(!options.is_stale, "the record is stale");
        let change = crate::change(project, record, in_git?)?;
        Ok(ChangedCode {
            base: change.base.name,
            files: change.files,
            unjudged: change.unjudged.len(),
        })
    };
    Ok(measure().map_err(|error| portable::public_error(&project.root, &error)))
}
