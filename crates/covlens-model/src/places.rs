//! Finds the parts of an outline by position, without going through them all.

use std::ops::Range;

use crate::{Condition, Decision, Function, Outline, Position, Span, Statement};

#[derive(Debug)]
pub(crate) struct PlaceIndex {
    statements: Nest,
    functions: Nest,
    conditions: Nest,
    decisions: Nest,
}

impl PlaceIndex {
    pub fn of(outline: &Outline) -> Self {
        Self {
            statements: Nest::of(outline.statements.iter().map(|it| it.span)),
            functions: Nest::of(outline.functions.iter().map(|it| it.span)),
            conditions: Nest::of(outline.conditions.iter().map(|it| it.span)),
            decisions: Nest::of(outline.decisions.iter().map(|it| it.span)),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Places<'a> {
    pub(crate) outline: &'a Outline,
    pub(crate) index: &'a PlaceIndex,
}

impl<'a> Places<'a> {
    /// The innermost statement that holds the position.
    pub fn statement_at(self, position: Position) -> Option<&'a Statement> {
        let index = (self.index.statements).innermost(position, |end| position < end)?;
        Some(&self.outline.statements[index])
    }

    /// The innermost function that holds the position.
    pub fn function_at(self, position: Position) -> Option<&'a Function> {
        let index = (self.index.functions).innermost(position, |end| position < end)?;
        Some(&self.outline.functions[index])
    }

    /// The innermost condition that holds all of the span.
    pub fn condition_around(self, span: Span) -> Option<&'a Condition> {
        let index = (self.index.conditions).innermost(span.start, |end| span.end <= end)?;
        Some(&self.outline.conditions[index])
    }

    pub fn decisions_starting_in(self, span: Span) -> impl Iterator<Item = &'a Decision> {
        let indexes = self.index.decisions.starting_in(span.start..span.end);
        indexes.map(|index| &self.outline.decisions[index])
    }
}

/// Spans in the order of their starts.
#[derive(Debug)]
struct Nest(Vec<Entry>);

#[derive(Debug)]
struct Entry {
    span: Span,
    /// Its place in the outline's list.
    index: usize,
    /// The nearest entry before it that ends later.
    outer: Option<usize>,
}

impl Nest {
    fn of(spans: impl Iterator<Item = Span>) -> Self {
        let mut sorted = Vec::from_iter(spans.enumerate());
        sorted.sort_by_key(|(_, span)| span.start);
        let mut nest = Self(Vec::with_capacity(sorted.len()));
        for (index, span) in sorted {
            let outer = nest.last_among(nest.0.len(), |end| span.end < end);
            nest.0.push(Entry { span, index, outer });
        }
        nest
    }

    /// The last of the first `count` entries that ends late enough.
    fn last_among(&self, count: usize, is_late: impl Fn(Position) -> bool) -> Option<usize> {
        let mut candidate = count.checked_sub(1)?;
        while !is_late(self.0[candidate].span.end) {
            candidate = self.0[candidate].outer?;
        }
        Some(candidate)
    }

    fn innermost(&self, start: Position, is_late: impl Fn(Position) -> bool) -> Option<usize> {
        let begun = self.0.partition_point(|it| it.span.start <= start);
        Some(self.0[self.last_among(begun, is_late)?].index)
    }

    fn starting_in(&self, range: Range<Position>) -> impl Iterator<Item = usize> {
        let rest = &self.0[self.0.partition_point(|it| it.span.start < range.start)..];
        let within = rest.iter().take_while(move |it| it.span.start < range.end);
        within.map(|it| it.index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(line: u32) -> Position {
        Position { line, column: 0 }
    }

    #[test]
    fn any_three_spans_give_what_a_search_through_all_of_them_gives() {
        let lines = (0..5).flat_map(|start| (start..5).map(move |end| (at(start), at(end))));
        let all = Vec::from_iter(lines.map(|(start, end)| Span { start, end }));
        let count = all.len();
        for number in 0..count.pow(3) {
            let spans = [1, count, count * count].map(|it| all[number / it % count]);
            let nest = Nest::of(spans.into_iter());
            for position in (0..5).map(at) {
                let holders = (0..3).filter(|&it| spans[it].contains(position));
                let innermost = holders.max_by_key(|&it| spans[it].start);
                assert_eq!(nest.innermost(position, |end| position < end), innermost);

                let range = position..at(3);
                let mut found = Vec::from_iter(nest.starting_in(range.clone()));
                found.sort_unstable();
                let starting = (0..3).filter(|&it| range.contains(&spans[it].start));
                assert_eq!(found, Vec::from_iter(starting));
            }
        }
    }
}
