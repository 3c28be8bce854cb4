//! Words for what keeps a line from being fully covered.

use std::collections::{BTreeMap, BTreeSet};

use crate::{FileCoverage, Line, LineState};

pub struct Miss {
    pub line: u32,
    /// The line that it counts for, which is an earlier one in a long statement.
    pub statement_line: Option<u32>,
    pub text: String,
}

/// The functions, branch arms and statements that were not reached.
pub fn misses(coverage: &FileCoverage) -> Vec<Miss> {
    let statements = &coverage.file.outline.statements;
    let line_of = |statement: Option<u32>| Some(statements[statement? as usize].line);
    let functions = coverage.missed_functions().map(|function| Miss {
        line: function.line,
        statement_line: line_of(function.statement),
        text: format!("{} never called", function.name),
    });
    let arms = coverage.missed_arms().map(|(decision, arm)| Miss {
        line: decision.span.start.line,
        statement_line: line_of(decision.statement),
        text: format!("never {}", arm.label),
    });
    let missed = statements
        .iter()
        .filter(|it| coverage.is_known(it.probe) && !coverage.is_reached(it.probe));
    let lines: BTreeSet<u32> = missed.map(|statement| statement.line).collect();
    let statements = lines.into_iter().map(|line| Miss {
        line,
        statement_line: Some(line),
        text: "a statement never reached".to_owned(),
    });
    functions.chain(arms).chain(statements).collect()
}

/// What was missed on lines that ran, or in a file without lines. Of a missed line there is no more
/// to say.
pub fn notes(coverage: &FileCoverage, measured: &[Line]) -> BTreeMap<u32, Vec<String>> {
    let mut notes: BTreeMap<u32, Vec<String>> = BTreeMap::new();
    let mut note = |line: u32, text: String| {
        let statement_line = measured[..measured.partition_point(|it| it.number <= line)].last();
        let has_run = statement_line.is_some_and(|it| it.state != LineState::Missed);
        if has_run || coverage.file.outline.has_only_functions() {
            notes.entry(line).or_default().push(text);
        }
    };
    for miss in misses(coverage) {
        note(miss.line, miss.text);
    }
    for condition in coverage.missed_conditions() {
        let start = condition.span.start;
        note(
            start.line,
            format!("condition at column {} never evaluated", start.column + 1),
        );
    }
    notes
}
