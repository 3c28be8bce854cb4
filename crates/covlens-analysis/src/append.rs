//! Brings a record up to date with a later run.

use std::collections::{HashMap, HashSet};

use covlens_model::{Hits, Origin, Outcome, Record, Suite, Test, tidy_groups};

use crate::merge::combine;

/// Adds `new` to `old`, which has been carried onto the same sources. Tests that ran again are
/// replaced. `commands` are those that ran to their end without a failure.
pub fn append(mut old: Record, mut new: Record, commands: &[Suite]) -> Record {
    let had_tests: HashSet<u32> = old.tests.iter().map(|test| test.group).collect();
    let mut replaced = take_replaced_tests(&mut old, &new);
    drop_vanished_tests(&mut old, &new, commands);
    let is_renewed = old.tests.is_empty() && (!had_tests.is_empty() || old.reached.is_empty());
    let is_paid_off = old.owes_its_gaps && !old.tests.iter().any(Test::is_due);
    if new.owes_its_gaps || (new.is_complete() && (is_renewed || is_paid_off)) {
        old.gaps.clear();
    }
    let owes_its_gaps = match new.is_complete() {
        true => old.owes_its_gaps && !old.is_complete(),
        false => new.owes_its_gaps,
    };

    // What ran again keeps what it reached in the files that this run did not measure.
    let mut unmeasured = Hits::new();
    for file in old.files.iter().filter(|it| new.file(&it.path).is_none()) {
        unmeasured.insert_range(file.slots());
    }
    for test in &mut replaced {
        test.hits &= &unmeasured;
    }
    retire_groups(&mut old, &had_tests, &replaced, commands, &unmeasured);

    let replaced_count = replaced.len();
    old.tests.splice(0..0, replaced);
    let origin = Origin {
        label: new.origin.label.clone().or(old.origin.label.clone()),
        ..new.origin.clone()
    };
    let inputs = new.inputs.take();
    let mut record = Record {
        origin,
        inputs,
        owes_its_gaps,
        ..combine(vec![old, new])
    };
    let replaced = record.tests.drain(..replaced_count);
    let earlier: HashMap<_, _> = replaced
        .map(|it| ((it.suite, it.id, it.occurrence), it.hits))
        .collect();
    for test in &mut record.tests {
        if let Some(hits) = earlier.get(&(test.suite.clone(), test.id.clone(), test.occurrence)) {
            test.hits |= hits;
        }
    }
    record.groups = tidy_groups(record.groups, &mut record.tests);
    record.gather_reached();
    record
}

fn take_replaced_tests(old: &mut Record, new: &Record) -> Vec<Test> {
    let mut ran_again = HashSet::new();
    for test in &new.tests {
        ran_again.insert((&*test.suite, &*test.id));
        // A file that could not be loaded stands in for its tests until they run.
        let file = test.id.split_once("::").map(|(file, _)| file);
        ran_again.extend(file.map(|file| (&*test.suite, file)));
    }
    old.tests
        .extract_if(.., |test| ran_again.contains(&(&*test.suite, &*test.id)))
        .collect()
}

/// A test that was due, and that its own command did not run, no longer exists. After a failure,
/// that is certain only for the files whose other tests ran.
fn drop_vanished_tests(old: &mut Record, new: &Record, commands: &[Suite]) {
    let mut ran_by_home = HashMap::new();
    for test in new.tests.iter().filter(|_| new.is_complete()) {
        let command = &new.groups[test.group as usize].suite;
        ran_by_home.insert((&test.suite, &test.home), command);
    }
    for test in &new.tests {
        if test.outcome == Outcome::Error || test.home.is_none() {
            ran_by_home.remove(&(&test.suite, &test.home));
        }
    }
    let groups = &old.groups;
    old.tests.retain(|test| {
        let own_command = &groups[test.group as usize].suite;
        let of_its_file = ran_by_home.get(&(&test.suite, &test.home)).copied();
        let mut finished = commands.iter().chain(of_its_file);
        !(test.is_due() && finished.any(|it| it.runs_like(own_command)))
    });
}

/// Empties the groups that no remaining test can depend on.
fn retire_groups(
    old: &mut Record,
    had_tests: &HashSet<u32>,
    replaced: &[Test],
    commands: &[Suite],
    spared: &Hits,
) {
    let has_tests: HashSet<u32> = old.tests.iter().map(|test| test.group).collect();
    let mut renewed: HashSet<&str> = replaced.iter().map(|test| &*test.suite).collect();
    for test in &old.tests {
        renewed.remove(&*test.suite);
    }
    for (index, group) in (0..).zip(&mut old.groups) {
        let ran_again = commands.iter().any(|it| it.runs_like(&group.suite));
        let is_deserted = (had_tests.contains(&index) || ran_again) && !has_tests.contains(&index);
        if (is_deserted && !group.is_suite_wide) || renewed.contains(&*group.suite.name) {
            group.hits &= spared;
            group.uses = Default::default();
        }
    }
}
