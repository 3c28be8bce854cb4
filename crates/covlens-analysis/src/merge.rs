//! Makes one record of several.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use covlens_model::{
    Counts, FileRecord, Group, Input, Origin, ProjectPath, Record, Test, tidy_groups,
};
use rayon::prelude::*;

use crate::common_outline::common_outline;
use crate::moves::{Destination, SlotMoves, Translation};
use crate::{join_mutation, platforms, verdicts};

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
    if origin.label.is_none() || records.iter().any(|it| !it.platforms.is_empty()) {
        records.iter_mut().for_each(platforms::set_apart);
    }
    records.sort_by_cached_key(|record| {
        let first_test = record.tests.iter().map(test_key).min();
        format!("{:?} {first_test:?}", record.suites)
    });
    let inputs = common_inputs(&records);
    let mutation = verdicts::merged(&records);
    let mut merged = combine(records);
    merged.mutation = mutation;
    merged.origin = origin;
    merged.inputs = inputs.map(|mut inputs| {
        inputs.retain(|input| {
            merged
                .file(&input.path)
                .is_none_or(|it| it.source.is_none())
        });
        inputs
    });

    let groups = &merged.groups;
    let is_mere_result = |test: &Test| {
        (groups.get(test.group as usize)).is_some_and(|it| it.runtime == Group::REPORTED_RESULTS)
    };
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
            // A mere result has run in no group, so the test stays in the one that has its hits.
            if is_mere_result(first) {
                first.group = later.group;
            } else if !is_mere_result(later) {
                deserted.insert(later.group);
            }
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
    let (mut combined, translations) = lay_out_files(&records);
    // Counts are kept only while every record with code has them.
    let has_counts = records
        .iter()
        .all(|it| it.counts.is_some() || it.files.is_empty());
    combined.counts = has_counts.then(Counts::default);
    for (mut record, mut translations) in records.into_iter().zip(translations) {
        let moves = SlotMoves::new(&record.files, &combined, |file| {
            Some(Destination {
                path: file.path.clone(),
                translation: translations.remove(&file.path),
            })
        });
        moves.apply_to(&mut record.tests, &mut record.groups);
        moves.apply_to_platforms(&mut record.platforms);
        platforms::add_unlisted_lines(&mut record, &combined);
        if let Some((sums, counts)) = combined.counts.as_mut().zip(record.counts) {
            moves.add_counts(sums, &counts);
        }
        combined.platforms.extend(record.platforms);
        combined.reported_mutation.extend(record.reported_mutation);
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
    combined.reported_mutation = join_mutation(combined.reported_mutation);
    platforms::tidy(&mut combined);
    combined.gather_reached();
    combined
}

pub(crate) fn add_sorted<T: Ord>(set: &mut Vec<T>, more: Vec<T>) {
    set.extend(more);
    set.sort();
    set.dedup();
}

/// Also returns each record's translations, for the files whose outline has become another.
fn lay_out_files(records: &[Record]) -> (Record, Vec<HashMap<ProjectPath, Translation>>) {
    let mut by_path: BTreeMap<&ProjectPath, Vec<(usize, &FileRecord)>> = BTreeMap::new();
    for (index, record) in records.iter().enumerate() {
        for file in &record.files {
            by_path.entry(&file.path).or_default().push((index, file));
        }
    }
    let outlines = by_path.par_iter().map(|(_, versions)| {
        let versions = versions
            .iter()
            .map(|&(index, file)| (&records[index], file));
        common_outline(&Vec::from_iter(versions))
    });
    let outlines: Vec<_> = outlines.collect();

    let mut combined = Record::default();
    let mut translations = vec![HashMap::new(); records.len()];
    for ((path, versions), common) in by_path.into_iter().zip(outlines) {
        let source = versions.iter().find_map(|(_, file)| file.source);
        combined.push_file(path.clone(), source, common.outline);
        for (&(index, _), translation) in versions.iter().zip(common.translations) {
            translations[index].extend(translation.map(|it| (path.clone(), it)));
        }
    }
    (combined, translations)
}

/// What the records agree on. A file that they saw differently counts as changed from then on.
fn common_inputs(records: &[Record]) -> Option<Vec<Input>> {
    // Reports that tie no hits to tests are imported without a look at the other files.
    let has_say = |record: &&Record| record.inputs.is_some() || !record.is_imported();
    let records = Vec::from_iter(records.iter().filter(has_say));
    let mut common = records.first()?.inputs.clone()?;
    for record in records {
        record.inputs.as_ref()?;
        common.retain_mut(|input| {
            record.input(&input.path).is_none_or(|other| {
                // Only the record that a report went into knows that it is an output.
                input.is_output |= other.is_output;
                *input
                    == Input {
                        is_output: input.is_output,
                        ..other.clone()
                    }
            })
        });
    }
    Some(common)
}
