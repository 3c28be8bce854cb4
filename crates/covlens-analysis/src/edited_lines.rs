//! Finds the statements that an edit touches.

use std::collections::{BTreeSet, HashMap};

use covlens_model::{Block, FunctionForm, Node, Outline, Position, Span};

use crate::line_diff::{LineDiff, text_lines};

/// One version of a file.
pub struct Version<'a> {
    pub text: &'a [u8],
    pub outline: &'a Outline,
    /// Without it, the outline's spans must tell where a statement has code.
    pub tree: Option<&'a Block>,
}

/// The lines on which the statements start that have gained, changed or lost a line of code.
/// `old` is needed only if lines were removed.
pub fn edited_lines(diff: &LineDiff, old: Option<&Version>, new: &Version) -> BTreeSet<u32> {
    let mut edited = statements_with_code_on(&diff.added().collect(), new);

    // What is left of a statement that lost a line, such as an argument, does something else now.
    let starts: BTreeSet<u32> = new.outline.statements.iter().map(|it| it.line).collect();
    let removed: BTreeSet<u32> = diff.removed().collect();
    for (_, code_lines) in old.iter().flat_map(|old| old.touched_by(&removed)) {
        let mut left = code_lines.into_iter().filter_map(|line| diff.follow(line));
        edited.extend(left.find(|line| starts.contains(line)));
    }
    edited
}

/// The lines on which the statements start that new code on these `lines` is part of.
pub fn statements_with_code_on(lines: &BTreeSet<u32>, version: &Version) -> BTreeSet<u32> {
    let mut statements = BTreeSet::new();
    let mut in_no_statement = lines.clone();
    for (line, code_lines) in version.touched_by(lines) {
        statements.insert(line);
        for line in code_lines {
            in_no_statement.remove(&line);
        }
    }
    statements.extend(version.led_to_by_clauses_on(&in_no_statement));
    statements
}

impl Version<'_> {
    /// The statements with code on any of `lines`: the line of each, and all lines of its code.
    fn touched_by(&self, lines: &BTreeSet<u32>) -> impl Iterator<Item = (u32, Vec<u32>)> {
        let text: Vec<&[u8]> = text_lines(self.text).collect();
        let statements = &self.outline.statements;
        // The test of a `do … while` lies outside the statement's span.
        let decisions = self.outline.decisions.iter();
        let parts = decisions.filter_map(|it| Some((&statements[it.statement? as usize], it.span)));
        let parts = statements.iter().map(|it| (it, it.span)).chain(parts);
        let latest_starts = self.latest_starts_over(lines);
        parts.filter_map(move |(statement, span)| {
            let (first, last) = (span.start.line, span.end.line.max(span.start.line));
            lines.range(first..=last).next()?;
            let node = (self.tree).and_then(|tree| tree.nodes_around(statement.span.start).last());
            let has_code = |line: u32| match node {
                _ if line == statement.line => true,
                Some(node) => node.lines.binary_search(&line).is_ok(),
                None => self.seems_to_have_code(span, line, &text),
            };
            let code: Vec<u32> = (first..=last).filter(|&line| has_code(line)).collect();
            // An arm of `let x = match …`, or an arrow in a table, is a statement of its own.
            let is_of_inner = |line: u32| {
                let start = latest_starts.get(&line);
                start.is_some_and(|it| it.line > statement.line && span.contains(*it))
            };
            let is_touched = code
                .iter()
                .any(|&line| lines.contains(&line) && !is_of_inner(line));
            is_touched.then_some((statement.line, code))
        })
    }

    /// For each of `lines`, where the last statement starts that runs over it.
    fn latest_starts_over(&self, lines: &BTreeSet<u32>) -> HashMap<u32, Position> {
        let mut starts = HashMap::new();
        for statement in &self.outline.statements {
            let Span { start, end } = statement.span;
            for &line in lines.range(start.line..=end.line.max(start.line)) {
                let latest = starts.entry(line).or_insert(start);
                *latest = start.max(*latest);
            }
        }
        starts
    }

    /// A clause such as `case 1:` or `except KeyError:` is no statement, but decides whether the
    /// first one in it runs. The lines of those, or of the whole statement for an empty clause.
    fn led_to_by_clauses_on(&self, lines: &BTreeSet<u32>) -> Vec<u32> {
        let text: Vec<&[u8]> = text_lines(self.text).collect();
        // A line with nothing but brackets only ends the clause before.
        let has_words = |line: u32| {
            let content = text.get(line as usize - 1);
            content.is_some_and(|it| it.iter().any(u8::is_ascii_alphanumeric))
        };
        let nodes = Node::with_descendants(self.tree.map_or(&[], |tree| &tree.nodes));
        let mut found = Vec::new();
        for node in nodes {
            let headers = node.lines.iter().copied();
            for line in headers.filter(|line| lines.contains(line) && has_words(*line)) {
                let body = node.blocks.iter().find(|it| it.span.start.line >= line);
                if let Some(body) = body.filter(|it| !it.is_function_body) {
                    let place = if body.nodes.is_empty() {
                        node.span
                    } else {
                        body.span
                    };
                    found.extend(self.first_line_in(place));
                }
            }
        }
        found
    }

    fn first_line_in(&self, span: Span) -> Option<u32> {
        let statements = self.outline.statements.iter();
        let within = statements.filter(|it| span.contains(it.span.start));
        within.map(|statement| statement.line).min()
    }

    fn seems_to_have_code(&self, span: Span, line: u32, text: &[&[u8]]) -> bool {
        let content = text.get((line as usize).wrapping_sub(1));
        let content = content.map_or(&[][..], |it| it.trim_ascii());
        let is_in_nested_body = || {
            self.outline.functions.iter().any(|function| {
                let Span { start, end } = function.span;
                function.form == FunctionForm::Block
                    && (span.start <= start && end <= span.end)
                    && (start.line < line && line < end.line)
            })
        };
        !content.is_empty() && !content.starts_with(b"//") && !is_in_nested_body()
    }
}
