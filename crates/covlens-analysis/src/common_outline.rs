//! The one outline that a file has in a merged record.

use std::borrow::Cow;
use std::sync::Arc;

use covlens_model::{FileRecord, PackedOutline, Record};

use crate::FileCoverage;
use crate::moves::{Translation, to_own_probes, translation};
use crate::sketches::{Account, Links, sketch_of, unite};

pub struct CommonOutline {
    pub outline: Arc<PackedOutline>,
    /// For each version, unless it has that outline already.
    pub translations: Vec<Option<Translation>>,
}

pub fn common_outline(versions: &[(&Record, &FileRecord)]) -> CommonOutline {
    let outlines = || versions.iter().map(|(_, file)| &file.outline);
    let first = &versions[0].1.outline;
    if outlines().all(|outline| outline == first) {
        return CommonOutline {
            outline: Arc::clone(first),
            translations: vec![None; versions.len()],
        };
    }
    if outlines().any(|it| it.is_sketch()) {
        return as_sketch(versions);
    }
    // What a run without paths would have added to them is unknown.
    let keeps_paths = outlines().all(|it| it.flows.is_some());
    let comparable = outlines().map(|it| match keeps_paths {
        true => Cow::Borrowed(&***it),
        false => Cow::Owned(it.without_paths()),
    });
    let comparable = Vec::from_iter(comparable);
    // An outline that was carried over an edit differs only in which elements share a probe.
    let split = comparable[0].with_own_probes();
    if comparable.iter().any(|it| it.with_own_probes() != split) {
        return as_sketch(versions);
    }

    CommonOutline {
        outline: Arc::new(PackedOutline::new(&split)),
        translations: comparable
            .iter()
            .map(|it| Some(to_own_probes(it)))
            .collect(),
    }
}

fn as_sketch(versions: &[(&Record, &FileRecord)]) -> CommonOutline {
    let (accounts, to_accounts): (Vec<Account>, Vec<Links>) = versions
        .iter()
        .map(|&(record, file)| account_of(record, file))
        .unzip();
    let united = unite(&accounts);
    let translations = to_accounts
        .into_iter()
        .zip(united.links)
        .map(|(first, second)| {
            let second = translation(second);
            let onward = |(from, between)| {
                let targets = second.get(&between).into_iter().flatten();
                targets.map(move |&to| (from, to))
            };
            Some(translation(first.into_iter().flat_map(onward)))
        });
    CommonOutline {
        translations: translations.collect(),
        outline: Arc::new(PackedOutline::of_sketch(&united.sketch)),
    }
}

fn account_of(record: &Record, file: &FileRecord) -> (Account, Links) {
    let (sketch, links) = match file.outline.sketch() {
        Some(sketch) => (
            sketch,
            (0..file.outline.probe_count).map(|it| (it, it)).collect(),
        ),
        None => sketch_of(&file.outline),
    };
    let coverage = FileCoverage::of(record, file);
    let mut reached = vec![false; sketch.probe_count() as usize];
    for &(from, to) in &links {
        reached[to as usize] |= coverage.is_reached(from);
    }
    (Account { sketch, reached }, links)
}
