//! Istanbul's `coverage-final.json`.

use std::io::{self, Write};

use covlens_model::{Position, Span};
use serde::Serializer as _;
use serde::ser::SerializeMap;
use serde_json::{Map, Value, json};

use super::listing::{Decision, Function, Listing, Statement};
use super::source::Source;
use super::{Omissions, Subject};
use crate::coverage::istanbul::END_OF_LINE;

pub fn write(subject: &Subject, out: &mut dyn Write, omissions: &mut Omissions) -> io::Result<()> {
    let mut serializer = serde_json::Serializer::new(&mut *out);
    let mut files = serializer.serialize_map(None)?;
    for coverage in subject.files {
        let Some(listing) = Listing::of(coverage, omissions) else {
            continue;
        };
        let places = Places {
            source: Source::of(subject, listing.file)?,
            is_reported: listing.file.outline.is_sketch(),
        };
        // Istanbul's own paths are absolute, and nyc merges reports by them.
        let path = listing.file.path.under(subject.root);
        let path = path.to_string_lossy();
        files.serialize_entry(&path, &file(&path, &listing, &places))?;
    }
    files.end()?;
    writeln!(out)
}

fn file(path: &str, listing: &Listing, places: &Places) -> Value {
    // nyc passes the names on to LCOV, where they must differ.
    let names = listing.unique_function_names(str::to_owned);
    let named = Vec::from_iter(listing.functions.iter().zip(&names));
    json!({
        "path": path,
        "statementMap": numbered(&listing.statements, |it| places.statement(it)),
        "fnMap": numbered(&named, |(it, name)| places.function(it, name)),
        "branchMap": numbered(&listing.decisions, |it| places.decision(it)),
        "s": numbered(&listing.statements, |it| json!(it.count)),
        "f": numbered(&listing.functions, |it| json!(it.count)),
        "b": numbered(&listing.decisions, |it| json!(it.arms)),
    })
}

fn numbered<T>(items: &[T], describe: impl Fn(&T) -> Value) -> Map<String, Value> {
    let items = items.iter().enumerate();
    items
        .map(|(index, item)| (index.to_string(), describe(item)))
        .collect()
}

struct Places {
    source: Source,
    /// Another tool's columns stay as it gave them.
    is_reported: bool,
}

impl Places {
    /// Istanbul counts a statement for the line that it starts on, so decorators are cut off.
    fn statement(&self, statement: &Statement) -> Value {
        let whole_line = || self.source.span_of_line(statement.line);
        match statement.span {
            None => self.converted(whole_line()),
            Some(span) if span.start.line == statement.line => self.location(span),
            Some(span) => self.converted(Span {
                start: whole_line().start,
                end: span.end,
            }),
        }
    }

    fn function(&self, function: &Function, name: &str) -> Value {
        let head = match self.is_reported {
            true => self.source.span_of_line(function.line),
            false => self.source.part_on_line(function.span, function.line),
        };
        json!({
            "name": name,
            "decl": self.converted(head),
            "loc": self.extent(function.span),
            "line": function.line,
        })
    }

    fn decision(&self, decision: &Decision) -> Value {
        let location = self.extent(decision.span);
        json!({
            "loc": location,
            "type": if decision.is_test { "if" } else { "branch" },
            "locations": vec![&location; decision.arms.len()],
            "line": decision.span.start.line,
        })
    }

    /// Of a reported function or decision, only the lines are known.
    fn extent(&self, span: Span) -> Value {
        self.converted(match self.is_reported {
            true => Span {
                start: self.source.span_of_line(span.start.line).start,
                end: self.source.span_of_line(span.end.line).end,
            },
            false => span,
        })
    }

    fn location(&self, span: Span) -> Value {
        match self.is_reported {
            true => location(span, |position| position.column),
            false => self.converted(span),
        }
    }

    fn converted(&self, span: Span) -> Value {
        location(span, |position| self.source.utf16_column(position))
    }
}

fn location(span: Span, column: impl Fn(Position) -> u32) -> Value {
    let position = |it: Position| {
        let column = (it.column != END_OF_LINE).then(|| column(it));
        json!({"line": it.line, "column": column})
    };
    json!({"start": position(span.start), "end": position(span.end)})
}
