//! Turns each test's hits round, into the tests of each line.

use std::collections::HashMap;

use covlens_analysis::probes_by_line;
use covlens_model::{FileRecord, Probe, Record, Test};
use rayon::prelude::*;
use roaring::{MultiOps, RoaringBitmap};

use crate::files::SiteFile;

/// Indexes of the record's tests.
pub type TestSet = RoaringBitmap;

/// For each file of the record, the tests that reach any of it.
pub fn visitors(record: &Record) -> Vec<Vec<u32>> {
    let visits = record.tests.par_iter().map(|test| files_of(record, test));
    let mut visitors = vec![Vec::new(); record.files.len()];
    for (test, files) in (0..).zip(visits.collect::<Vec<_>>()) {
        for file in files {
            visitors[file as usize].push(test);
        }
    }
    visitors
}

fn files_of(record: &Record, test: &Test) -> Vec<u32> {
    let mut files = Vec::new();
    let mut slots = test.hits.iter();
    while let Some(slot) = slots.next() {
        let file = record.files.partition_point(|it| it.first_slot <= slot) - 1;
        files.push(file as u32);
        slots.advance_to(record.files[file].slots().end);
    }
    files
}

/// `visitors` are those of this file.
pub fn tests_by_probe(record: &Record, file: &FileRecord, visitors: &[u32]) -> Vec<TestSet> {
    let mut by_probe = vec![TestSet::new(); file.slots().len()];
    for &test in visitors {
        for slot in record.tests[test as usize].hits.range(file.slots()) {
            let tests = &mut by_probe[(slot - file.first_slot) as usize];
            tests.try_push(test).expect("tests come in order");
        }
    }
    by_probe
}

#[derive(Default)]
pub struct FileReach {
    /// Many lines have the same tests, so each set is kept once.
    pub sets: Vec<ReachingTests>,
    /// An index of the sets.
    pub set_by_line: HashMap<u32, usize>,
    /// Each test with how many lines it reaches.
    pub lines_by_test: Vec<(u32, u32)>,
}

pub struct ReachingTests {
    pub count: u64,
    /// In turns, how many tests to pass over and how many to take.
    pub runs: Vec<u32>,
    pub also_outside: bool,
}

impl FileReach {
    pub fn of(record: &Record, file: &SiteFile, visitors: &[Vec<u32>]) -> Self {
        let Some(index) = file.index.filter(|_| !record.tests.is_empty()) else {
            return Self::default();
        };
        let (file, visitors) = (&record.files[index], &visitors[index]);
        let by_probe = tests_by_probe(record, file, visitors);
        let mut reach = Self::default();
        let mut known = HashMap::new();
        let mut with_line_counts: Vec<(TestSet, u32)> = Vec::new();
        for (line, probes) in probes_by_line(file) {
            let tests = probes.iter().map(|&it| &by_probe[it as usize]).union();
            let is_outside = |probe: &Probe| record.outside.contains(file.first_slot + probe);
            let key = (runs_of(&tests), probes.iter().any(is_outside));
            let set = *known.entry(key).or_insert_with_key(|(runs, also_outside)| {
                reach.sets.push(ReachingTests {
                    count: tests.len(),
                    runs: runs.clone(),
                    also_outside: *also_outside,
                });
                with_line_counts.push((tests, 0));
                reach.sets.len() - 1
            });
            with_line_counts[set].1 += 1;
            reach.set_by_line.insert(line, set);
        }

        reach.lines_by_test = lines_by_test(visitors, &with_line_counts);
        reach
    }
}

/// Each set of the visitors comes with the number of lines that it reaches.
fn lines_by_test(visitors: &[u32], sets: &[(TestSet, u32)]) -> Vec<(u32, u32)> {
    let mut counted = Vec::from_iter(visitors.iter().map(|&test| (test, 0)));
    for (tests, lines) in sets {
        for test in tests {
            counted[visitors.partition_point(|&it| it < test)].1 += lines;
        }
    }
    counted.retain(|(_, lines)| *lines > 0);
    counted
}

fn runs_of(tests: &TestSet) -> Vec<u32> {
    let mut runs = Vec::new();
    let mut next = 0;
    for test in tests {
        match runs.last_mut() {
            Some(taken) if test == next => *taken += 1,
            _ => runs.extend([test - next, 1]),
        }
        next = test + 1;
    }
    runs
}
