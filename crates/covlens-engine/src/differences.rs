//! The files in which a record and another version of the project differ.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use anyhow::Result;
use covlens_analysis::select::{Change, ChangeKind, Code};
use covlens_model::{Block, ContentHash, ProjectPath};
use covlens_store::Sources;
use rayon::prelude::*;

use crate::Project;
use crate::parsing::{language_of, parsing, tree};
use crate::snapshot::{Snapshot, Version};

pub struct Difference {
    pub path: ProjectPath,
    pub recorded: Option<Version>,
    pub other: Option<Version>,
    /// The other version is an earlier one.
    pub is_backwards: bool,
}

/// Sorted by path.
pub fn differences(recorded: &Snapshot, later: &Snapshot) -> Vec<Difference> {
    let paths: BTreeSet<_> = recorded.files.keys().chain(later.files.keys()).collect();
    let all = paths.into_iter().map(|path| Difference {
        path: path.clone(),
        recorded: recorded.get(path),
        other: later.get(path),
        is_backwards: false,
    });
    all.filter(Difference::is_real).collect()
}

impl Difference {
    pub fn is_real(&self) -> bool {
        self.recorded.map(|it| it.hash) != self.other.map(|it| it.hash)
    }

    fn versions(&self) -> impl Iterator<Item = Version> {
        self.recorded.into_iter().chain(self.other)
    }

    /// The record's word stands where it has the file.
    pub fn is_source(&self) -> bool {
        self.versions().next().is_some_and(|it| it.is_source)
    }
}

/// Adds to `texts` those of `hashes` that it lacks, from the store.
pub fn load_texts(
    project: &Project,
    hashes: impl Iterator<Item = ContentHash>,
    texts: &mut Sources,
) -> Result<()> {
    let missing: BTreeSet<_> = hashes.filter(|it| !texts.contains_key(it)).collect();
    if !missing.is_empty() {
        let store = project.store()?;
        for hash in missing {
            texts.insert(hash, store.source(hash)?);
        }
    }
    Ok(())
}

/// Adds the work tree's texts of the imported sources, whose language no walk may know.
pub fn read_edited_sources(root: &Path, differences: &[Difference], texts: &mut Sources) {
    for difference in differences.iter().filter(|it| it.is_source()) {
        if difference
            .other
            .is_some_and(|it| !texts.contains_key(&it.hash))
        {
            let text = fs::read(difference.path.under(root)).ok();
            texts.extend(text.map(|it| (ContentHash::of(&it), it)));
        }
    }
}

/// What selecting tests must know about each difference. `present` is the work tree.
pub fn changes(
    differences: &[Difference],
    present: &Snapshot,
    texts: &Sources,
) -> Result<Vec<Change>> {
    let mut code_by_folder: HashMap<&str, Vec<_>> = HashMap::new();
    for (path, version) in &present.files {
        if let Some(text) = texts.get(&version.hash) {
            code_by_folder
                .entry(path.folder())
                .or_default()
                .push((path, &text[..]));
        }
    }
    let change = |difference: &Difference| {
        let path = &difference.path;
        let kind = match (difference.recorded, difference.other) {
            (None, _) => ChangeKind::Added,
            (_, None) => ChangeKind::Removed,
            _ => ChangeKind::Edited,
        };
        Change {
            path: path.clone(),
            kind,
            hashes: [difference.recorded, difference.other].map(|it| Some(it?.hash)),
            is_backwards: difference.is_backwards,
            is_output: difference.versions().any(|it| it.is_output),
            setting_of: covlens_runner::is_setting_of(path),
            embedded_by: embedders(path, &code_by_folder),
            code: code(difference, texts),
        }
    };
    parsing(|| differences.par_iter().map(change).collect())
}

fn code(difference: &Difference, texts: &Sources) -> Option<Code> {
    let path = &difference.path;
    let text_of = |version: Version| texts.get(&version.hash).map(Vec::as_slice);
    let language = language_of(path, difference.versions().find_map(text_of))?;
    let tree_of = |version: Option<Version>| match version {
        Some(version) => tree(language, path, text_of(version)?),
        None => Some(Block::empty()),
    };
    let (old, new) = rayon::join(
        || tree_of(difference.recorded),
        || tree_of(difference.other),
    );
    Some(Code {
        language: language.name(),
        is_source: difference.is_source(),
        declares_tests: language.declares_tests(path),
        sets_tests_apart: language.sets_tests_apart(),
        shares_names_in_folder: language.shares_names_in_folder(),
        trees: old.zip(new),
    })
}

type CodeByFolder<'a> = HashMap<&'a str, Vec<(&'a ProjectPath, &'a [u8])>>;

fn embedders(path: &ProjectPath, code_by_folder: &CodeByFolder) -> Vec<ProjectPath> {
    let mut embedders = Vec::new();
    for folder in Path::new(path.folder())
        .ancestors()
        .filter_map(Path::to_str)
    {
        let relative = path.as_str()[folder.len()..].trim_start_matches('/');
        for &(file, text) in code_by_folder.get(folder).into_iter().flatten() {
            if language_of(file, None).is_some_and(|it| it.embeds(text, relative)) {
                embedders.push(file.clone());
            }
        }
    }
    embedders
}
