//! The parts of a change on which the record has nothing to say.

use std::collections::HashSet;

use anyhow::Result;
use covlens_git::{ChangedFile, Changes};
use covlens_model::{FileRecord, ProjectPath, Record, Skipped};

use crate::ignored::Ignored;
use crate::versions::texts_at_base;
use crate::{Project, sources};

/// Whether no line of the file has a verdict, as where it does not parse.
pub fn lacks_lines(file: &FileRecord) -> bool {
    let outline = &file.outline;
    outline.unreached.lines.is_none()
        || matches!(outline.granularity, covlens_model::Granularity::Summary(_))
        || outline.lacks_missed_lines()
        || (outline.probe_count == 0 && !outline.skipped.is_empty())
}

/// What is skipped in these sources.
pub fn within(record: &Record, files: &[&FileRecord]) -> Vec<Skipped> {
    let paths: HashSet<&ProjectPath> = files.iter().map(|file| &file.path).collect();
    let mut skipped = record.skipped();
    skipped.retain(|it| paths.contains(&it.path));
    let coarse = files
        .iter()
        .filter(|it| lacks_lines(it) && it.outline.skipped.is_empty());
    skipped.extend(coarse.map(|it| whole(&it.path, "the record knows nothing of its lines")));
    skipped
}

/// Changed files that would be sources if the record's run had not been narrowed to others.
pub fn out_of_scope(
    project: &Project,
    record: &Record,
    changed: &[&ChangedFile],
) -> Result<Vec<Skipped>> {
    let root = &project.root;
    let may_be_source = |path: &ProjectPath| {
        let language = covlens_lang::by_file_name(path.file_name());
        language.is_some_and(|it| !it.is_test_or_generated(root, path))
            && record.file(path).is_none()
            && path.under(root).is_file()
    };
    let mut suspects = changed.to_vec();
    suspects.retain(|it| may_be_source(&it.path));
    if suspects.is_empty() {
        return Ok(Vec::new());
    }
    let mut skipped = Vec::new();
    for file in &suspects {
        // The search for sources passes over these, so they do not even make a record stale.
        if let Err(error) = std::fs::File::open(file.path.under(root)) {
            skipped.push(whole(&file.path, &format!("it cannot be read: {error}")));
        }
    }
    if record.scopes.iter().any(Vec::is_empty) {
        return Ok(skipped);
    }

    let patterns = [&[".".to_owned()], &project.settings.sources[..]].concat();
    let mut sources = sources::select(project, &patterns)?.sources;
    let paths: HashSet<&ProjectPath> = suspects.iter().map(|it| &it.path).collect();
    sources.retain(|source| paths.contains(&source.path));
    let old_texts = texts_at_base(root, suspects.iter().copied())?;
    for source in sources {
        let old_text = old_texts.get(&source.path).map_or(&[][..], Vec::as_slice);
        if !covlens_analysis::has_same_lines(old_text, &source.text) {
            skipped.push(outside(&source.path));
        }
    }
    Ok(skipped)
}

#[derive(Default)]
pub struct Unreported {
    pub skipped: Vec<Skipped>,
    /// Those that have the name of a file whose path in a report was not matched, and those that a
    /// report may have left out because they never ran.
    pub unjudged: Vec<ProjectPath>,
}

/// Changed files that are of a kind that imported reports tell of, and that no report has.
pub fn unreported(
    project: &Project,
    record: &Record,
    changed: &[&ChangedFile],
) -> Result<Unreported> {
    let imported = || record.files.iter().filter(|it| it.outline.is_coarse());
    let extensions: HashSet<&str> = imported().map(|it| it.path.extension()).collect();
    let absent = imported().filter(|it| it.source.is_none());
    let absent_names: HashSet<&str> = absent.map(|it| it.path.file_name()).collect();
    let omits_missed_files = imported().any(|it| it.outline.lacks_missed_lines());
    let ignored = Ignored::by(&project.settings.ignore)?;
    let mut unreported = Unreported::default();
    for path in changed.iter().map(|it| &it.path) {
        if !extensions.contains(path.extension())
            || record.file(path).is_some()
            || !path.under(&project.root).is_file()
            || ignored.contains(path)
        {
            continue;
        }
        if absent_names.contains(path.file_name()) {
            let reason =
                "a report has a file of this name, but its path was not matched to this one";
            unreported.skipped.push(whole(path, reason));
            unreported.unjudged.push(path.clone());
        } else if !looks_like_test(path) && !path.extension().is_empty() {
            unreported
                .skipped
                .push(whole(path, "no imported report has it"));
            if omits_missed_files {
                unreported.unjudged.push(path.clone());
            }
        }
    }
    Ok(unreported)
}

fn looks_like_test(path: &ProjectPath) -> bool {
    const ENDINGS: [&str; 4] = ["Test", "Tests", "Spec", "Specs"];
    let mut words = path.as_str().split(['/', '.', '_', '-']);
    words.any(|word| {
        ENDINGS
            .iter()
            .any(|it| word.ends_with(it) || word.eq_ignore_ascii_case(it))
    })
}

pub fn outside(path: &ProjectPath) -> Skipped {
    whole(path, "it lies outside the sources that were recorded")
}

/// Submodules with sources that there is nothing to compare with.
pub fn submodules(record: &Record, changes: &Changes) -> Vec<Skipped> {
    let has_sources =
        |folder: &&ProjectPath| record.files.iter().any(|it| is_below(&it.path, folder));
    let reason = "this submodule lacks the base's commit, so its changes are not counted; \
                  run `git fetch` in it, with `--unshallow` if it is shallow";
    let folders = changes.submodules_without_base.iter().filter(has_sources);
    folders.map(|folder| whole(folder, reason)).collect()
}

pub fn is_below(path: &ProjectPath, folder: &ProjectPath) -> bool {
    let rest = path.as_str().strip_prefix(folder.as_str());
    rest.is_some_and(|rest| rest.starts_with('/'))
}

fn whole(path: &ProjectPath, reason: &str) -> Skipped {
    Skipped {
        path: path.clone(),
        line: 1,
        reason: reason.to_owned(),
    }
}
