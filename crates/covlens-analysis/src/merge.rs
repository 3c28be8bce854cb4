//! Makes one record of several.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use covlens_model::{
    FileRecord, Input, Origin, Outline, PackedOutline, ProjectPath, Record, Test, tidy_groups,
};

use crate::moves::{Destination, SlotMoves, Translation};
use crate::{coarsen, verdicts};

/// Two records describe different texts of this file.
#[derive(Debug, PartialEq, Eq)]
pub struct Conflict {
    pub path: ProjectPath,
    /// Indexes of two records that disagree.
    pub records: (usize, usize),
}

/// Joins records of the same sources, such as shards. Their order does not matter.
pub fn merge(mut records: Vec<Record>) -> Result<Record, Conflict> {
    if records.len() == 1 {
        return Ok(records.remove(0));
    }
    let mut texts = BTreeMap::new();
    for (index, record) in records.iter().enumerate() {
        for file in record.files.iter().filter(|file| file.source.is_some()) {
            let (first, source) = *texts.entry(&file.path).or_insert((index, file.source));
            if source != file.source {
                let path = file.path.clone();
                return Err(Conflict {
                    path,
                    records: (first, index),
                });
            }
        }
    }

    let origin = common_origin(&records);
    records.sort_by_cached_key(|record| {
        let first_test = record.tests.iter().map(test_key).min();
        format!("{:?} {first_test:?}", record.suites)
    });
    let inputs = common_inputs(&records);
    let mutation = verdicts::merged(&records);
    let mut merged = combine(records);
    merged.mutation = mutation;
    merged.origin = origin;
    merged.inputs = inputs;

    let tests = &mut merged.tests;
    let mut deserted = BTreeSet::new();
    // The weightiest result of a test comes first, and stands.
    tests.sort_by(|a, b| {
        test_key(a)
            .cmp(&test_key(b))
            .then_with(|| weight(b).cmp(&weight(a)))
    });
    tests.dedup_by(|later, first| {
        let is_same = test_key(later) == test_key(first);
        if is_same {
            first.hits |= &later.hits;
            first.uses.add(&later.uses);
            deserted.insert(later.group);
        }
        is_same
    });
    // A test that ran in two groups depends on both, but can name only one.
    for index in deserted {
        if let Some(group) = merged.groups.get_mut(index as usize) {
            group.is_suite_wide = true;
        }
    }
    merged.groups = tidy_groups(merged.groups, &mut merged.tests);
    Ok(merged)
}

fn test_key(test: &Test) -> (&str, &str, u32) {
    (&test.suite, &test.id, test.occurrence)
}

fn weight(test: &Test) -> impl Ord {
    (
        test.outcome,
        test.duration_micros,
        &test.message,
        &test.frames,
    )
}

/// What all records agree on, at the time of the newest.
fn common_origin(records: &[Record]) -> Origin {
    let agreed = |field: fn(&Origin) -> &Option<String>| {
        let values: BTreeSet<_> = records.iter().map(|it| field(&it.origin)).collect();
        values
            .first()
            .filter(|_| values.len() == 1)
            .and_then(|it| (*it).clone())
    };
    Origin {
        unix_time: records
            .iter()
            .map(|it| it.origin.unix_time)
            .max()
            .unwrap_or(0),
        commit: agreed(|origin| &origin.commit),
        branch: agreed(|origin| &origin.branch),
        label: agreed(|origin| &origin.label),
    }
}

/// Lays out the files of all records anew, and moves their hits to the new slots.
pub(crate) fn combine(records: Vec<Record>) -> Record {
    let mut combined = lay_out_files(&records);
    combined.counts = Some(BTreeMap::new());
    for mut record in records {
        let moves = SlotMoves::new(&record.files, &combined, |file| {
            let target = &combined.file(&file.path)?.outline;
            Some(Destination {
                path: file.path.clone(),
                translation: (file.outline != *target).then(|| translation(&file.outline, target)),
            })
        });
        moves.apply_to(&mut record.tests, &mut record.groups);
        combined.counts = moves.add_counts(combined.counts, record.counts);
        for mut test in record.tests {
            test.group += combined.groups.len() as u32;
            combined.tests.push(test);
        }
        combined.groups.extend(record.groups);
        for suite in record.suites {
            if !combined.suites.iter().any(|known| known.name == suite.name) {
                combined.suites.push(suite);
            }
        }
        add_sorted(&mut combined.scopes, record.scopes);
        add_sorted(&mut combined.gaps, record.gaps);
        add_sorted(&mut combined.unobserved, record.unobserved);
    }
    combined.gather_reached();
    combined
}

fn add_sorted<T: Ord>(set: &mut Vec<T>, more: Vec<T>) {
    set.extend(more);
    set.sort();
    set.dedup();
}

fn lay_out_files(records: &[Record]) -> Record {
    let mut versions: BTreeMap<&ProjectPath, Vec<(&Record, &FileRecord)>> = BTreeMap::new();
    for record in records {
        for file in &record.files {
            versions.entry(&file.path).or_default().push((record, file));
        }
    }
    let mut combined = Record::default();
    for (path, versions) in versions {
        let outline = common_outline(&versions);
        let source = versions.iter().find_map(|(_, file)| file.source);
        combined.push_file(path.clone(), source, outline);
    }
    combined
}

fn common_outline(versions: &[(&Record, &FileRecord)]) -> Arc<PackedOutline> {
    let outlines = || versions.iter().map(|(_, file)| &file.outline);
    let first = &versions[0].1.outline;
    if outlines().all(|outline| outline == first) {
        return Arc::clone(first);
    }
    // An outline that was carried over an edit differs only in which elements share a probe.
    let split = first.with_own_probes();
    let common = match outlines().all(|outline| outline.with_own_probes() == split) {
        true => split,
        false => coarsen::common_outline(versions),
    };
    Arc::new(PackedOutline::new(&common))
}

fn translation(outline: &Outline, common: &Outline) -> Translation {
    if outline.with_own_probes() != *common {
        return coarsen::translation(outline, common);
    }
    let mut table = Translation::new();
    for (own, shared) in (0..).zip(outline.probes()) {
        table.entry(shared).or_default().push(own);
    }
    table
}

/// What the records agree on. A file that they saw differently counts as changed from then on.
fn common_inputs(records: &[Record]) -> Option<Vec<Input>> {
    let mut common = records.first()?.inputs.clone()?;
    for record in records {
        record.inputs.as_ref()?;
        common.retain(|input| record.input(&input.path).is_none_or(|it| it == input));
    }
    Some(common)
}
