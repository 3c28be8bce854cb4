//! The `covlens: ignore` comments, which read the same in every language.

use std::collections::BTreeSet;

use covlens_model::Span;

use crate::Unreadable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marker {
    /// Leaves out a statement or clause, with its block.
    Ignore,
    IgnoreStart,
    IgnoreEnd,
}

impl Marker {
    pub fn in_comment(comment: &str) -> Option<Self> {
        let words = words_after(comment, "covlens")?;
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["ignore", "start", ..] => Some(Self::IgnoreStart),
            ["ignore", "end", ..] => Some(Self::IgnoreEnd),
            ["ignore", ..] => Some(Self::Ignore),
            _ => None,
        }
    }
}

/// The first few words after `keyword`, in lower case, where it opens a comment or a part of one.
pub(crate) fn words_after(comment: &str, keyword: &str) -> Option<Vec<String>> {
    comment
        .split(['#', '/', '*', ';', ',', '\n'])
        .find_map(|part| {
            let words = part.split(|character: char| !character.is_alphanumeric());
            let mut words = words.filter(|word| !word.is_empty());
            words
                .next()
                .filter(|word| word.eq_ignore_ascii_case(keyword))?;
            Some(words.take(2).map(str::to_ascii_lowercase).collect())
        })
}

/// The lines that markers point at.
#[derive(Default)]
pub(crate) struct IgnoredLines {
    lines: BTreeSet<u32>,
    open_range: Option<u32>,
}

impl IgnoredLines {
    /// Takes the markers in the order of the text.
    pub fn add(&mut self, marker: Marker, line: u32) {
        match marker {
            Marker::Ignore => {
                self.lines.insert(line);
            }
            Marker::IgnoreStart => {
                self.open_range.get_or_insert(line);
            }
            Marker::IgnoreEnd => {
                if let Some(start) = self.open_range.take() {
                    self.lines.extend(start..=line);
                }
            }
        }
    }

    /// Fails on a range without an end, which would otherwise hide the rest of the file.
    pub fn finish(self) -> Result<Self, Unreadable> {
        match self.open_range {
            None => Ok(self),
            Some(line) => Err(Unreadable {
                line,
                reason: "`covlens: ignore-start` needs a `covlens: ignore-end`".to_owned(),
            }),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn touches(&self, span: Span) -> bool {
        self.any_between(span.start.line, span.end.line)
    }

    pub fn any_between(&self, first: u32, last: u32) -> bool {
        self.lines
            .range(first..)
            .next()
            .is_some_and(|&it| it <= last)
    }
}

/// Goes through a file's comments and tokens in the order of the text. A marker on a line of its
/// own is about the next line that has code.
#[derive(Default)]
pub(crate) struct MarkerScan {
    ignored: IgnoredLines,
    last_code_line: u32,
    awaits_code: bool,
}

impl MarkerScan {
    /// Few files have any marker, and the others need no scan.
    pub fn is_needed(source: &[u8]) -> bool {
        let mut words = source.windows(b"covlens".len());
        words.any(|word| word.eq_ignore_ascii_case(b"covlens"))
    }

    pub fn comment(&mut self, comment: &str, line: u32) {
        match Marker::in_comment(comment) {
            Some(Marker::Ignore) if line != self.last_code_line => self.awaits_code = true,
            Some(marker) => self.ignored.add(marker, line),
            None => {}
        }
    }

    pub fn code(&mut self, token: Span) {
        self.last_code_line = token.end.line;
        if std::mem::take(&mut self.awaits_code) {
            self.ignored.add(Marker::Ignore, token.start.line);
        }
    }

    pub fn finish(self) -> Result<IgnoredLines, Unreadable> {
        self.ignored.finish()
    }
}
