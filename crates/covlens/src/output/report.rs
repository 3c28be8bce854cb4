//! What `covlens report` shows, in any format.

use covlens_analysis::{FileCoverage, Line, TestTally};
use covlens_model::{FileRecord, Record, Skipped, Totals};

pub struct Report<'a> {
    pub files: Vec<FileReport<'a>>,
    pub totals: Totals,
    pub tests: TestTally,
    pub skipped: Vec<Skipped>,
}

pub struct FileReport<'a> {
    pub coverage: FileCoverage<'a>,
    pub lines: Vec<Line>,
    pub totals: Totals,
}

impl<'a> Report<'a> {
    /// Of one file, or of all.
    pub fn of(record: &'a Record, only: Option<&'a FileRecord>) -> Self {
        let mut report = Self {
            files: Vec::new(),
            totals: Totals::default(),
            tests: TestTally::of(&record.tests),
            skipped: record.skipped(),
        };
        report
            .skipped
            .retain(|skipped| only.is_none_or(|file| file.path == skipped.path));
        for file in only.map_or(&record.files[..], std::slice::from_ref) {
            // A file that could not be read has no figures: 0 of 0 would pass for fully covered.
            if file.outline.probe_count == 0 && !file.outline.skipped.is_empty() && only.is_none() {
                continue;
            }
            let coverage = FileCoverage::of(record, file);
            let totals = coverage.totals();
            report.totals += totals;
            report.files.push(FileReport {
                lines: coverage.lines(),
                totals,
                coverage,
            });
        }
        report
    }

    /// Those worth a row in a table.
    pub fn files_with_code(&self) -> impl Iterator<Item = &FileReport<'a>> {
        let has_code = |file: &&FileReport| file.totals.lines.is_none_or(|lines| lines.total > 0);
        self.files.iter().filter(has_code)
    }
}
