//! Other tools' mutants, on the project's paths.

use std::collections::BTreeSet;

use anyhow::Result;
use covlens_analysis::has_same_lines;
use covlens_model::{ContentHash, ProjectPath, Record, ReportedMutant, ReportedMutation};
use covlens_store::TestHits;

use super::{Ignored, Matched, sources};
use crate::{Project, scope};

pub fn gather(
    project: &Project,
    reports: &mut [Matched],
    ignored: &Ignored,
    warnings: &mut BTreeSet<String>,
) -> Vec<ReportedMutation> {
    let mut files = Vec::new();
    for Matched { report, paths } in reports {
        for file in report.mutated.drain(..) {
            let found = paths.of(&file.path);
            if ignored.contains(&found.path) {
                continue;
            }
            let own = found
                .is_in_project()
                .then(|| sources::read(&project.root, &found.path));
            let own = own.flatten();
            let described = match (&own, &file.text) {
                (Some(own), Some(text)) if !has_same_lines(own, text.as_bytes()) => {
                    warnings.insert(format!(
                        "the mutants are of another version of {}",
                        found.path
                    ));
                    Some(text.as_bytes())
                }
                _ => own.as_deref(),
            };
            let source = described.map(ContentHash::of);
            let own = own.map(|it| String::from_utf8_lossy(&it).into_owned());
            files.push(ReportedMutation {
                path: found.path.clone(),
                source,
                text: file.text.or(own),
                language: file.language,
                mutants: numbered(file.mutants),
            });
        }
    }
    covlens_analysis::join_mutation(files)
}

/// Mutants that are alike keep the report's order, since nothing else tells them apart.
fn numbered(mut mutants: Vec<ReportedMutant>) -> Vec<ReportedMutant> {
    mutants.sort_by(ReportedMutant::compare_change);
    for alike in mutants.chunk_by_mut(|a, b| a.compare_change(b).is_eq()) {
        for (occurrence, mutant) in (0..).zip(alike) {
            mutant.occurrence = occurrence;
        }
    }
    mutants
}

pub struct ImportedMutants {
    /// With only the files that were asked for.
    pub record: Record,
    /// The files that are no longer as they were for their mutants.
    pub outdated: BTreeSet<ProjectPath>,
}

/// `None` unless the current record has any. `typed_paths` are files, folders or globs.
pub fn imported_mutants(
    project: &Project,
    typed_paths: &[String],
) -> Result<Option<ImportedMutants>> {
    let record = project.current_record_if_any(TestHits::Leave)?;
    let Some(mut record) = record.filter(|it| !it.reported_mutation.is_empty()) else {
        return Ok(None);
    };
    let mut wanted = BTreeSet::new();
    for typed in typed_paths {
        let all = record.reported_mutation.iter().map(|it| &it.path);
        wanted.extend(
            scope::matching(&scope::from_root(project, typed)?, all)?
                .into_iter()
                .cloned(),
        );
    }
    (record.reported_mutation).retain(|it| typed_paths.is_empty() || wanted.contains(&it.path));
    let outdated = outdated_mutation(project, &record);
    Ok(Some(ImportedMutants { record, outdated }))
}

pub fn outdated_mutation(project: &Project, record: &Record) -> BTreeSet<ProjectPath> {
    let files = record.reported_mutation.iter().filter(|file| {
        let now = || sources::read(&project.root, &file.path).map(|it| ContentHash::of(&it));
        file.source.is_some() && file.source != now()
    });
    files.map(|it| it.path.clone()).collect()
}
