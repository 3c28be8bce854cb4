//! The JSON of `llvm-cov export`, for C, C++, Objective-C, Rust and Swift.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context as _, Result, ensure};
use covlens_model::{Ratio, Totals, Way};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::symbols;
use crate::entry::Entry;
use crate::format::Reader;
use crate::syntax::Lenient;
use crate::syntax::json::Shape;
use crate::{Context, Format, Kind, Report};

pub const FORMAT: Format = Format {
    name: "llvm-cov",
    kind: Kind::Coverage,
    reader: Reader::Json { recognises, read },
};

#[derive(Deserialize)]
struct Document {
    data: Vec<Export>,
}

#[derive(Deserialize)]
struct Export {
    files: Vec<File>,
    functions: Option<Vec<Instantiation>>,
}

#[derive(Deserialize)]
struct File {
    filename: String,
    segments: Option<Vec<Segment>>,
    #[serde(default)]
    branches: Vec<Condition>,
    #[serde(default)]
    expansions: Vec<Expansion>,
    summary: Option<Summary>,
}

/// A list in the report, as `Region` and `Condition` are. It lasts up to the next one.
#[derive(Deserialize)]
struct Segment {
    line: u32,
    _column: IgnoredAny,
    count: Lenient,
    has_count: Lenient,
    is_region_entry: Lenient,
    #[serde(default)]
    is_gap: Lenient,
}

#[derive(Deserialize)]
struct Region {
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
    _count: IgnoredAny,
    file_id: usize,
    _expanded_file_id: IgnoredAny,
    _kind: IgnoredAny,
}

#[derive(Deserialize)]
struct Condition {
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
    if_true: Lenient,
    if_false: Lenient,
    file_id: usize,
    _expanded_file_id: IgnoredAny,
    _kind: IgnoredAny,
}

/// A use of a macro.
#[derive(Deserialize)]
struct Expansion {
    source_region: Region,
    #[serde(default)]
    branches: Vec<Condition>,
}

#[derive(Deserialize)]
struct Instantiation {
    name: String,
    count: Lenient,
    regions: Vec<Region>,
    filenames: Vec<String>,
}

struct Function {
    name: String,
    end_line: u32,
    count: u64,
}

/// By the line and column at which they start.
type Functions = BTreeMap<(u32, u32), Function>;

#[derive(Deserialize)]
struct Summary {
    lines: Figures,
    functions: Option<Figures>,
    branches: Option<Figures>,
}

#[derive(Clone, Copy, Deserialize)]
struct Figures {
    count: u32,
    covered: u32,
}

fn recognises(shape: &Shape) -> bool {
    let Shape::Object(members) = shape else {
        return false;
    };
    (members.get("type")).is_some_and(|it| it.get() == r#""llvm.coverage.json.export""#)
}

fn read(text: &str, report: &mut Report) -> Result<()> {
    let document: Document = serde_json::from_str(text)?;
    for export in &document.data {
        // Rust and Swift write empty lists and zeros where they have measured none.
        let measures_branches = export.files.iter().any(File::has_branches);
        let functions = export.functions.as_deref().map(functions_by_file);
        for file in &export.files {
            let added = file.entry(measures_branches, report).and_then(|mut entry| {
                if let Some(functions) = &functions {
                    add_functions(&mut entry, functions.get(&*file.filename));
                }
                report.add(&file.filename, Context::Outside, entry)
            });
            added.with_context(|| format!("in {:?}", file.filename))?;
        }
    }
    Ok(())
}

impl File {
    fn has_branches(&self) -> bool {
        let figures = self.summary.as_ref().and_then(|it| it.branches);
        !self.branches.is_empty() || figures.is_some_and(|it| it.count > 0)
    }

    fn entry(&self, measures_branches: bool, report: &mut Report) -> Result<Entry> {
        let mut entry = Entry::default();
        let Some(segments) = &self.segments else {
            let summary = self.summary.as_ref();
            let summary = summary.context("it has neither `segments` nor `summary`")?;
            entry.summary = Some(summary.totals(measures_branches));
            return Ok(entry);
        };
        report.has_counts = true;
        entry.lines = lines_of(segments, report)?;
        entry.branches = measures_branches.then(Vec::new);
        self.add_branches(&mut entry);
        Ok(entry)
    }

    /// Each instantiation lists its conditions again. Those of a macro count where it is used.
    fn add_branches(&self, entry: &mut Entry) {
        let own = self.branches.iter().filter(|it| it.file_id == 0);
        let own = own.map(|it| ((it.line, it.column, it.end_line, it.end_column, 0), it));
        let expanded = self.expansions.iter().flat_map(|expansion| {
            let at = &expansion.source_region;
            let numbered = (1..).zip(&expansion.branches);
            numbered.map(|(nth, it)| ((at.line, at.column, at.end_line, at.end_column, nth), it))
        });
        let mut conditions = Vec::from_iter(own.chain(expanded));
        conditions.sort_by_key(|(place, _)| *place);
        for on_line in conditions.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
            for (ordinal, repeats) in (0..).zip(on_line.chunk_by(|(a, _), (b, _)| a == b)) {
                for &((line, ..), it) in repeats {
                    entry.add_branch(line, ordinal, Way::Named("true".into()), it.if_true.0);
                    entry.add_branch(line, ordinal, Way::Named("false".into()), it.if_false.0);
                }
            }
        }
    }
}

fn lines_of(segments: &[Segment], report: &mut Report) -> Result<Vec<(u32, u64)>> {
    let mut lines = Vec::new();
    let mut wrapped: Option<&Segment> = None;
    for on_line in segments.chunk_by(|a, b| a.line == b.line) {
        let line = on_line[0].line;
        if let Some(earlier) = wrapped {
            ensure!(
                earlier.line < line,
                "a segment of line {line} follows one of line {}",
                earlier.line
            );
            if earlier.has_count.is_set() {
                report.spell_out(line - earlier.line - 1)?;
                lines.extend((earlier.line + 1..line).map(|it| (it, earlier.count.0)));
            }
        }
        lines.extend(count_of_line(on_line, wrapped).map(|count| (line, count)));
        wrapped = on_line.last();
    }
    Ok(lines)
}

/// The rules of LLVM's `LineCoverageStats`. `wrapped` reaches into the line from an earlier one.
fn count_of_line(segments: &[Segment], wrapped: Option<&Segment>) -> Option<u64> {
    let entries = || {
        let counted = segments.iter().filter(|it| it.has_count.is_set());
        counted.filter(|it| it.is_region_entry.is_set())
    };
    let first = segments.first()?;
    let starts_skipped = first.is_region_entry.is_set() && !first.has_count.is_set();
    let continues_code = wrapped.is_some_and(|it| it.has_count.is_set()) && !starts_skipped;
    if !continues_code && entries().next().is_none() {
        return None;
    }
    let regions = entries().filter(|it| !it.is_gap.is_set()).chain(wrapped);
    Some(regions.map(|it| it.count.0).max().unwrap_or(0))
}

/// As in LLVM, instantiations that start at one place are one function.
fn functions_by_file(instantiations: &[Instantiation]) -> HashMap<&str, Functions> {
    let mut files: HashMap<&str, Functions> = HashMap::new();
    for instantiation in instantiations {
        let Some((path, first)) = instantiation.start() else {
            continue;
        };
        let name = symbols::readable(&instantiation.name);
        let functions = files.entry(path).or_default();
        let function = functions.entry((first.line, first.column));
        let function = function.or_insert_with(|| Function {
            name: name.clone(),
            end_line: first.end_line,
            count: 0,
        });
        if (name.len(), &name) < (function.name.len(), &function.name) {
            function.name = name;
        }
        // In Rust, the first region is only the signature.
        let regions = instantiation.regions.iter();
        let own = regions.filter(|it| it.file_id == first.file_id);
        function.end_line = own.map(|it| it.end_line).fold(function.end_line, u32::max);
        function.count = function.count.saturating_add(instantiation.count.0);
    }
    files
}

impl Instantiation {
    fn start(&self) -> Option<(&str, &Region)> {
        let first = self.regions.first()?;
        Some((self.filenames.get(first.file_id)?, first))
    }
}

fn add_functions(entry: &mut Entry, functions: Option<&Functions>) {
    entry.functions = Some(Vec::new());
    for (&(line, _), it) in functions.into_iter().flatten() {
        entry.add_function(&it.name, line, Some(it.end_line), it.count);
    }
}

impl Summary {
    fn totals(&self, measures_branches: bool) -> Totals {
        let ratio = |it: Figures| Ratio {
            covered: it.covered.into(),
            total: it.count.into(),
        };
        Totals {
            lines: Some(ratio(self.lines)),
            branches: self.branches.filter(|_| measures_branches).map(ratio),
            functions: self.functions.map(ratio),
            ..Totals::default()
        }
    }
}
