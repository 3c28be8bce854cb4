//! Words for what keeps a line from being fully covered.

use std::collections::BTreeSet;

use covlens_analysis::FileCoverage;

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
