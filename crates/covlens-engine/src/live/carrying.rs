//! Carries what one deployment has reached onto the sources of another build.

use std::collections::BTreeSet;

use anyhow::Result;
use covlens_analysis::live::{self, Comparison, Pairing};
use covlens_analysis::{LineDiff, pair_renames};
use covlens_model::{ContentHash, FileRecord, Record};
use covlens_store::Sources;

use crate::parsing::{language_of, parsing, trees};

/// Only two versions of the same sources can show a rename. Otherwise a copy would pass for one.
#[derive(Clone, Copy, PartialEq)]
pub enum Renames {
    Followed,
    Ignored,
}

/// Those that `lay_over` needs.
pub fn texts_to_lay_over(base: &Record, upper: &Record, renames: Renames) -> BTreeSet<ContentHash> {
    let pairs = live::pairings(base, upper).into_iter();
    let pairs = pairs.map(|it| [&base.files[it.base], &upper.files[it.upper]]);
    let differing = pairs.filter(|[a, b]| (a.source, &a.outline) != (b.source, &b.outline));
    let strays = strays(base, upper, renames).into_iter().flatten();
    let files = differing.flatten().chain(strays.map(|(_, file)| file));
    files.filter_map(|it| it.source).collect()
}

/// Deleted lines go, edited ones start again, and the rest keep their hits and tests.
pub fn lay_over(base: &mut Record, upper: Record, renames: Renames, texts: &Sources) -> Result<()> {
    let text_of = |file: &FileRecord| Some(&texts.get(&file.source?)?[..]);
    let mut pairings = live::pairings(base, &upper);
    let strays = strays(base, &upper, renames);
    let [removed, added] = strays.each_ref().map(|files| {
        let files = files
            .iter()
            .map(|(_, it)| (&it.path, text_of(it).unwrap_or_default()));
        Vec::from_iter(files)
    });
    for (from, to) in pair_renames(&removed, &added) {
        pairings.push(Pairing {
            upper: strays[0][from].0,
            base: strays[1][to].0,
        });
    }

    let compare = |from: &FileRecord, to: &FileRecord| {
        let (old, new) = (text_of(from)?, text_of(to)?);
        let language = language_of(&to.path, Some(new));
        Some(Comparison {
            trees: language.and_then(|it| trees(it, [(&from.path, old), (&to.path, new)])),
            lines: LineDiff::between(old, new),
        })
    };
    parsing(|| live::lay_over(base, upper, &pairings, compare))
}

/// The files that only `upper` has, and those that only `base` has, each with its index. There are
/// none unless both have some.
fn strays<'a>(
    base: &'a Record,
    upper: &'a Record,
    renames: Renames,
) -> [Vec<(usize, &'a FileRecord)>; 2] {
    let strays = [(upper, base), (base, upper)].map(|(own, other)| {
        let files = own.files.iter().enumerate();
        Vec::from_iter(files.filter(|(_, it)| other.file(&it.path).is_none()))
    });
    match renames == Renames::Followed && !strays.iter().any(Vec::is_empty) {
        true => strays,
        false => Default::default(),
    }
}
