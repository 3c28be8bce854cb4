//! A file's elements with their counts, in the terms that the written formats share.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use covlens_analysis::FileCoverage;
use covlens_model::{Code, FileRecord, Outline, Probe, Ratio, Span};

use super::Omissions;

pub struct Listing<'a> {
    pub file: &'a FileRecord,
    /// Each line's count.
    pub lines: BTreeMap<u32, u64>,
    /// Sorted by line and column.
    pub statements: Vec<Statement>,
    /// Sorted by line.
    pub decisions: Vec<Decision>,
    /// Sorted by line.
    pub functions: Vec<Function>,
}

pub struct Statement {
    pub line: u32,
    /// `None` where only its line is known.
    pub span: Option<Span>,
    pub count: u64,
}

pub struct Decision {
    /// One of the file's `lines`, if it has any: most formats hold branches only on those.
    pub line: u32,
    pub span: Span,
    /// Each arm's count.
    pub arms: Vec<u64>,
    /// Whether its arms are "true" and "false", in this order.
    pub is_test: bool,
}

pub struct Function {
    pub name: String,
    pub line: u32,
    pub span: Span,
    pub count: u64,
}

/// `None` for code that only other platforms have.
pub fn count(coverage: &FileCoverage, probe: Probe) -> Option<u64> {
    let count = match coverage.is_reached(probe) {
        // A merged record may have counts of only some of its hits.
        true => coverage.count(probe).unwrap_or(1).max(1),
        false => 0,
    };
    coverage.is_known(probe).then_some(count)
}

fn is_summary(coverage: &FileCoverage) -> bool {
    let has_figures = || {
        let totals = coverage.totals();
        let ratios = [
            totals.lines,
            totals.statements,
            totals.branches,
            totals.functions,
        ];
        ratios.iter().flatten().any(|it| it.total > 0)
    };
    let mut probes = 0..coverage.file.outline.probe_count;
    !probes.any(|probe| coverage.is_known(probe)) && has_figures()
}

impl<'a> Listing<'a> {
    /// `None` if there is nothing to list, as in a summary or a file that could not be parsed.
    pub fn of(coverage: &FileCoverage<'a>, omissions: &mut Omissions) -> Option<Self> {
        let file = coverage.file;
        if is_summary(coverage) {
            omissions.add("files of which only a summary is known", &file.path);
            return None;
        }
        // The record would keep the outline of a sketch, which is ten times as large.
        let (outline, has_spans) = match file.outline.sketch() {
            Some(it) => (
                Cow::Owned(it.outline()),
                matches!(it.code, Code::Statements(_)),
            ),
            None => (Cow::Borrowed(&**file.outline), true),
        };
        let statements = statements(coverage, &outline, has_spans);
        let mut lines = BTreeMap::new();
        for statement in &statements {
            let count = lines.entry(statement.line).or_default();
            *count = statement.count.max(*count);
        }
        let listing = Self {
            file,
            decisions: decisions(coverage, &outline, &lines),
            functions: functions(coverage, &outline),
            lines,
            statements,
        };
        let is_empty = listing.lines.is_empty()
            && listing.decisions.is_empty()
            && listing.functions.is_empty();
        (!is_empty).then_some(listing)
    }

    pub fn line_ratio(&self) -> Ratio {
        Ratio::count(self.lines.values().map(|&count| count > 0))
    }

    pub fn branch_ratio(&self) -> Ratio {
        arm_ratio(&self.decisions)
    }

    pub fn function_ratio(&self) -> Ratio {
        Ratio::count(self.functions.iter().map(|it| it.count > 0))
    }

    /// `None` if the line has no decision.
    pub fn branches_on(&self, line: u32) -> Option<Ratio> {
        let start = self.decisions.partition_point(|it| it.line < line);
        let end = self.decisions.partition_point(|it| it.line <= line);
        (start < end).then(|| arm_ratio(&self.decisions[start..end]))
    }

    /// The functions' names as `spell` gives them, and numbered where they would be the same.
    pub fn unique_function_names(&self, spell: impl Fn(&str) -> String) -> Vec<String> {
        let mut taken = HashSet::new();
        let mut last_numbers: HashMap<String, u32> = HashMap::new();
        let names = self.functions.iter().map(|function| {
            let plain = spell(&function.name);
            let mut name = plain.clone();
            while !taken.insert(name.clone()) {
                let number = last_numbers.entry(plain.clone()).or_insert(1);
                *number += 1;
                name = format!("{plain}#{number}");
            }
            name
        });
        names.collect()
    }
}

/// The last of `lines` up to `line`, or else the first.
pub fn nearest_line(lines: &BTreeMap<u32, u64>, line: u32) -> u32 {
    let nearest = (lines.range(..=line).next_back()).or(lines.first_key_value());
    nearest.map_or(line, |(&nearest, _)| nearest)
}

fn arm_ratio(decisions: &[Decision]) -> Ratio {
    let arms = decisions.iter().flat_map(|it| &it.arms);
    Ratio::count(arms.map(|&count| count > 0))
}

fn statements(coverage: &FileCoverage, outline: &Outline, has_spans: bool) -> Vec<Statement> {
    let known = outline.statements.iter().filter_map(|statement| {
        Some(Statement {
            line: statement.line,
            span: has_spans.then_some(statement.span),
            count: count(coverage, statement.probe)?,
        })
    });
    let mut statements = Vec::from_iter(known);
    statements.sort_by_key(|it| (it.line, it.span, Reverse(it.count)));
    if !has_spans {
        // Several stretches may touch one line, and a reader would add up their counts.
        statements.dedup_by_key(|it| it.line);
    }
    statements
}

fn decisions(
    coverage: &FileCoverage,
    outline: &Outline,
    lines: &BTreeMap<u32, u64>,
) -> Vec<Decision> {
    let known = outline.decisions.iter().filter_map(|decision| {
        let arms = decision.arms.iter();
        let arms = Vec::from_iter(arms.filter_map(|arm| count(coverage, arm.probe)));
        let statement = decision
            .statement
            .map(|it| &outline.statements[it as usize]);
        let own_line = statement.map_or(decision.span.start.line, |it| it.line);
        let labels = decision.arms.iter().map(|arm| arm.label.as_str());
        (!arms.is_empty()).then(|| Decision {
            line: nearest_line(lines, own_line),
            span: decision.span,
            is_test: arms.len() == 2 && labels.eq(["true", "false"]),
            arms,
        })
    });
    let mut decisions = Vec::from_iter(known);
    decisions.sort_by_key(|it| it.line);
    decisions
}

fn functions(coverage: &FileCoverage, outline: &Outline) -> Vec<Function> {
    let known = outline.functions.iter().filter_map(|function| {
        Some(Function {
            count: count(coverage, function.probe)?,
            name: function.name.clone(),
            line: function.line,
            span: function.span,
        })
    });
    let mut functions = Vec::from_iter(known);
    functions.sort_by_key(|it| it.line);
    functions
}
