//! What was reached, by any test or outside of one.

use covlens_model::{
    Arm, Condition, Counts, Decision, FileRecord, Function, Granularity, Hits, Outcome, Platform,
    Probe, Ratio, Record, Test, Totals,
};
use rayon::prelude::*;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineState {
    Missed,
    /// Covered, but a statement, branch arm or function on it was missed.
    Partial,
    Covered,
}

/// A line on which a statement starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub number: u32,
    pub state: LineState,
    /// How often its most frequent statement was reached, if that was measured.
    pub count: Option<u64>,
}

pub struct FileCoverage<'a> {
    pub file: &'a FileRecord,
    counts: Option<&'a Counts>,
    reached: Vec<bool>,
    /// Of a platform: which probes it has.
    known: Option<Vec<bool>>,
    /// Of a platform that has no probe of the file.
    summary: Option<Totals>,
}

fn by_probe(hits: &Hits, file: &FileRecord) -> Vec<bool> {
    let mut flags = vec![false; file.slots().len()];
    for slot in hits.range(file.slots()) {
        flags[(slot - file.first_slot) as usize] = true;
    }
    flags
}

impl<'a> FileCoverage<'a> {
    pub fn of(record: &'a Record, file: &'a FileRecord) -> Self {
        Self {
            file,
            counts: record.counts.as_ref(),
            reached: by_probe(&record.reached, file),
            known: None,
            summary: None,
        }
    }

    /// `None` if the platform does not have the file.
    pub fn on(platform: &Platform, file: &'a FileRecord) -> Option<Self> {
        let known = by_probe(&platform.known, file);
        let summary = match known.contains(&true) {
            true => None,
            false => Some(*platform.summaries.get(&file.path)?),
        };
        Some(Self {
            file,
            counts: None,
            reached: by_probe(&platform.reached, file),
            known: Some(known),
            summary,
        })
    }

    pub fn is_reached(&self, probe: Probe) -> bool {
        self.reached[probe as usize]
    }

    /// False for code that only other platforms have.
    pub fn is_known(&self, probe: Probe) -> bool {
        self.known.as_ref().is_none_or(|it| it[probe as usize])
    }

    pub fn is_missed(&self, probe: Probe) -> bool {
        self.is_known(probe) && !self.is_reached(probe)
    }

    fn verdict(&self, probe: Probe) -> Option<bool> {
        self.is_known(probe).then(|| self.is_reached(probe))
    }

    pub fn count(&self, probe: Probe) -> Option<u64> {
        Some(self.counts?.get(self.file.first_slot + probe))
    }

    /// The line that a statement's decisions and functions count for.
    fn line_of(&self, statement: Option<u32>) -> Option<u32> {
        Some(self.file.outline.statements[statement? as usize].line)
    }

    pub fn missed_arms(&self) -> impl Iterator<Item = (&'a Decision, &'a Arm)> {
        let decisions = self.file.outline.decisions.iter();
        let arms = decisions.flat_map(|it| it.arms.iter().map(move |arm| (it, arm)));
        arms.filter(|(_, arm)| self.is_missed(arm.probe))
    }

    pub fn missed_functions(&self) -> impl Iterator<Item = &'a Function> {
        let functions = self.file.outline.functions.iter();
        functions.filter(|function| self.is_missed(function.probe))
    }

    pub fn missed_conditions(&self) -> impl Iterator<Item = &'a Condition> {
        let conditions = self.file.outline.conditions.iter();
        conditions.filter(|condition| self.is_missed(condition.probe))
    }

    /// In ascending order.
    pub fn lines(&self) -> Vec<Line> {
        let statements = self.file.outline.statements.iter();
        let mut lines: Vec<Line> = statements
            .filter(|statement| self.is_known(statement.probe))
            .map(|statement| Line {
                number: statement.line,
                state: match self.is_reached(statement.probe) {
                    true => LineState::Covered,
                    false => LineState::Missed,
                },
                count: self.count(statement.probe),
            })
            .collect();
        lines.sort_by_key(|line| line.number);
        lines.dedup_by(|later, first| {
            if later.number == first.number {
                first.count = first.count.max(later.count);
                if later.state != first.state {
                    first.state = LineState::Partial;
                }
            }
            later.number == first.number
        });

        let with_missed_arm = self.missed_arms().map(|(decision, _)| decision.statement);
        let with_missed_function = self.missed_functions().map(|function| function.statement);
        let incomplete = with_missed_arm.chain(with_missed_function);
        for number in incomplete.filter_map(|statement| self.line_of(statement)) {
            if let Ok(index) = lines.binary_search_by_key(&number, |line| line.number)
                && lines[index].state == LineState::Covered
            {
                lines[index].state = LineState::Partial;
            }
        }
        lines
    }

    pub fn totals(&self) -> Totals {
        let outline = &self.file.outline;
        if let Some(summary) = self.summary {
            return summary;
        }
        if let Some(sketch) = outline.sketch() {
            return sketch.totals(|probe| self.verdict(probe));
        }
        let lines = self.lines().into_iter();
        let arms = outline.decisions.iter().flat_map(|decision| &decision.arms);
        // What the granularity does not measure stays unmeasured.
        let measured = outline.unreached;
        match outline.granularity {
            Granularity::Summary(totals) => totals,
            _ => Totals {
                lines: measured
                    .lines
                    .map(|_| Ratio::count(lines.map(|it| it.state != LineState::Missed))),
                statements: measured
                    .statements
                    .map(|_| self.ratio(outline.statements.iter().map(|it| it.probe))),
                branches: measured
                    .branches
                    .map(|_| self.ratio(arms.map(|arm| arm.probe))),
                conditions: measured
                    .conditions
                    .map(|_| self.ratio(outline.conditions.iter().map(|it| it.probe))),
                functions: measured
                    .functions
                    .map(|_| self.ratio(outline.functions.iter().map(|it| it.probe))),
                paths: measured
                    .paths
                    .map(|_| self.ratio(outline.paths().map(|it| it.probe))),
            },
        }
    }

    pub fn ratio(&self, probes: impl Iterator<Item = Probe>) -> Ratio {
        Ratio::count(probes.filter_map(|probe| self.verdict(probe)))
    }
}

pub fn totals(record: &Record) -> Totals {
    let of_file = |file: &FileRecord| match record.reached.range_cardinality(file.slots()) {
        0 => file.outline.unreached,
        _ => FileCoverage::of(record, file).totals(),
    };
    let mut totals = Totals::default();
    for of_file in record.files.par_iter().map(of_file).collect::<Vec<_>>() {
        totals += of_file;
    }
    totals
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct TestTally {
    pub total: usize,
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
}

impl TestTally {
    pub fn of<'a>(tests: impl IntoIterator<Item = &'a Test>) -> Self {
        let mut tally = Self::default();
        for test in tests {
            tally.total += 1;
            match test.outcome {
                Outcome::Unknown => {}
                Outcome::Passed | Outcome::Flaky => tally.passed += 1,
                Outcome::Failed | Outcome::Error | Outcome::Interrupted => tally.failed += 1,
                Outcome::Skipped | Outcome::ExpectedFailure => tally.skipped += 1,
            }
        }
        tally
    }
}
