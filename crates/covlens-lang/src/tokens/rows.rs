//! Cuts tokens into rows: what stands on each line, without white space.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use covlens_model::Row;

use super::borders::Borders;
use crate::lines::LineIndex;

pub struct RowCutter<'a> {
    text: &'a [u8],
    lines: &'a LineIndex,
    borders: Borders<'a>,
    phrase: u32,
    import_lines: u32,
    /// The row being read, and its text so far.
    row: Row,
    spelling: Vec<u8>,
    /// Where the line after that row starts.
    next_line_start: u32,
    rows: Vec<Row>,
}

impl<'a> RowCutter<'a> {
    pub fn new(text: &'a [u8], lines: &'a LineIndex, borders: Borders<'a>) -> Self {
        Self {
            text,
            lines,
            borders,
            phrase: 0,
            import_lines: 0,
            row: Row::default(),
            spelling: Vec::new(),
            next_line_start: 0,
            rows: Vec::new(),
        }
    }

    /// A token of several lines adds to a row for each.
    pub fn add(&mut self, bytes: Range<u32>) {
        self.phrase += u32::from(self.borders.cross_cuts(bytes.start));
        let mut depth = self.borders.cross_edges(bytes.start);
        for offset in bytes {
            let byte = self.text[offset as usize];
            if byte.is_ascii_whitespace() {
                continue;
            }
            if offset >= self.next_line_start {
                self.start_row(offset, depth);
            }
            self.spelling.push(byte);
            depth = self.borders.cross_edges(offset);
        }
    }

    pub fn pass_import(&mut self, bytes: Range<u32>) {
        self.import_lines += self.lines.line(bytes.end) - self.lines.line(bytes.start) + 1;
    }

    fn start_row(&mut self, offset: u32, depth: u32) {
        self.end_row();
        let line = self.lines.line(offset);
        self.next_line_start = self.lines.start_of(line + 1).unwrap_or(u32::MAX);
        self.row = Row {
            line,
            import_lines: self.import_lines,
            phrase: self.phrase,
            depth,
            ..Row::default()
        };
    }

    fn end_row(&mut self) {
        if self.spelling.is_empty() {
            return;
        }
        // The last row of a table may go without its comma.
        let spelling = self.spelling.strip_suffix(b",").unwrap_or(&self.spelling);
        let mut hasher = DefaultHasher::new();
        hasher.write(spelling);
        let bytes_before = self.rows.last().map_or(0, |it| it.bytes_end);
        self.rows.push(Row {
            hash: hasher.finish(),
            bytes_end: bytes_before + self.spelling.len() as u32,
            is_punctuation: spelling.iter().all(|byte| b")]},'\"`".contains(byte)),
            ..self.row
        });
        self.spelling.clear();
    }

    pub fn finish(mut self) -> Vec<Row> {
        self.end_row();
        self.rows.shrink_to_fit();
        self.rows
    }
}
