//! The sources and the change that several deployed builds have together.

use std::collections::BTreeMap;
use std::sync::Arc;

use covlens_model::{Build, BuildChange, FileRecord, ProjectPath, Record, Skipped};

use crate::merge::add_sorted;
use crate::moves::{Destination, SlotMoves};

const CLASH: &str = "several lanes have changed it in different ways; view them one at a time";

/// Whose version of a file stands, where the builds differ.
#[derive(Clone, Copy, PartialEq)]
pub enum Preference {
    First,
    FirstThatChangedIt,
}

/// A build without hits, which has the files of all. Its origin is that of `parts[leader]`.
pub fn united_sources(parts: &[Build], leader: usize, preference: Preference) -> Build {
    let mut chosen: BTreeMap<&ProjectPath, &FileRecord> = BTreeMap::new();
    let changers = parts
        .iter()
        .filter(|_| preference == Preference::FirstThatChangedIt);
    let changed = changers.flat_map(|part| {
        let files = part.change.iter().flat_map(|it| &it.files);
        files.filter_map(|it| part.record.file(&it.path))
    });
    for file in changed.chain(parts.iter().flat_map(|it| &it.record.files)) {
        chosen.entry(&file.path).or_insert(file);
    }
    let origin = &parts[leader].record.origin;
    let mut record = Record {
        origin: origin.clone(),
        ..Record::default()
    };
    for file in chosen.into_values() {
        record.push_file(file.path.clone(), file.source, Arc::clone(&file.outline));
    }

    // A service that runs the main branch beside a feature's has no share in that feature.
    let counts = |part: &&Build| {
        preference == Preference::FirstThatChangedIt || part.record.origin.branch == origin.branch
    };
    let counted = Vec::from_iter(parts.iter().filter(counts));
    let mut provenance = parts[leader].provenance.clone();
    provenance.has_edits = parts.iter().any(|it| it.provenance.has_edits);
    Build {
        change: united_change(&counted, &record, preference),
        record,
        provenance,
    }
}

fn united_change(
    parts: &[&Build],
    record: &Record,
    preference: Preference,
) -> Result<BuildChange, String> {
    let mut united = parts[0].change.clone()?;
    (united.files, united.features) = Default::default();
    let mut files = BTreeMap::new();
    for part in parts {
        let change = part.change.as_ref()?;
        let source_in = |record: &Record, path: &ProjectPath| record.file(path)?.source;
        let stands = |path: &ProjectPath| source_in(&part.record, path) == source_in(record, path);
        for file in &change.files {
            if stands(&file.path) {
                let known = files.entry(&file.path).or_insert_with(|| file.clone());
                add_sorted(&mut known.lines, file.lines.clone());
            } else if preference == Preference::FirstThatChangedIt {
                united.unjudged.push(file.path.clone());
                united.skipped.push(Skipped {
                    path: file.path.clone(),
                    line: 1,
                    reason: CLASH.to_owned(),
                });
            }
        }
        for (name, feature) in &change.features {
            let known = united.features.entry(name.clone()).or_default();
            add_sorted(&mut known.commits, feature.commits.clone());
            for (path, lines) in feature.lines.iter().filter(|it| stands(it.0)) {
                add_sorted(known.lines.entry(path.clone()).or_default(), lines.clone());
            }
        }
        united.is_integration |= change.is_integration;
        add_sorted(&mut united.unjudged, change.unjudged.clone());
        add_sorted(&mut united.skipped, change.skipped.clone());
    }
    // What lies outside the sources of one deployment may be among those of another.
    let still_skipped = record.skipped();
    (united.skipped).retain(|it| {
        !files.contains_key(&it.path) || it.reason == CLASH || still_skipped.contains(it)
    });
    united.files = files.into_values().collect();
    Ok(united)
}

/// With each file at its new path, or left out if it has none. The paths must keep their order.
pub fn moved(mut build: Build, new_path: impl Fn(&ProjectPath) -> Option<ProjectPath>) -> Build {
    let record = &mut build.record;
    let earlier = std::mem::take(&mut record.files);
    for file in &earlier {
        if let Some(path) = new_path(&file.path) {
            record.push_file(path, file.source, Arc::clone(&file.outline));
        }
    }
    let moves = SlotMoves::new(&earlier, record, |file| {
        Some(Destination {
            path: new_path(&file.path)?,
            translation: None,
        })
    });
    moves.apply_to(&mut record.tests, &mut record.groups);
    record.gather_reached();

    let renew = |path: &mut ProjectPath| new_path(path).map(|it| *path = it).is_some();
    if let Ok(change) = &mut build.change {
        change.files.retain_mut(|file| {
            file.previous_path = file.previous_path.as_ref().and_then(&new_path);
            renew(&mut file.path)
        });
        change.skipped.retain_mut(|it| renew(&mut it.path));
        change.unjudged.retain_mut(renew);
        for feature in change.features.values_mut() {
            let lines = std::mem::take(&mut feature.lines).into_iter();
            let lines = lines.filter_map(|(path, lines)| Some((new_path(&path)?, lines)));
            feature.lines = lines.collect();
        }
    }
    build
}
