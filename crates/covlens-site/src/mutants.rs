//! Our own mutants and imported ones, in one form.

use std::iter::Sum;

use covlens_analysis::source_text::Lines;
use covlens_analysis::words::mutants::{hint, reason, status};
use covlens_analysis::words::text::clipped;
use covlens_model::{
    Mutant, MutantStatus, Position, Ratio, ReportedMutant, ReportedMutation, Span, Verdict,
};

/// In characters. A minified line may hold thousands of mutants.
const LONGEST_CONTEXT: usize = 80;
const LONGEST_EDIT: usize = 2000;
const LONGEST_REMARK: usize = 300;

pub struct ShownMutant {
    pub line: u32,
    /// Only our own have one that `mutate --show` takes.
    pub id: Option<String>,
    pub mutator: String,
    pub status: MutantStatus,
    pub edit: Option<Edit>,
    pub remark: Option<String>,
    pub killers: Vec<Killer>,
}

pub struct Killer {
    /// Other tools do not tell it.
    pub suite: Option<String>,
    pub id: String,
}

/// With what stands before and after it on its lines.
pub struct Edit {
    pub before: String,
    pub removed: String,
    pub inserted: String,
    pub after: String,
}

impl ShownMutant {
    pub fn verdict(&self) -> &'static str {
        self.status.name()
    }

    /// The class that it is styled by.
    pub fn class(&self) -> &'static str {
        match self.status {
            MutantStatus::Survived => "survived",
            MutantStatus::NoCoverage => "uncovered",
            MutantStatus::Killed | MutantStatus::Timeout => "killed",
            _ => "untried",
        }
    }
}

pub fn own(mutants: &[&Mutant], text: Option<&str>) -> Vec<ShownMutant> {
    let lines = text.filter(|_| !mutants.is_empty()).map(Lines::of);
    let shown = mutants.iter().map(|mutant| {
        let remark = match &mutant.verdict {
            Verdict::Killed { .. } => None,
            Verdict::Survived => Some(hint(mutant.mutator).to_owned()),
            other => reason(other),
        };
        let killer = mutant.verdict.witness().map(|it| Killer {
            suite: Some(it.suite.clone()),
            id: it.id.clone(),
        });
        let edit = |lines| {
            edit(lines, mutant.span, &mutant.replacement, |_, column| {
                Some(column)
            })
        };
        ShownMutant {
            line: mutant.span.start.line,
            id: Some(mutant.id.to_string()),
            mutator: mutant.mutator.name().to_owned(),
            status: status(&mutant.verdict),
            edit: lines.as_ref().and_then(edit),
            remark: remark.map(|it| clipped(&it, LONGEST_REMARK)),
            killers: Vec::from_iter(killer),
        }
    });
    shown.collect()
}

pub fn reported(file: &ReportedMutation) -> Vec<ShownMutant> {
    let text = file.text.as_deref();
    let lines = text.map(|it| Lines::of(it.trim_start_matches('\u{feff}')));
    let shown = |mutant: &ReportedMutant| {
        let replacement = mutant.replacement.as_deref();
        let edit = || {
            edit(
                lines.as_ref()?,
                mutant.span?,
                replacement?,
                byte_of_utf16_unit,
            )
        };
        let edit = edit();
        let becomes = replacement.filter(|_| edit.is_none());
        let remarks = (mutant.description.iter().chain(&mutant.reason).cloned())
            .chain(becomes.map(|it| format!("becomes {it}")));
        let remark = Vec::from_iter(remarks).join("; ");
        let killers = mutant.killed_by.iter().cloned();
        ShownMutant {
            line: mutant.line,
            id: None,
            mutator: mutant.mutator.clone(),
            status: mutant.status,
            edit,
            remark: (!remark.is_empty()).then(|| clipped(&remark, LONGEST_REMARK)),
            killers: killers.map(|id| Killer { suite: None, id }).collect(),
        }
    };
    file.mutants.iter().map(shown).collect()
}

fn byte_of_utf16_unit(line: &str, unit: usize) -> Option<usize> {
    let mut units = 0;
    for (byte, character) in line.char_indices() {
        if units >= unit {
            return Some(byte);
        }
        units += character.len_utf16();
    }
    (units == unit).then_some(line.len())
}

/// `None` if the span does not fit the text.
fn edit(
    lines: &Lines,
    span: Span,
    replacement: &str,
    byte_of_column: fn(&str, usize) -> Option<usize>,
) -> Option<Edit> {
    let split = |at: Position| {
        let line = lines.find(at.line)?;
        line.split_at_checked(byte_of_column(line, at.column as usize)?)
    };
    let ((before, rest), (start_of_last, after)) = (split(span.start)?, split(span.end)?);
    let removed = if span.start.line == span.end.line {
        clipped(start_of_last.get(before.len()..)?, LONGEST_EDIT)
    } else {
        let between = (span.start.line + 1..span.end.line).take(LONGEST_EDIT);
        let rows = [rest].into_iter().chain(between.map(|it| lines.get(it)));
        clipped(
            &Vec::from_iter(rows.chain([start_of_last])).join("\n"),
            LONGEST_EDIT,
        )
    };
    let before = before.trim_start_matches('\u{feff}');
    let before = if removed.contains('\n') {
        before
    } else {
        before.trim_start()
    };
    Some(Edit {
        before: match before.char_indices().nth_back(LONGEST_CONTEXT) {
            Some((start, _)) => format!("…{}", &before[start..]),
            None => before.to_owned(),
        },
        removed,
        inserted: clipped(replacement, LONGEST_EDIT),
        after: clipped(after, LONGEST_CONTEXT),
    })
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// With those that timed out.
    pub killed: u64,
    pub survived: u64,
    pub not_covered: u64,
    /// With those that did not compile or run.
    pub skipped: u64,
    pub pending: u64,
}

impl Tally {
    pub fn score(self) -> Option<Ratio> {
        let total = self.killed + self.survived + self.not_covered;
        (total > 0).then_some(Ratio {
            covered: self.killed,
            total,
        })
    }
}

impl<'a> Sum<&'a ShownMutant> for Tally {
    fn sum<I: Iterator<Item = &'a ShownMutant>>(mutants: I) -> Self {
        let mut tally = Self::default();
        for mutant in mutants {
            let count = match mutant.status {
                MutantStatus::Killed | MutantStatus::Timeout => &mut tally.killed,
                MutantStatus::Survived => &mut tally.survived,
                MutantStatus::NoCoverage => &mut tally.not_covered,
                MutantStatus::Pending => &mut tally.pending,
                _ => &mut tally.skipped,
            };
            *count += 1;
        }
        tally
    }
}
