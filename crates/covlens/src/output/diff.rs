//! What `covlens diff` shows, in any format.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use covlens_analysis::words::text::short_commit;
use covlens_analysis::{FileChange, FileCoverage, Line, LineState, changed_ratio};
use covlens_engine::{BaseRecord, Change};
use covlens_model::{Ratio, Record};

use super::figures::{self, counted};
use super::misses::misses;

pub struct Diff<'a> {
    pub change: &'a Change,
    pub files: Vec<FileDiff<'a>>,
    pub lines: Ratio,
    pub is_lenient: bool,
}

pub struct FileDiff<'a> {
    pub change: &'a FileChange,
    pub coverage: FileCoverage<'a>,
    pub lines: Ratio,
    pub verdicts: BTreeMap<u32, Verdict>,
    /// All of the file's, changed or not.
    executable: Vec<Line>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Covered,
    Partial,
    Missed,
    Lost,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Covered => "covered",
            Self::Partial => "partial",
            Self::Missed => "missed",
            Self::Lost => "lost",
        }
    }
}

impl<'a> Diff<'a> {
    pub fn of(record: &'a Record, change: &'a Change, is_lenient: bool) -> Self {
        let files = change.files.iter().filter_map(|file| {
            let coverage = FileCoverage::of(record, record.file(&file.path)?);
            Some(FileDiff::of(file, coverage, is_lenient))
        });
        Self {
            change,
            files: files.collect(),
            lines: changed_ratio(&change.files, is_lenient),
            is_lenient,
        }
    }

    /// Those with a changed executable line or a lost one.
    pub fn judged_files(&self) -> impl Iterator<Item = &FileDiff<'a>> {
        self.files.iter().filter(|file| !file.verdicts.is_empty())
    }

    /// Whether a line with this verdict is held against the change.
    pub fn needs_test(&self, verdict: Verdict) -> bool {
        match verdict {
            Verdict::Covered => false,
            Verdict::Partial => !self.is_lenient,
            Verdict::Missed | Verdict::Lost => true,
        }
    }

    fn count(&self, verdict: Verdict) -> usize {
        let verdicts = self.files.iter().flat_map(|file| file.verdicts.values());
        verdicts.filter(|&&it| it == verdict).count()
    }

    pub fn caveat(&self) -> Option<String> {
        let is_unlike = self.change.base_record == BaseRecord::OfOtherCommands;
        (is_unlike && self.count(Verdict::Lost) > 0).then(|| {
            "the base was recorded with other commands, so lines may be lost only because their \
             tests were not run"
                .to_owned()
        })
    }

    /// A sentence on the changed lines, and one on the lost lines.
    pub fn summary(&self) -> [String; 2] {
        let base = &self.change.base;
        let since = match &base.commit {
            Some(commit) => format!("since {} ({})", base.name, short_commit(commit)),
            None => "since before the first commit".to_owned(),
        };
        let changed = match self.lines {
            Ratio { total: 0, .. } => format!("No measured line has changed {since}."),
            Ratio { covered, total } => format!(
                "Covered {covered} of {} changed {since}: {}{}.",
                counted(total as usize, "line"),
                figures::percent(Some(self.lines)),
                self.shortfall()
            ),
        };
        let lost = match (self.change.base_record, self.count(Verdict::Lost)) {
            (BaseRecord::Absent, _) => {
                "Lost lines are unknown without a record of the base.".into()
            }
            (_, 0) => "No unchanged line lost its coverage in the recorded tests.".into(),
            (_, count) => format!(
                "Lost the coverage of {} that did not change.",
                counted(count, "line")
            ),
        };
        [changed, lost]
    }

    /// Such as `, 1 partial, 2 missed`.
    fn shortfall(&self) -> String {
        let counts = [Verdict::Partial, Verdict::Missed].map(|it| (self.count(it), it.name()));
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        counts
            .map(|(count, name)| format!(", {count} {name}"))
            .collect()
    }
}

impl<'a> FileDiff<'a> {
    fn of(change: &'a FileChange, coverage: FileCoverage<'a>, is_lenient: bool) -> Self {
        let changed = change.lines.iter().map(|line| match line.state {
            LineState::Covered => (line.number, Verdict::Covered),
            LineState::Partial => (line.number, Verdict::Partial),
            LineState::Missed => (line.number, Verdict::Missed),
        });
        let lost = change.lost_lines.iter().map(|&line| (line, Verdict::Lost));
        Self {
            change,
            lines: changed_ratio([change], is_lenient),
            verdicts: changed.chain(lost).collect(),
            executable: coverage.lines(),
            coverage,
        }
    }

    /// Neighbours with one verdict. A run goes over lines that hold no statement.
    pub fn runs(&self) -> Vec<(Verdict, RangeInclusive<u32>)> {
        let verdict = |line: &Line| self.verdicts.get(&line.number).copied();
        let runs = self.executable.chunk_by(|a, b| verdict(a) == verdict(b));
        runs.filter_map(|run| Some((verdict(&run[0])?, run[0].number..=run.last()?.number)))
            .collect()
    }

    /// What makes each partial line partial.
    pub fn notes(&self) -> BTreeMap<u32, String> {
        let mut notes: BTreeMap<u32, Vec<String>> = BTreeMap::new();
        for miss in misses(&self.coverage) {
            let Some(line) = miss.statement_line else {
                continue;
            };
            if self.verdicts.get(&line) == Some(&Verdict::Partial) {
                notes
                    .entry(line)
                    .or_default()
                    .push(match miss.line == line {
                        true => miss.text,
                        false => format!("{} on line {}", miss.text, miss.line),
                    });
            }
        }
        notes
            .into_iter()
            .map(|(line, all)| (line, all.join(", ")))
            .collect()
    }
}
