//! Gives tests the results that a report has under their names.

mod names;

use std::collections::{BTreeMap, HashSet};

use covlens_model::{Group, Outcome, Record, Suite, Test, tidy_groups};

/// The suite of imported tests that have no label. That of the others is named after their label.
pub const UNLABELLED_SUITE: &str = "imported";

/// A result that fits no single test stays a test of its own, and may be joined later.
pub fn add_results(record: &mut Record, new: Vec<Test>, replaces_earlier: bool) {
    let groups = &record.groups;
    let is_mere_result =
        |test: &mut Test| groups[test.group as usize].runtime == Group::REPORTED_RESULTS;
    let mut results = Vec::from_iter(record.tests.extract_if(.., is_mere_result));
    if replaces_earlier {
        let names = HashSet::<_>::from_iter(new.iter().map(Test::name));
        results.retain(|it| !names.contains(&it.name()));
    }
    results.extend(new);
    if results.is_empty() {
        return;
    }
    results.sort_by(|a, b| key(a).cmp(&key(b)).then_with(|| weight(b).cmp(&weight(a))));
    results.dedup_by(|later, first| key(later) == key(first));

    let mut is_joined = vec![false; results.len()];
    for (sources, targets) in pairs(record, &results) {
        for (position, &target) in targets.iter().enumerate() {
            let weightiest = sources
                .iter()
                .map(|&it| &results[it])
                .max_by_key(|it| weight(it));
            let result = match sources.len() == targets.len() {
                true => Some(&results[sources[position]]),
                false => weightiest,
            };
            let test = &mut record.tests[target];
            let is_reported = record.groups[test.group as usize].is_reported();
            result.inspect(|it| take_over(test, is_reported, it, replaces_earlier));
        }
        sources.iter().for_each(|&it| is_joined[it] = true);
    }
    let rest = results
        .into_iter()
        .zip(is_joined)
        .filter(|(_, is_joined)| !is_joined);
    add_as_tests(record, rest.map(|(test, _)| test).collect());
}

fn key(test: &Test) -> (&str, &str, u32) {
    (&test.suite, &test.id, test.occurrence)
}

fn weight(test: &Test) -> (Outcome, u64, &Option<String>) {
    (test.outcome, test.duration_micros, &test.message)
}

/// A run of our own knows more of an outcome than a report does, so only another one is news to it.
fn take_over(test: &mut Test, is_reported: bool, result: &Test, replaces_earlier: bool) {
    let is_news = (is_reported || result.outcome != test.outcome)
        && (replaces_earlier || weight(result) > weight(test));
    if is_news {
        test.outcome = result.outcome;
        test.duration_micros = result.duration_micros;
        test.message.clone_from(&result.message);
        test.frames.clear();
    }
}

/// Indexes of results, and of the record's tests that they belong to.
fn pairs(record: &Record, results: &[Test]) -> Vec<(Vec<usize>, Vec<usize>)> {
    let mut by_label: BTreeMap<Option<&str>, Vec<(usize, &Test)>> = BTreeMap::new();
    for (index, result) in results.iter().enumerate() {
        let label = label_of_result(record, result);
        by_label.entry(label).or_default().push((index, result));
    }
    let pairs = by_label.into_iter().flat_map(|(label, results)| {
        let tests = record.tests.iter().enumerate();
        let tests = tests.filter(|(_, test)| label.is_none_or(|it| may_be_of(record, test, it)));
        names::pair(&results, &Vec::from_iter(tests))
    });
    pairs.collect()
}

/// Its platform's coverage may be yet to come.
fn label_of_result<'a>(record: &'a Record, result: &'a Test) -> Option<&'a str> {
    let of_suite = || {
        result
            .suite
            .split('#')
            .next()
            .filter(|&it| it != UNLABELLED_SUITE)
    };
    record.platform_of(result).or_else(of_suite)
}

/// The result on one platform says nothing of another.
fn may_be_of(record: &Record, test: &Test, label: &str) -> bool {
    let own = match record.platforms.is_empty() {
        true => record.origin.label.as_deref(),
        false => record.platform_of(test),
    };
    own.map_or_else(
        || record.platforms.iter().all(|it| it.label != label),
        |it| it == label,
    )
}

fn add_as_tests(record: &mut Record, results: Vec<Test>) {
    for of_suite in results.chunk_by(|a, b| a.suite == b.suite) {
        let suite = Suite {
            name: of_suite[0].suite.clone(),
            ..Suite::default()
        };
        let group = record.groups.len() as u32;
        record.tests.extend(of_suite.iter().map(|it| Test {
            group,
            ..it.clone()
        }));
        if record.suite(&suite.name).is_none() {
            record.suites.push(suite.clone());
        }
        record.groups.push(Group {
            suite,
            runtime: Group::REPORTED_RESULTS.to_owned(),
            ..Group::default()
        });
    }
    record.groups = tidy_groups(std::mem::take(&mut record.groups), &mut record.tests);
}
