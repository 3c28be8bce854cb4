//! A recorded source as text.

use covlens_model::{FileRecord, Mutant, Position};
use encoding_rs::{Encoding, UTF_8};

/// With any byte order mark, which the columns of mutants count.
pub fn text(file: &FileRecord, source: &[u8]) -> String {
    let declared = file.outline.encoding.as_ref();
    let encoding = declared.and_then(|label| Encoding::for_label(label.as_bytes()));
    let (text, _) = encoding
        .unwrap_or(UTF_8)
        .decode_without_bom_handling(source);
    text.into_owned()
}

pub fn lines(file: &FileRecord, source: &[u8]) -> Vec<String> {
    text(file, source)
        .trim_start_matches('\u{feff}')
        .lines()
        .flat_map(|line| line.split('\r'))
        .map(str::to_owned)
        .collect()
}

/// A text by the lines that positions count: LF, CRLF and a lone CR each end one.
pub struct Lines<'a>(Vec<&'a str>);

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        let lines = text
            .split('\n')
            .map(|it| it.strip_suffix('\r').unwrap_or(it));
        Self(lines.flat_map(|line| line.split('\r')).collect())
    }

    pub fn get(&self, number: u32) -> &'a str {
        self.0[number as usize - 1]
    }

    /// For a number that another tool has given.
    pub fn find(&self, number: u32) -> Option<&'a str> {
        self.0.get((number as usize).checked_sub(1)?).copied()
    }

    /// The lines that the mutant touches, without it and with it.
    pub fn edited_by(&self, mutant: &Mutant) -> (Vec<String>, Vec<String>) {
        let (start, end) = (mutant.span.start, mutant.span.end);
        let old = (start.line..=end.line).map(|it| self.get(it).trim_start_matches('\u{feff}'));
        let new = [
            self.around(start).0,
            &mutant.replacement,
            self.around(end).1,
        ]
        .concat();
        (
            old.map(str::to_owned).collect(),
            new.lines().map(str::to_owned).collect(),
        )
    }

    /// The position's line before it, without a byte order mark, and after it.
    pub fn around(&self, position: Position) -> (&'a str, &'a str) {
        let (before, after) = self.get(position.line).split_at(position.column as usize);
        (before.trim_start_matches('\u{feff}'), after)
    }
}
