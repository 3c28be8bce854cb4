//! The profile that `go tool cover` reads.

use std::io::{self, Write};

use covlens_analysis::FileCoverage;
use covlens_model::{Code, Span, Stretch};

use super::listing::{self, Listing};
use super::omissions::LINE_BREAK_IN_PATH;
use super::source::Source;
use super::{Omissions, Subject};

struct Block {
    span: Span,
    statement_count: u32,
    count: u64,
}

pub fn write(subject: &Subject, out: &mut dyn Write, omissions: &mut Omissions) -> io::Result<()> {
    let has_counts = subject.files.iter().any(|it| it.count(0).is_some());
    writeln!(out, "mode: {}", if has_counts { "count" } else { "set" })?;
    for coverage in subject.files {
        let file = coverage.file;
        if file.path.extension() != "go" {
            omissions.add("files that are not Go", &file.path);
            continue;
        }
        let path = (subject.go_path_of)(file);
        if path.contains(['\n', '\r']) {
            omissions.add(LINE_BREAK_IN_PATH, &file.path);
            continue;
        }
        let blocks = match file.outline.sketch().map(|it| it.code) {
            Some(Code::Stretches(stretches)) if has_any_of(coverage, &stretches) => {
                of_stretches(coverage, &stretches)
            }
            _ => match Listing::of(coverage, omissions) {
                Some(listing) => of_statements(&listing, &Source::of(subject, file)?),
                None => continue,
            },
        };
        for block in blocks {
            let [start, end] = [block.span.start, block.span.end]
                .map(|it| format!("{}.{}", it.line, u64::from(it.column) + 1));
            let (statements, count) = (block.statement_count, block.count);
            writeln!(out, "{path}:{start},{end} {statements} {count}")?;
        }
    }
    Ok(())
}

/// A platform may have only a summary of the file.
fn has_any_of(coverage: &FileCoverage, stretches: &[Stretch]) -> bool {
    (0..stretches.len() as u32).any(|probe| coverage.is_known(probe))
}

fn of_stretches(coverage: &FileCoverage, stretches: &[Stretch]) -> Vec<Block> {
    let blocks = (0..).zip(stretches).filter_map(|(probe, stretch)| {
        Some(Block {
            span: stretch.span,
            statement_count: stretch.statement_count,
            count: listing::count(coverage, probe)?,
        })
    });
    blocks.collect()
}

/// Readers count each line that a block touches, so a statement's block keeps to its first line.
fn of_statements(listing: &Listing, source: &Source) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for statement in &listing.statements {
        let mut span = match statement.span {
            Some(span) => source.part_on_line(span, statement.line),
            None => source.span_of_line(statement.line),
        };
        // A function literal puts statements within another, but blocks may not overlap.
        if let Some(Block { span: earlier, .. }) = blocks.last_mut()
            && earlier.start.line == statement.line
        {
            let first_free = earlier.start.column.saturating_add(1);
            span.start.column = span.start.column.max(first_free);
            earlier.end = earlier.end.min(span.start);
        }
        span.end.column = span.end.column.max(span.start.column.saturating_add(1));
        blocks.push(Block {
            span,
            statement_count: 1,
            count: statement.count,
        });
    }
    blocks
}
