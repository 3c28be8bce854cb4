//! Writes a record and reads it again.

use std::path::Path;

use covlens_analysis::{FileCoverage, LineState};
use covlens_formats::{Subject, WrittenFormat};
use covlens_model::{Counts, ProjectPath, Record, Test, Totals};

use crate::records::{PATHS, SEEDS, record};

const ROOT: &str = "/project/";

pub fn whole(record: &Record) -> Vec<FileCoverage<'_>> {
    let files = record.files.iter();
    files.map(|file| FileCoverage::of(record, file)).collect()
}

pub fn on_platform(record: &Record) -> Vec<FileCoverage<'_>> {
    let on = |file| FileCoverage::on(&record.platforms[0], file);
    record.files.iter().filter_map(on).collect()
}

/// With the warnings.
pub fn written(
    format: WrittenFormat,
    files: &[FileCoverage],
    tests: &[Test],
) -> (String, Vec<String>) {
    let subject = Subject {
        files: &Vec::from_iter(files),
        tests: &Vec::from_iter(tests),
        unix_time: 0,
        root: Path::new(ROOT),
        source_of: &|_| Ok(None),
        go_path_of: &|file| file.path.to_string(),
    };
    let mut bytes = Vec::new();
    let warnings = covlens_formats::write(format, &subject, &mut bytes).unwrap();
    (String::from_utf8(bytes).unwrap(), warnings)
}

pub fn read_again(format: WrittenFormat, files: &[FileCoverage]) -> Record {
    let (text, warnings) = written(format, files, &[]);
    assert_eq!(warnings, [""; 0]);
    record_in(&text)
}

pub fn record_in(text: &str) -> Record {
    let report = covlens_formats::read(text.as_bytes(), None).unwrap();
    let mut record = Record::default();
    let mut counts = Counts::default();
    for (path, parts) in &report.files {
        assert_eq!(parts.len(), 1);
        for (slot, count) in (record.slot_count()..).zip(parts[0].counts()) {
            counts.add(slot, count);
            record.reached.extend((count > 0).then_some(slot));
        }
        let path = path.path.strip_prefix(ROOT).unwrap_or(&path.path);
        let path = ProjectPath::try_from(path.to_owned()).unwrap();
        record.push_file(path, None, parts[0].outline.clone());
    }
    record.counts = Some(counts);
    record
}

/// Compares each file of random records, whole and on a platform, with what is read again.
pub fn for_each_trip(format: WrittenFormat, compare: impl Fn(&FileCoverage, &FileCoverage, u64)) {
    for seed in 0..SEEDS {
        let record = record(seed);
        for files in [whole(&record), on_platform(&record)] {
            let again = read_again(format, &files);
            assert_eq!(again.files.len(), PATHS.len(), "seed {seed}");
            for (before, after) in files.iter().zip(whole(&again)) {
                assert_eq!(before.file.path, after.file.path, "seed {seed}");
                assert_eq!(line_counts(before), line_counts(&after), "seed {seed}");
                compare(before, &after, seed);
            }
        }
    }
}

fn line_counts(file: &FileCoverage) -> Vec<(u32, u64)> {
    let lines = file.lines().into_iter().map(|line| {
        let is_reached = line.state != LineState::Missed;
        (line.number, line.count.unwrap_or(is_reached.into()))
    });
    lines.collect()
}

pub fn have_the_same_figures(before: &FileCoverage, after: &FileCoverage, seed: u64) {
    let figures = |it: Totals| [it.lines, it.branches, it.functions].map(Option::unwrap_or_default);
    assert_eq!(
        figures(before.totals()),
        figures(after.totals()),
        "seed {seed}"
    );
}
