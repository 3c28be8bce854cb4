//! What `covlens report` shows, in any format.

use covlens_analysis::{FileCoverage, Line, TestTally};
use covlens_model::{FileRecord, ProjectPath, Record, ReportedMutation, Skipped, Test, Totals};

use super::figures;
use super::labels::{self, LabelReport};

pub struct Report<'a> {
    pub files: Vec<FileReport<'a>>,
    pub totals: Totals,
    pub listed_tests: Vec<&'a Test>,
    pub tests: TestTally,
    pub skipped: Vec<Skipped>,
    pub labels: Vec<LabelReport<'a>>,
    pub imported_mutants: Vec<&'a ReportedMutation>,
}

pub struct FileReport<'a> {
    pub coverage: FileCoverage<'a>,
    pub lines: Vec<Line>,
    pub totals: Totals,
}

impl<'a> FileReport<'a> {
    pub fn of(coverage: FileCoverage<'a>) -> Self {
        Self {
            lines: coverage.lines(),
            totals: coverage.totals(),
            coverage,
        }
    }
}

impl<'a> Report<'a> {
    /// Of one file, or of all; and of what came with one label, or of everything.
    pub fn of(record: &'a Record, only: Option<&'a FileRecord>, label: Option<&str>) -> Self {
        let is_wanted = |path: &ProjectPath| only.is_none_or(|file| file.path == *path);
        // A file that could not be read has no figures: 0 of 0 would pass for fully covered.
        let is_read =
            |file: &&FileRecord| file.outline.probe_count > 0 || file.outline.skipped.is_empty();
        let files = only.map_or_else(
            || record.files.iter().filter(is_read).collect(),
            |it| vec![it],
        );
        let platform = record.platforms.iter().find(|it| Some(&*it.label) == label);
        let coverage_of = |&file: &&'a FileRecord| match platform {
            Some(platform) => FileCoverage::on(platform, file),
            None => Some(FileCoverage::of(record, file)),
        };
        let is_of_label = |test: &&Test| {
            platform.is_none() || record.platform_of(test).is_none_or(|it| Some(it) == label)
        };
        let listed_tests = Vec::from_iter(record.tests.iter().filter(is_of_label));
        let mut report = Self {
            files: files
                .iter()
                .filter_map(coverage_of)
                .map(FileReport::of)
                .collect(),
            totals: Totals::default(),
            tests: TestTally::of(listed_tests.iter().copied()),
            listed_tests,
            skipped: record.skipped(),
            labels: if platform.is_none() {
                labels::of(record, &files)
            } else {
                Vec::new()
            },
            imported_mutants: (record
                .reported_mutation
                .iter()
                .filter(|it| is_wanted(&it.path)))
            .collect(),
        };
        report.skipped.retain(|it| is_wanted(&it.path));
        for file in &report.files {
            report.totals += file.totals;
        }
        report
    }

    pub fn mutation_sentence(&self) -> Option<String> {
        self.imported_mutants.first()?;
        let score = ReportedMutation::score(self.imported_mutants.iter().copied());
        Some(format!(
            "The imported mutation score is {}.",
            figures::share(Some(score))
        ))
    }

    /// Those worth a row in a table.
    pub fn files_with_code(&self) -> impl Iterator<Item = &FileReport<'a>> {
        let has_code = |file: &&FileReport| file.totals.lines.is_none_or(|lines| lines.total > 0);
        self.files.iter().filter(has_code)
    }
}
