//! Says how well each place of a clone is tested, as far as the current record knows.

use std::collections::HashMap;

use covlens_analysis::duplicates::Place;
use covlens_analysis::{FileCoverage, Line, LineState};
use covlens_model::{Ratio, Record};
use covlens_store::TestHits;

use super::ComparedFile;
use crate::Project;

pub struct KnownCoverage<'a> {
    record: Option<Record>,
    files: &'a [ComparedFile],
    lines: HashMap<usize, Option<Vec<Line>>>,
}

impl<'a> KnownCoverage<'a> {
    pub fn of(project: &Project, files: &'a [ComparedFile]) -> Self {
        Self {
            record: trusted_record(project),
            files,
            lines: HashMap::new(),
        }
    }

    /// `None` if the file was not measured as it is now, or no statement starts there.
    pub fn at(&mut self, place: &Place) -> Option<Ratio> {
        let record = self.record.as_ref()?;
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

/// A record that may lack hits would call tested code untested.
fn trusted_record(project: &Project) -> Option<Record> {
    let problem = match project.current_record_if_any(TestHits::Leave) {
        Ok(None) => return None,
        Ok(Some(record)) if !record.is_complete() => "the record is incomplete".to_owned(),
        Ok(Some(record)) if record.tests.iter().any(|test| test.owed.is_some()) => {
            "some tests have not run since a change that affects them".to_owned()
        }
        Ok(record) => return record,
        Err(error) => format!("{error:#}"),
    };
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
