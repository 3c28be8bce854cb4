//! Decides which files are compared.

use anyhow::{Result, bail};

use super::DuplicatesOptions;
use crate::sources::{self, Selection, Source};
use crate::{Project, RunOptions, scope};

pub fn select(project: &Project, options: &DuplicatesOptions) -> Result<Selection> {
    let selection = if options.paths.is_empty() {
        let patterns = scope::patterns(project, &RunOptions::default())?;
        sources::select_among(project, &patterns, options.with_tests)?
    } else {
        named(project, options)?
    };
    match selection.unmatched.first() {
        Some(pattern) if !options.paths.is_empty() => {
            bail!("`{pattern}` matches no source file; give a file, a folder or a glob")
        }
        _ => Ok(selection),
    }
}

fn named(project: &Project, options: &DuplicatesOptions) -> Result<Selection> {
    let mut all = Selection::default();
    for typed in &options.paths {
        let pattern = [scope::from_root(project, typed)?];
        let mut selection = sources::select_among(project, &pattern, options.with_tests)?;
        // A path that leads to nothing but tests and their helpers is meant to take them in.
        let is_test = |it: &Source| it.language.is_test_or_generated(&project.root, &it.path);
        if !options.with_tests && selection.sources.iter().all(is_test) {
            selection = sources::select_among(project, &pattern, true)?;
        }
        all.sources.extend(selection.sources);
        all.unmatched.extend(selection.unmatched);
        all.unreadable.extend(selection.unreadable);
    }
    all.sources.sort_by(|a, b| a.path.cmp(&b.path));
    all.sources.dedup_by(|a, b| a.path == b.path);
    Ok(all)
}
