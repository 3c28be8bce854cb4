//! What `covlens report` shows, in any format.

use covlens_analysis::{FileCoverage, FunctionFigures, Line, TestTally};
use covlens_model::{FileRecord, ProjectPath, Record, ReportedMutation, Skipped, Test, Totals};

use super::figures;
use super::labels::{self, LabelReport};

const RISKIEST_SHOWN: usize = 10;

pub type ListedFunction<'r, 'a> = (&'a ProjectPath, &'r FunctionFigures<'a>);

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
    pub functions: Option<Vec<FunctionFigures<'a>>>,
}

impl<'a> FileReport<'a> {
    pub fn of(coverage: FileCoverage<'a>) -> Self {
        Self {
            lines: coverage.lines(),
            totals: coverage.totals(),
            functions: covlens_analysis::function_figures(&coverage),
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
        let labels = match platform {
            Some(_) => Vec::new(),
            None => labels::of(record, &files),
        };
        let files = Vec::from_iter(files.iter().filter_map(coverage_of).map(FileReport::of));
        let mut totals = Totals::default();
        files.iter().for_each(|it| totals += it.totals);
        let mut skipped = record.skipped();
        skipped.retain(|it| is_wanted(&it.path));
        let imported_mutants = record.reported_mutation.iter();
        Self {
            files,
            totals,
            tests: TestTally::of(listed_tests.iter().copied()),
            listed_tests,
            skipped,
            labels,
            imported_mutants: imported_mutants.filter(|it| is_wanted(&it.path)).collect(),
        }
    }

    pub fn mutation_sentence(&self) -> Option<String> {
        self.imported_mutants.first()?;
        let score = ReportedMutation::score(self.imported_mutants.iter().copied());
        Some(format!(
            "The imported mutation score is {}.",
            figures::share(Some(score))
        ))
    }

    /// The highest CRAP score comes first.
    pub fn functions(
        &self,
        is_wanted: fn(&FunctionFigures) -> bool,
    ) -> Vec<ListedFunction<'_, 'a>> {
        let mut listed = Vec::new();
        for file in &self.files {
            let wanted = file.functions.iter().flatten().filter(|it| is_wanted(it));
            listed.extend(wanted.map(|it| (&file.coverage.file.path, it)));
        }
        listed.sort_by(|a, b| b.1.crap().total_cmp(&a.1.crap()));
        listed
    }

    pub fn riskiest_functions(&self) -> Vec<ListedFunction<'_, 'a>> {
        let mut risky = self.functions(|it| it.is_risky());
        risky.truncate(RISKIEST_SHOWN);
        risky
    }

    /// Those worth a row in a table.
    pub fn files_with_code(&self) -> impl Iterator<Item = &FileReport<'a>> {
        let has_code = |file: &&FileReport| file.totals.lines.is_none_or(|lines| lines.total > 0);
        self.files.iter().filter(has_code)
    }
}
