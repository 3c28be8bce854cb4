//! Measures how well the difference between a base and the work tree is tested.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use covlens_analysis::{FileChange, FileCoverage, LineDiff, Version, edited_lines, lost_lines};
use covlens_git::{Base, ChangedFile, Changes};
use covlens_lang::Mode;
use covlens_model::{
    BaseRecord, ContentHash, FileRecord, Granularity, Outline, ProjectPath, Record, Skipped,
};
use rayon::prelude::*;

use crate::base_record::base_record;
use crate::parsing::{language_of, parsing, tree};
use crate::versions::{Versions, changed_versions, work_tree_text};
use crate::{Project, unmeasured};

pub struct Change {
    pub base: Base,
    pub base_record: BaseRecord,
    /// The sources that were added, edited or renamed, or that lost lines. Sorted by path.
    pub files: Vec<FileChange>,
    /// What is not measured in the changed files.
    pub skipped: Vec<Skipped>,
    /// The sources that have changed, or may have, and in which no line at all has a verdict.
    pub unjudged: Vec<ProjectPath>,
}

/// What git says of a change. It needs no record, so it can be found while one is being read.
pub struct GitChange {
    pub(crate) base: Base,
    changes: Changes,
}

impl GitChange {
    /// Without a `revision`, since the base of the pull request in CI, or else the main branch.
    pub fn since(project: &Project, revision: Option<&str>) -> Result<Self> {
        let base = covlens_git::base(&project.root, revision)?;
        let changes = covlens_git::changes(&project.root, &base)?;
        Ok(Self { base, changes })
    }
}

/// `record` must be of the work tree, or carried to it.
pub fn change(project: &Project, record: &Record, in_git: GitChange) -> Result<Change> {
    let root = &project.root;
    let GitChange { base, changes } = in_git;
    let is_comparable = |path: &ProjectPath| {
        let mut folders = changes.submodules_without_base.iter();
        !folders.any(|folder| unmeasured::is_below(path, folder))
    };
    let changed = changes.files.iter().filter(|it| is_comparable(&it.path));
    let changed: Vec<&ChangedFile> = changed.collect();
    let versions = changed_versions(root, record, &changed)?;

    let earlier = base_record(project, record, &base, &changes.files)?;
    let judged = (versions.into_par_iter()).map(|it| judge(record, earlier.as_ref(), it));
    let mut files: Vec<FileChange> = parsing(|| judged.collect())?;

    let edited = files.iter().filter(|file| !file.diff.hunks.is_empty());
    let edited: Vec<_> = edited.filter_map(|file| record.file(&file.path)).collect();
    let without_lines = edited
        .iter()
        .copied()
        .filter(|it| unmeasured::lacks_lines(it));
    let without_base = record.files.iter().filter(|it| !is_comparable(&it.path));
    let unjudged = without_lines.chain(without_base).map(|it| it.path.clone());
    let mut skipped = unmeasured::within(record, &edited);
    skipped.extend(unmeasured::out_of_scope(project, record, &changed)?);
    skipped.extend(unmeasured::submodules(record, &changes));
    let unreported = unmeasured::unreported(project, record, &changed)?;
    let unjudged = Vec::from_iter(unjudged.chain(unreported.unjudged));
    skipped.retain(|it| !unreported.skipped.iter().any(|other| other.path == it.path));
    skipped.extend(unreported.skipped);
    skipped.sort();

    if let Some(earlier) = &earlier {
        files = with_lost_lines(root, earlier, record, files)?;
    }
    Ok(Change {
        base,
        base_record: earlier.map_or(BaseRecord::Absent, |it| compare_commands(&it, record)),
        files,
        skipped,
        unjudged,
    })
}

fn compare_commands(earlier: &Record, record: &Record) -> BaseRecord {
    let ran_again = earlier.suites.iter().all(|old| {
        let mut suites = record.suites.iter();
        suites.any(|new| new.dir == old.dir && new.command == old.command)
    });
    match ran_again {
        true => BaseRecord::Found,
        false => BaseRecord::OfOtherCommands,
    }
}

fn judge(record: &Record, earlier: Option<&Record>, versions: Versions) -> FileChange {
    let file = versions.file;
    let mut lines = FileCoverage::of(record, file).lines();
    let old_text = versions.old_text.unwrap_or_default();
    let diff = LineDiff::between(&old_text, &versions.new_text);
    if diff.hunks.is_empty() {
        lines.clear();
    } else if !old_text.is_empty() {
        let old_file = earlier.and_then(|it| it.file(&file.path)).filter(|it| {
            it.source == Some(ContentHash::of(&old_text))
                && it.outline.granularity == Granularity::Probes
        });
        let edited = edited_in(file, old_file, &old_text, &versions.new_text, &diff);
        lines.retain(|line| edited.contains(&line.number));
    }
    FileChange {
        path: file.path.clone(),
        previous_path: versions.previous_path,
        old_text,
        new_text: versions.new_text,
        diff,
        lines,
        lost_lines: Vec::new(),
    }
}

fn edited_in(
    file: &FileRecord,
    old_file: Option<&FileRecord>,
    old_text: &[u8],
    new_text: &[u8],
    diff: &LineDiff,
) -> BTreeSet<u32> {
    let extension = file.path.extension();
    let language = language_of(&file.path, Some(new_text));
    let has_removals = diff.removed().next().is_some();
    let old_parts = language.filter(|_| has_removals).map(|language| {
        let outline = || match old_file {
            Some(recorded) => Outline::clone(&recorded.outline),
            None => covlens_lang::instrument(language, extension, old_text, Mode::Plain).outline,
        };
        rayon::join(outline, || tree(language, &file.path, old_text))
    });
    let old = old_parts.as_ref().map(|(outline, tree)| Version {
        text: old_text,
        outline,
        tree: tree.as_ref(),
    });
    let new_tree = language.and_then(|it| tree(it, &file.path, new_text));
    let new = Version {
        text: new_text,
        outline: &file.outline,
        tree: new_tree.as_ref(),
    };
    edited_lines(diff, old.as_ref(), &new)
}

/// Also adds the unchanged files that have any.
fn with_lost_lines(
    root: &Path,
    earlier: &Record,
    record: &Record,
    files: Vec<FileChange>,
) -> Result<Vec<FileChange>> {
    let mut files: BTreeMap<_, _> = files.into_iter().map(|it| (it.path.clone(), it)).collect();
    let no_diff = LineDiff::default();
    let with_source = record.files.par_iter().filter(|it| it.source.is_some());
    let losses = with_source.filter_map(|file| {
        let change = files.get(&file.path);
        let previous_path = change.and_then(|it| it.previous_path.as_ref());
        let old_file = earlier.file(previous_path.unwrap_or(&file.path))?;
        let diff = change.map_or(&no_diff, |it| &it.diff);
        let mut lost = lost_lines((earlier, old_file), (record, file), diff);
        // The first line of an edited statement is counted already.
        lost.retain(|&line| change.is_none_or(|it| !it.has_changed_line(line)));
        (!lost.is_empty()).then_some((file, lost))
    });
    for (file, lost) in losses.collect::<Vec<_>>() {
        let mut change = match files.remove(&file.path) {
            Some(change) => change,
            None => FileChange::unchanged(file.path.clone(), work_tree_text(root, file)?),
        };
        change.lost_lines = lost;
        files.insert(file.path.clone(), change);
    }
    Ok(files.into_values().collect())
}
