//! A file's text, for the formats that give columns.

use std::io;

use covlens_model::{FileRecord, Position, Span};
use encoding_rs::{Encoding, UTF_8};

use super::Subject;

/// It has no lines where the text is not at hand.
pub struct Source {
    lines: Vec<String>,
}

impl Source {
    pub fn of(subject: &Subject, file: &FileRecord) -> io::Result<Self> {
        let Some(bytes) = (subject.source_of)(file)? else {
            return Ok(Self { lines: Vec::new() });
        };
        let label = match file.outline.is_sketch() {
            true => None,
            false => file.outline.encoding.as_ref(),
        };
        let encoding = label.and_then(|it| Encoding::for_label(it.as_bytes()));
        let (text, _) = (encoding.unwrap_or(UTF_8)).decode_without_bom_handling(&bytes);
        let lines = text.lines().flat_map(|line| line.split('\r'));
        Ok(Self {
            lines: lines.map(str::to_owned).collect(),
        })
    }

    fn line(&self, number: u32) -> Option<&str> {
        Some(self.lines.get(number.checked_sub(1)? as usize)?)
    }

    /// Without the white space around it, and at least one column wide.
    pub fn span_of_line(&self, line: u32) -> Span {
        let text = self.line(line).unwrap_or_default().trim_end();
        let indent = text.len() - text.trim_start().len();
        let at = |column: usize| Position {
            line,
            column: column as u32,
        };
        Span {
            start: at(indent),
            end: at(text.len().max(indent + 1)),
        }
    }

    /// The part of `span` that lies on `line`.
    pub fn part_on_line(&self, span: Span, line: u32) -> Span {
        let whole = self.span_of_line(line);
        let on_line = |position: Position| Some(position).filter(|it| it.line == line);
        let start = on_line(span.start).unwrap_or(whole.start);
        let end = on_line(span.end).unwrap_or(whole.end).max(start);
        Span { start, end }
    }

    /// The position's column in UTF-16 units, or as it is where the text does not tell.
    pub fn utf16_column(&self, position: Position) -> u32 {
        let line = self.line(position.line);
        match line.and_then(|it| it.get(..position.column as usize)) {
            Some(before) if !before.is_ascii() => before.encode_utf16().count() as u32,
            _ => position.column,
        }
    }
}
