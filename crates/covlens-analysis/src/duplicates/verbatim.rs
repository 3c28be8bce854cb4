//! Finds runs of equal lines. Unlike runs of phrases, they may start and end inside a table, a call,
//! a string or a docstring.

use covlens_model::Row;

use super::corpus::{Corpus, Stretch};
use super::repeats::{self, Repeat};
use super::trimming::{self, MOST_STRAY_PHRASES};
use super::units::Unit;
use super::{DEFAULT_MIN_LINES, Document, Duplicate};

/// A run needs this many bytes for each line of the least length, up to the default length.
const BYTES_PER_LINE: u32 = 3;

/// It also needs a row unlike the others in every so many lines. Padding has none.
const LINES_PER_DISTINCT_ROW: u32 = 2;

struct Search<'a> {
    corpus: Corpus<'a, Row>,
    min_lines: u32,
}

pub fn copies(documents: &[Document], min_lines: u32) -> Vec<Duplicate> {
    let corpus = Corpus::of(documents);
    let (text, _) = corpus.symbols(|tokens, row| tokens.rows[row].hash);
    let search = Search { corpus, min_lines };
    let mut copies = Vec::new();
    repeats::for_each(
        &text,
        |start, length| search.is_large(start, length),
        |repeat| copies.extend(search.copy_in(repeat)),
    );
    copies
}

impl Search<'_> {
    fn copy_in(&self, mut repeat: Repeat) -> Option<Duplicate> {
        // Of a block that stands several times in a row, each time is a place.
        repeat.length = repeat.length.min(repeat.period());
        let trimmed = |reach| trimming::trim(&self.corpus, repeat.clone(), reach);

        // A neighbour's statement may have many rows. Those stay only if the copy needs them.
        let mut choices = [self.scale() as usize - 1, MOST_STRAY_PHRASES]
            .into_iter()
            .map(trimmed);
        let copy = choices.find(|it| self.is_copy(it))?;
        Some(Duplicate {
            places: self.stretches(&copy).map(|it| it.place()).collect(),
        })
    }

    fn is_copy(&self, repeat: &Repeat) -> bool {
        self.is_large(repeat.starts[0], repeat.length)
            && self.is_long(repeat)
            && !self.lies_in_one_phrase(repeat)
            && self.has_variety(self.corpus.stretch(repeat.starts[0], repeat.length).units())
    }

    fn stretches(&self, repeat: &Repeat) -> impl Iterator<Item = Stretch<'_, Row>> {
        (repeat.starts.iter()).map(|&start| self.corpus.stretch(start, repeat.length))
    }

    fn scale(&self) -> u32 {
        self.min_lines.min(DEFAULT_MIN_LINES)
    }

    fn distinct_rows_wanted(&self) -> usize {
        self.scale().div_ceil(LINES_PER_DISTINCT_ROW) as usize
    }

    fn is_large(&self, start: usize, length: usize) -> bool {
        length >= self.distinct_rows_wanted()
            && self.corpus.stretch(start, length).byte_count() >= BYTES_PER_LINE * self.scale()
    }

    /// Comments in only one place do not make a copy long, and imports never do.
    fn is_long(&self, repeat: &Repeat) -> bool {
        let mut long_places = self.stretches(repeat).filter(|stretch| {
            let rows = stretch.units();
            let imports = rows[rows.len() - 1].import_lines - rows[0].import_lines;
            stretch.place().lines().saturating_sub(imports) >= self.min_lines
        });
        repeat.length >= self.min_lines as usize || long_places.nth(1).is_some()
    }

    /// A table or a string that repeats itself is no copy of anything.
    fn lies_in_one_phrase(&self, repeat: &Repeat) -> bool {
        let first = self.corpus.stretch(repeat.starts[0], repeat.length);
        self.stretches(repeat)
            .all(|it| it.file == first.file && it.units()[0].shares_phrase_with(&first.units()[0]))
    }

    fn has_variety(&self, rows: &[Row]) -> bool {
        let mut seen = Vec::new();
        rows.iter().any(|row| {
            if !seen.contains(&row.hash) {
                seen.push(row.hash);
            }
            seen.len() >= self.distinct_rows_wanted()
        })
    }
}
