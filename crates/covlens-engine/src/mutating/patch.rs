//! A mutant as a patch for the work tree.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, bail};
use covlens_lang::Mode;
use covlens_model::{FileRecord, PackedOutline, ProjectPath};
use covlens_mutate::SourceFile;
use covlens_store::TestHits;
use rayon::prelude::*;

use crate::Project;
use crate::parsing::parsing;
use crate::sources::{self, Source};

const CONTEXT_LINES: usize = 3;

/// `id` may be cut short. The patch is in the file's own encoding, with paths from the root.
pub fn patch(project: &Project, id: &str) -> Result<Vec<u8>> {
    let id = id.trim().to_ascii_lowercase();
    let record = project
        .current_record_if_any(TestHits::Leave)?
        .unwrap_or_default();
    let mutants = record.mutation.iter().flat_map(|it| &it.mutants);
    let known = mutants.filter(|it| it.id.to_string() == id);
    let mut scopes = Vec::from_iter(known.map(|it| vec![it.path.to_string()]));
    if scopes.is_empty() {
        scopes = [record.scopes, vec![project.settings.sources.clone()]].concat();
    }

    let mut patches = BTreeSet::new();
    for patterns in BTreeSet::from_iter(scopes) {
        let sources = sources::select(project, &patterns)?.sources;
        let found = sources
            .par_iter()
            .flat_map(|source| patches_of(source, &id));
        patches.extend(parsing(|| found.collect::<Vec<_>>())?);
    }
    match (patches.pop_first(), patches.len()) {
        (Some(patch), 0) => Ok(patch),
        (Some(_), _) => bail!("the ids of several mutants start with `{id}`; give more of it"),
        (None, _) => bail!(
            "the sources have no mutant `{id}`; `covlens mutate` lists those that they have now"
        ),
    }
}

fn patches_of(source: &Source, id: &str) -> Vec<Vec<u8>> {
    let Source {
        path,
        language,
        text,
        ..
    } = source;
    let outline = covlens_lang::instrument(*language, path.extension(), text, Mode::Plain).outline;
    let file = FileRecord {
        path: path.clone(),
        source: Some(source.hash),
        outline: Arc::new(PackedOutline::new(&outline)),
        first_slot: 0,
    };
    let source_file = SourceFile {
        index: 0,
        language: *language,
        text,
    };
    let mutants = covlens_mutate::catalogue(&file, &source_file).unwrap_or_default();
    let wanted = mutants
        .iter()
        .filter(|(it, _)| it.id.to_string().starts_with(id));
    let patches = wanted.map(|(_, edit)| unified(path, text, &language.edited(text, edit)));
    patches.collect()
}

/// For two texts that differ in one place.
fn unified(path: &ProjectPath, old: &[u8], new: &[u8]) -> Vec<u8> {
    let lines_of = |text| <[u8]>::split_inclusive(text, |&byte| byte == b'\n').collect();
    let (old, new): (Vec<&[u8]>, Vec<&[u8]>) = (lines_of(old), lines_of(new));
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let from_the_end = old[start..].iter().rev().zip(new[start..].iter().rev());
    let same_at_end = from_the_end.take_while(|(a, b)| a == b).count();

    let before = &old[start.saturating_sub(CONTEXT_LINES)..start];
    let removed = &old[start..old.len() - same_at_end];
    let added = &new[start..new.len() - same_at_end];
    let after = &old[old.len() - same_at_end..][..same_at_end.min(CONTEXT_LINES)];
    let (first, context) = (start - before.len() + 1, before.len() + after.len());
    let mut patch = format!(
        "--- {}\n+++ {}\n@@ -{first},{} +{first},{} @@\n",
        label("a", path),
        label("b", path),
        context + removed.len(),
        context + added.len()
    )
    .into_bytes();
    for (sign, lines) in [
        (b' ', before),
        (b'-', removed),
        (b'+', added),
        (b' ', after),
    ] {
        for line in lines {
            patch.push(sign);
            patch.extend(*line);
            if !line.ends_with(b"\n") {
                patch.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
    patch
}

/// As git writes it: a tab ends a name with spaces, and odd names are quoted as in C.
fn label(side: &str, path: &ProjectPath) -> String {
    let name = format!("{side}/{path}");
    let is_odd = |character: char| character.is_ascii_control() || "\"\\".contains(character);
    if !name.contains(is_odd) {
        return if name.contains(' ') {
            name + "\t"
        } else {
            name
        };
    }
    let escaped = name.chars().map(|character| match is_odd(character) {
        true => format!("\\{:03o}", character as u32),
        false => character.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
