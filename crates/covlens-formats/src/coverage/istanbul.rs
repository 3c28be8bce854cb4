//! Istanbul's coverage-final.json, which nyc, c8, Jest and Vitest write.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result};
use covlens_model::{Position, Span, Way};
use serde::Deserialize;

use crate::entry::Entry;
use crate::format::Reader;
use crate::syntax::Lenient;
use crate::syntax::json::Shape;
use crate::{Context, Format, Kind, Report};

pub const FORMAT: Format = Format {
    name: "istanbul",
    kind: Kind::Coverage,
    reader: Reader::Json { recognises, read },
};

/// Source maps give `Infinity` for it, which JSON turns into `null`.
pub const END_OF_LINE: u32 = u32::MAX;

pub(super) type CoverageMap = BTreeMap<String, File>;

type ById<T> = BTreeMap<u32, T>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct File {
    /// Some versions write the object that holds the coverage, with all else in here.
    data: Option<Box<File>>,
    path: Option<String>,
    statement_map: Option<ById<Location>>,
    branch_map: ById<Decision>,
    fn_map: ById<Function>,
    #[serde(rename = "s")]
    statement_counts: ById<Lenient>,
    #[serde(rename = "b")]
    branch_counts: ById<Vec<Lenient>>,
    #[serde(rename = "f")]
    function_counts: ById<Lenient>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Location {
    start: Point,
    end: Point,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Point {
    line: Lenient,
    column: Option<Lenient>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Decision {
    #[serde(rename = "type")]
    kind: String,
    loc: Option<Location>,
    line: Lenient,
    locations: Vec<Option<Location>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Function {
    name: Option<String>,
    decl: Option<Location>,
    loc: Option<Location>,
    line: Lenient,
}

fn recognises(shape: &Shape) -> bool {
    let is_file = |it: Shape| it.has("statementMap");
    let is_wrapped_file = |it: &Shape| it.member("data").is_some_and(is_file);
    let first = shape.first();
    matches!(shape, Shape::Object(_))
        && (shape.is_empty() || first.is_some_and(|it| is_wrapped_file(&it) || is_file(it)))
}

fn read(text: &str, report: &mut Report) -> Result<()> {
    add_files(serde_json::from_str(text)?, report)
}

pub(super) fn add_files(files: CoverageMap, report: &mut Report) -> Result<()> {
    report.has_counts = true;
    for (key, mut file) in files {
        let file = file.data.take().map_or(file, |it| *it);
        let path = file.path.as_deref().unwrap_or(&key);
        let entry = file.entry(report);
        let added = entry.and_then(|it| report.add(path, Context::Outside, it));
        added.with_context(|| format!("in {key:?}"))?;
    }
    Ok(())
}

impl File {
    fn entry(&self, report: &mut Report) -> Result<Entry> {
        let mut entry = Entry::with_branches_and_functions();
        let places = self.statement_map.as_ref();
        let places = places.context("it lacks `statementMap`")?;
        let statements = paired(places, &self.statement_counts, "s", report)?;
        let statements = statements.iter().map(|(it, count)| (it.span(), count.0));
        entry.statements = Some(statements.collect());

        let mut decisions = paired(&self.branch_map, &self.branch_counts, "b", report)?;
        // Ids depend on the tool that ran, while the order within a line does not.
        decisions.sort_by_key(|(it, _)| it.start());
        for on_line in decisions.chunk_by(|a, b| a.0.start().line == b.0.start().line) {
            for (ordinal, (decision, counts)) in (0..).zip(on_line) {
                for (number, count) in (0..).zip(*counts) {
                    let way = decision.way(number);
                    entry.add_branch(decision.start().line, ordinal, way, count.0);
                }
            }
        }

        for (function, count) in paired(&self.fn_map, &self.function_counts, "f", report)? {
            let name = function.name.as_deref().unwrap_or("(anonymous)");
            entry.add_function(name, function.line(), function.end_line(), count.0);
        }
        Ok(entry)
    }
}

fn paired<'a, P, C>(
    places: &'a ById<P>,
    counts: &'a ById<C>,
    counts_key: &str,
    report: &mut Report,
) -> Result<Vec<(&'a P, &'a C)>> {
    // Merging different builds of a file leaves these behind, and Istanbul passes over them.
    if counts.len() > places.len() {
        report.warn("it has counts with no place in the source, which are left out");
    }
    let pairs = places.iter().map(|(id, place)| {
        let count = counts.get(id);
        let count = count.with_context(|| format!("`{counts_key}` lacks the id {id}"))?;
        Ok((place, count))
    });
    pairs.collect()
}

impl Location {
    fn span(&self) -> Span {
        let start = self.start.position(0);
        let end = self.end.position(END_OF_LINE).max(start);
        Span { start, end }
    }
}

impl Point {
    fn position(&self, default_column: u32) -> Position {
        Position {
            line: self.line.capped(),
            column: self.column.map_or(default_column, Lenient::capped),
        }
    }
}

/// A source map may leave any location without a line.
fn known_start(location: Option<Location>) -> Option<Position> {
    Some(location?.span().start).filter(|it| it.line > 0)
}

impl Decision {
    fn start(&self) -> Position {
        let line = self.line.capped();
        known_start(self.loc)
            .or((line > 0).then_some(Position { line, column: 0 }))
            .or_else(|| known_start(*self.locations.first()?))
            .unwrap_or(Position { line, column: 0 })
    }

    fn way(&self, number: u32) -> Way {
        match (&*self.kind, number) {
            ("if" | "cond-expr", 0) => Way::Named("true".into()),
            ("if" | "cond-expr", 1) => Way::Named("false".into()),
            _ => Way::Numbered(number),
        }
    }
}

impl Function {
    fn line(&self) -> u32 {
        let start = known_start(self.decl).or(known_start(self.loc));
        start.map_or(self.line.capped(), |it| it.line)
    }

    /// In 0.x, which has no `decl`, `loc` ends where the body starts.
    fn end_line(&self) -> Option<u32> {
        self.decl.and(self.loc).map(|it| it.end.line.capped())
    }
}
