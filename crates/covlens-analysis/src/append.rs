//! Brings a record up to date with a later run.

use std::collections::{HashMap, HashSet};

use covlens_model::{FileRecord, Hits, Origin, ProjectPath, Record, Test};

use crate::merge::combine;

/// Adds `new` to `old`. Tests that ran again are replaced, and so are files that have changed.
/// Of the files that only `old` has, those stay for which `keep` is true.
pub fn append(mut old: Record, new: Record, keep: impl Fn(&ProjectPath) -> bool) -> Record {
    let mut replaced = take_replaced_tests(&mut old, &new);
    let all_ran_again = old.tests.is_empty() && (!replaced.is_empty() || old.reached.is_empty());
    if all_ran_again && new.is_complete() {
        old.gaps.clear();
    }

    let mut unmeasured_now = Hits::new();
    for file in std::mem::take(&mut old.files) {
        let successor = new.file(&file.path);
        let changed =
            successor.filter(|it| it.source.zip(file.source).is_some_and(|(a, b)| a != b));
        if changed.is_none() && (successor.is_some() || keep(&file.path)) {
            if successor.is_none() {
                unmeasured_now.insert_range(file.slots());
            }
            old.files.push(file);
            continue;
        }
        old.unobserved.retain(|skipped| skipped.path != file.path);
        if let Some(successor) = changed
            && !all_ran_again
            && loses_hits(
                &old,
                &file,
                new.reached.range_cardinality(successor.slots()) > 0,
            )
        {
            let path = &file.path;
            old.gaps.push(format!(
                "{path} changed, and not all tests that reached it ran again"
            ));
        }
    }

    // A test that ran again keeps what it reached in the files that this run did not measure.
    replaced
        .iter_mut()
        .for_each(|test| test.hits &= &unmeasured_now);
    let replaced_count = replaced.len();
    old.tests.splice(0..0, replaced);
    let origin = Origin {
        label: new.origin.label.clone().or(old.origin.label.clone()),
        ..new.origin.clone()
    };
    let mut record = Record {
        origin,
        ..combine(vec![old, new])
    };
    let replaced = record.tests.drain(..replaced_count);
    let earlier_hits: HashMap<_, _> = replaced
        .map(|it| ((it.suite, it.id, it.occurrence), it.hits))
        .collect();
    for test in &mut record.tests {
        if let Some(hits) =
            earlier_hits.get(&(test.suite.clone(), test.id.clone(), test.occurrence))
        {
            test.hits |= hits;
        }
    }
    record.gather_reached();
    record
}

fn take_replaced_tests(old: &mut Record, new: &Record) -> Vec<Test> {
    let mut ran_again = HashSet::new();
    for test in &new.tests {
        ran_again.insert((&*test.suite, &*test.id));
        // A file that could not be loaded stands in for its tests until they run.
        ran_again.extend(
            test.id
                .split_once("::")
                .map(|(file, _)| (&*test.suite, file)),
        );
    }
    old.tests
        .extract_if(.., |test| ran_again.contains(&(&*test.suite, &*test.id)))
        .collect()
}

/// Whether dropping the hits of a changed file drops any that the new run need not have repeated.
fn loses_hits(old: &Record, file: &FileRecord, was_loaded_again: bool) -> bool {
    let reaches_file = |hits: &Hits| hits.range_cardinality(file.slots()) > 0;
    let mut functions = file.outline.functions.iter();
    old.tests.iter().any(|test| reaches_file(&test.hits))
        || functions.any(|function| old.outside.contains(file.first_slot + function.probe))
        || (!was_loaded_again && reaches_file(&old.outside))
}
