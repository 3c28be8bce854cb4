//! The profiles of `go test -coverprofile`.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result};
use covlens_model::{Position, Span, Stretch};

use crate::entry::Entry;
use crate::format::Reader;
use crate::syntax::{Input, numbers, quoted};
use crate::{Context, Format, Kind, PathStyle, Report};

pub const FORMAT: Format = Format {
    name: "go",
    kind: Kind::Coverage,
    reader: Reader::Text { recognises, read },
};

/// With `-coverpkg`, each package's tests list all blocks again, so they are summed as they come.
type Blocks = BTreeMap<(Span, u32), u64>;

const MIXED_VERSIONS: &str =
    "it gives one block different numbers of statements, so it mixes versions of the code";

fn recognises(start: &str) -> bool {
    let mode = start.lines().next().and_then(|it| it.strip_prefix("mode:"));
    mode.is_some_and(|it| ["set", "count", "atomic"].contains(&it.trim()))
}

fn read(input: &mut Input, report: &mut Report) -> Result<()> {
    report.path_style = PathStyle::ImportPath;
    report.has_counts = true;
    let mut files: BTreeMap<String, Blocks> = BTreeMap::new();
    input.for_each_line(|line| {
        let line = line.trim_ascii();
        if let Some(mode) = line.strip_prefix("mode:") {
            report.has_counts &= mode.trim() != "set";
        } else if !line.is_empty() {
            let (path, block, count) = parse_block(line)?;
            if !files.contains_key(path) {
                files.insert(path.to_owned(), Blocks::new());
            }
            if let Some(blocks) = files.get_mut(path) {
                let sum = blocks.entry(block).or_default();
                *sum = sum.saturating_add(count);
            }
        }
        Ok(())
    })?;
    for (path, blocks) in files {
        let entry = entry_of(blocks, report);
        let added = entry.and_then(|it| report.add(&path, Context::Outside, it));
        added.with_context(|| format!("in {path:?}"))?;
    }
    Ok(())
}

/// `path:line.column,line.column statements count`
fn parse_block(line: &str) -> Result<(&str, (Span, u32), u64)> {
    let fields = || {
        let (rest, count) = line.rsplit_once(' ')?;
        let (rest, statements) = rest.rsplit_once(' ')?;
        let (path, span) = rest.rsplit_once(':')?;
        let (start, end) = span.split_once(',')?;
        Some((
            path,
            start.split_once('.')?,
            end.split_once('.')?,
            statements,
            count,
        ))
    };
    let (path, start, end, statements, count) = fields().with_context(|| {
        let form = "FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT";
        format!("{} is not of the form {form}", quoted(line))
    })?;
    let span = Span {
        start: position(start)?,
        end: position(end)?,
    };
    let block = (span, numbers::whole(statements)?);
    Ok((path, block, numbers::count(count)?))
}

fn position((line, column): (&str, &str)) -> Result<Position> {
    Ok(Position {
        line: numbers::line(line)?,
        column: numbers::whole(column)?.saturating_sub(1),
    })
}

fn entry_of(blocks: Blocks, report: &mut Report) -> Result<Entry> {
    let mut stretches: Vec<(Stretch, u64)> = Vec::new();
    for ((span, statement_count), count) in blocks {
        if stretches.last().is_some_and(|(it, _)| it.span == span) {
            report.warn(MIXED_VERSIONS);
        }
        // After a `//line` comment, a block may end before it starts.
        let (first, last) = (span.start.line, span.end.line.max(span.start.line));
        report.spell_out(last - first)?;
        let stretch = Stretch {
            span,
            statement_count,
            lines: (first..=last).filter(|_| statement_count > 0).collect(),
        };
        stretches.push((stretch, count));
    }
    Ok(Entry {
        stretches: Some(stretches),
        ..Entry::default()
    })
}
