//! Reads the changed sources as they are in the base and in the work tree.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use covlens_analysis::has_same_lines;
use covlens_git::ChangedFile;
use covlens_model::{ContentHash, FileRecord, ProjectPath, Record};
use rayon::prelude::*;

pub struct Versions<'a> {
    pub file: &'a FileRecord,
    /// Its path in the base, if it was renamed.
    pub previous_path: Option<ProjectPath>,
    /// `None` for a new file.
    pub old_text: Option<Vec<u8>>,
    pub new_text: Vec<u8>,
}

/// Those of the record's files that differ from the base. The record must be of the work tree.
pub fn changed_versions<'a>(
    root: &Path,
    record: &'a Record,
    changed: &[&ChangedFile],
) -> Result<Vec<Versions<'a>>> {
    let sources = changed
        .iter()
        .filter_map(|&it| Some((it, record.file(&it.path)?)));
    // Git stores the target of a link, and not the text that is found there.
    let sources: Vec<_> = sources
        .filter(|(it, _)| !it.path.under(root).is_symlink())
        .collect();
    let mut old_texts = texts_at_base(root, sources.iter().map(|(it, _)| *it))?;
    let sources = sources
        .into_iter()
        .map(|(it, file)| (file, old_texts.remove(&it.path)));

    let versions = (sources.collect::<Vec<_>>().into_par_iter()).map(|(file, old_text)| {
        if old_text
            .as_ref()
            .is_some_and(|it| Some(ContentHash::of(it)) == file.source)
        {
            return Ok(None);
        }
        let new_text = work_tree_text(root, file)?;
        let is_same = old_text
            .as_ref()
            .is_some_and(|it| has_same_lines(it, &new_text));
        Ok((!is_same).then_some(Versions {
            file,
            previous_path: None,
            old_text,
            new_text,
        }))
    });
    let mut versions: Vec<_> = versions
        .filter_map(Result::transpose)
        .collect::<Result<_>>()?;
    follow_renames(root, changed, &mut versions)?;
    Ok(versions)
}

pub fn work_tree_text(root: &Path, file: &FileRecord) -> Result<Vec<u8>> {
    let path = &file.path;
    let text = fs::read(path.under(root)).with_context(|| format!("cannot read {path}"))?;
    ensure!(
        file.source
            .is_none_or(|hash| hash == ContentHash::of(&text)),
        "{path} changed while it was being read; try again"
    );
    Ok(text)
}

/// Leaves out the files that the base lacks.
pub fn texts_at_base<'a>(
    root: &Path,
    files: impl Iterator<Item = &'a ChangedFile>,
) -> Result<HashMap<&'a ProjectPath, Vec<u8>>> {
    let stored = files.filter_map(|file| Some((&file.path, file.blob_at_base.as_deref()?)));
    let (paths, ids): (Vec<_>, Vec<_>) = stored.unzip();
    Ok(paths
        .into_iter()
        .zip(covlens_git::blobs(root, &ids)?)
        .collect())
}

fn follow_renames(root: &Path, changed: &[&ChangedFile], versions: &mut [Versions]) -> Result<()> {
    let mut added: Vec<_> = versions
        .iter_mut()
        .filter(|it| it.old_text.is_none())
        .collect();
    if added.is_empty() {
        return Ok(());
    }
    let extensions: HashSet<&str> = added.iter().map(|it| it.file.path.extension()).collect();
    let may_be_code = |path: &ProjectPath| {
        let extension = path.extension();
        extension.is_empty()
            || extensions.contains(extension)
            || covlens_lang::by_file_name(path.file_name()).is_some()
    };
    let removed = changed.iter().copied();
    let removed = removed.filter(|it| may_be_code(&it.path) && !it.path.under(root).is_file());
    let mut removed = Vec::from_iter(texts_at_base(root, removed)?);
    removed.sort();

    let old: Vec<_> = removed
        .iter()
        .map(|(path, text)| (*path, &text[..]))
        .collect();
    let new: Vec<_> = added
        .iter()
        .map(|it| (&it.file.path, &it.new_text[..]))
        .collect();
    for (from, to) in covlens_analysis::pair_renames(&old, &new) {
        let (path, text) = &removed[from];
        added[to].previous_path = Some((*path).clone());
        added[to].old_text = Some(text.clone());
    }
    Ok(())
}
