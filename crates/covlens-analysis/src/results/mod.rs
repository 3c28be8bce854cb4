//! Gives tests the results that a report has under their names.

mod names;

use std::collections::{BTreeMap, HashSet};

use covlens_model::{Group, Outcome, Record, Suite, Test, tidy_groups};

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
            result.inspect(|it| take_over(&mut record.tests[target], it, replaces_earlier));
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

fn take_over(test: &mut Test, result: &Test, replaces_earlier: bool) {
    let is_news = match replaces_earlier {
        true => result.outcome != test.outcome,
        false => weight(result) > weight(test),
    };
    if is_news {
        test.outcome = result.outcome;
        test.duration_micros = result.duration_micros;
        test.message.clone_from(&result.message);
        test.frames.clear();
    }
}

/// Indexes of results, and of the record's tests that they belong to.
fn pairs(record: &Record, results: &[Test]) -> Vec<(Vec<usize>, Vec<usize>)> {
    // The result on one platform says nothing of another.
    let platform_of = |test: &Test| record.platform_of(test);
    let mut by_platform: BTreeMap<Option<&str>, Vec<(usize, &Test)>> = BTreeMap::new();
    for (index, result) in results.iter().enumerate() {
        by_platform
            .entry(platform_of(result))
            .or_default()
            .push((index, result));
    }
    let pairs = by_platform.into_iter().flat_map(|(platform, results)| {
        let tests = record.tests.iter().enumerate();
        let tests = tests.filter(|(_, it)| platform.is_none() || platform_of(it) == platform);
        names::pair(&results, &Vec::from_iter(tests))
    });
    pairs.collect()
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
