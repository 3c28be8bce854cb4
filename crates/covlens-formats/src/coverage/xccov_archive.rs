//! What Xcode's `xccov view --archive` prints: a count for each line.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result, bail, ensure};
use serde::Deserialize;

use super::xccov;
use crate::entry::Entry;
use crate::format::Reader;
use crate::syntax::json::Shape;
use crate::syntax::{Input, Lenient, numbers, quoted};
use crate::{Context, Format, Kind, Report};

pub const JSON: Format = Format {
    name: xccov::REPORT.name,
    kind: Kind::Coverage,
    reader: Reader::Json {
        recognises: recognises_json,
        read: read_json,
    },
};

pub const TEXT: Format = Format {
    name: xccov::REPORT.name,
    kind: Kind::Coverage,
    reader: Reader::Text {
        recognises: recognises_text,
        read: read_text,
    },
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line {
    line: u32,
    is_executable: bool,
    #[serde(default)]
    execution_count: Lenient,
}

fn recognises_json(shape: &Shape) -> bool {
    let Shape::Object(files) = shape else {
        return false;
    };
    let mut lists = files.keys().map_while(|path| shape.member(path));
    let first_line = lists.find(|it| !it.is_empty()).and_then(|it| it.first());
    first_line.is_some_and(|it| it.has("isExecutable") && it.has("line"))
}

fn read_json(text: &str, report: &mut Report) -> Result<()> {
    let files: BTreeMap<String, Vec<Line>> = serde_json::from_str(text)?;
    for (path, lines) in files {
        let executable = lines.iter().filter(|it| it.is_executable);
        let lines = executable.map(|it| (it.line, it.execution_count.0));
        add_file(report, &path, lines.collect())?;
    }
    Ok(())
}

fn add_file(report: &mut Report, path: &str, lines: Vec<(u32, u64)>) -> Result<()> {
    report.has_counts = true;
    let entry = Entry {
        lines,
        ..Entry::default()
    };
    let added = report.add(path, Context::Outside, entry);
    added.with_context(|| format!("in {path:?}"))
}

/// With `--file` the path is missing. That is recognised too, so that the error can say so.
fn recognises_text(start: &str) -> bool {
    let mut lines = start.lines().map(str::trim);
    let first = lines.next().unwrap_or_default();
    let is_line_one = |text: &str| matches!(parse_line(text), Ok((1, _)));
    first == "1: *" || first.ends_with(':') && lines.next().is_some_and(is_line_one)
}

fn read_text(input: &mut Input, report: &mut Report) -> Result<()> {
    let mut file: Option<(String, Vec<(u32, u64)>)> = None;
    // They give the counts of parts of a line.
    let mut is_in_subranges = false;
    let last_line = input.for_each_line(|text| {
        let text = text.trim();
        if is_in_subranges {
            is_in_subranges = text != "]";
            let is_subrange = text.starts_with('(');
            ensure!(is_subrange || !is_in_subranges, "no `]` closes a `[`");
        } else if let Some(path) = text.strip_suffix(':').filter(|it| !is_number(it)) {
            if let Some((path, lines)) = file.replace((path.to_owned(), Vec::new())) {
                add_file(report, &path, lines)?;
            }
        } else if !text.is_empty() {
            let (line, count) = parse_line(text)?;
            let Some((_, lines)) = &mut file else {
                bail!("no file is named; run xccov with --json, or without --file");
            };
            lines.extend(count.map(|count| (line, count)));
            is_in_subranges = text.ends_with('[');
        }
        Ok(())
    })?;
    ensure!(
        !is_in_subranges,
        "line {last_line}: it is cut short, since no `]` closes a `[`"
    );
    file.map_or(Ok(()), |(path, lines)| add_file(report, &path, lines))
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|it| it.is_ascii_digit())
}

/// `line: count`, where the count is `*` if there is no code, and may be followed by `[`.
fn parse_line(text: &str) -> Result<(u32, Option<u64>)> {
    let fields = text.split_once(':');
    let (line, count) =
        fields.with_context(|| format!("{} is not of the form LINE: COUNT", quoted(text)))?;
    let count = Some(count.trim_end_matches('[').trim()).filter(|&it| it != "*");
    Ok((numbers::line(line)?, count.map(numbers::count).transpose()?))
}
