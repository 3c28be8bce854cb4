//! Some whole lines of a report, which know where in it they stand.

use anyhow::{Context, Result};

#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub text: &'a str,
    pub lines_before: usize,
}

impl Block<'_> {
    /// Without their ends. Adds its number to an error.
    pub fn for_each_line(self, mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
        let ends = memchr::memchr_iter(b'\n', self.text.as_bytes());
        let unended = (!self.text.ends_with('\n')).then_some(self.text.len());
        let mut start = 0;
        for (number, end) in (self.lines_before + 1..).zip(ends.chain(unended)) {
            let line = &self.text[start..end];
            let line = line.strip_suffix('\r').unwrap_or(line);
            // Files that were joined with `cat` keep their byte order marks.
            let line = line.strip_prefix('\u{feff}').unwrap_or(line);
            if let Err(error) = visit(line) {
                return Err(error).context(format!("line {number}"));
            }
            start = end + 1;
        }
        Ok(())
    }

    /// Each part but the last has at least `least_bytes`, and ends with the line `closing`.
    pub fn split_after(mut self, closing: &str, least_bytes: usize) -> Vec<Self> {
        let mut parts = Vec::new();
        while let Some(end) = self.end_of_line(closing, least_bytes) {
            let (text, rest) = self.text.split_at(end);
            parts.push(Self { text, ..self });
            self.text = rest;
            self.lines_before += line_ends(text.as_bytes());
        }
        parts.extend((!self.text.is_empty()).then_some(self));
        parts
    }

    fn end_of_line(self, line: &str, from: usize) -> Option<usize> {
        let (rest, wanted) = (self.text.as_bytes().get(from..)?, format!("\n{line}"));
        let mut ends = memchr::memmem::find_iter(rest, &wanted).map(|it| from + it + wanted.len());
        ends.find_map(|end| {
            let mut line_ends = ["\n", "\r\n"].into_iter();
            Some(end + line_ends.find(|it| self.text[end..].starts_with(it))?.len())
        })
    }
}

pub fn line_ends(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}
