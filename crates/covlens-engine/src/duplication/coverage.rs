//! Says how well each place of a clone is tested, as far as the current record knows.

use std::collections::HashMap;

use covlens_analysis::duplicates::Place;
use covlens_analysis::{FileCoverage, Line, LineState};
use covlens_model::{Ratio, Record};
use covlens_store::TestHits;

use super::ComparedFile;
use crate::Project;

pub struct KnownCoverage<'a> {
    record: Option<&'a Record>,
    files: &'a [ComparedFile],
    lines: HashMap<usize, Option<Vec<Line>>>,
}

impl<'a> KnownCoverage<'a> {
    pub fn of(record: Option<&'a Record>, files: &'a [ComparedFile]) -> Self {
        Self {
            record,
            files,
            lines: HashMap::new(),
        }
    }

    /// `None` if the file was not measured as it is now, or no statement starts there.
    pub fn at(&mut self, place: &Place) -> Option<Ratio> {
        let record = self.record?;
        let measure = || measured_lines(record, &self.files[place.file]);
        let lines = self
            .lines
            .entry(place.file)
            .or_insert_with(measure)
            .as_ref()?;
        let first = lines.partition_point(|line| line.number < place.start);
        let within = lines[first..]
            .iter()
            .take_while(|it| it.number <= place.end);
        let ratio = Ratio::count(within.map(|line| line.state != LineState::Missed));
        (ratio.total > 0).then_some(ratio)
    }
}

pub fn current_record(project: &Project) -> Option<Record> {
    let record = project.current_record_if_any(TestHits::Leave);
    record.unwrap_or_else(|error| left_out(project, &format!("{error:#}")))
}

/// A record that may lack hits would call tested code untested.
pub fn trusted<'r>(project: &Project, record: &'r Record) -> Option<&'r Record> {
    if !record.is_complete() {
        return left_out(project, "the record is incomplete");
    }
    if record.tests.iter().any(|test| test.owed.is_some()) {
        return left_out(
            project,
            "some tests have not run since a change that affects them",
        );
    }
    Some(record)
}

fn left_out<T>(project: &Project, problem: &str) -> Option<T> {
    project.warn(format!("the coverage of copies is left out: {problem}"));
    None
}

fn measured_lines(record: &Record, file: &ComparedFile) -> Option<Vec<Line>> {
    let recorded = record.file(&file.path)?;
    let is_measured = recorded.source == Some(file.hash)
        && !recorded.outline.lacks_missed_lines()
        && !record.unobserved.iter().any(|it| it.path == file.path);
    is_measured.then(|| FileCoverage::of(record, recorded).lines())
}
