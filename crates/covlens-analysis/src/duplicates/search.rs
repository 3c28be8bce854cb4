//! Turns repeats of phrases into the clones that are worth a reader's time.

use covlens_model::Tokens;

use super::corpus::{Corpus, Stretch};
use super::logic::{self, Logic};
use super::repeats::{self, Repeat};
use super::{DEFAULT_MIN_LINES, trimming};

/// A clone needs this many tokens for each line of the least length, up to the default length.
const TOKENS_PER_LINE: usize = 3;

/// One whose names or values differ also needs another kind of operation in every so many lines.
const LINES_PER_OPERATION: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    /// Names and values may differ.
    Shape,
    Spelling,
}

struct Search<'a> {
    corpus: &'a Corpus<'a>,
    shapes: &'a [u32],
    logic: &'a Logic,
    min_lines: u32,
    likeness: Likeness,
}

/// Code is compared by its shape, and data by its spelling. So some are found twice.
pub fn copies(corpus: &Corpus, min_lines: u32) -> Vec<Repeat> {
    let (shapes, distinct_shapes) = corpus.symbols(Tokens::shape);
    let logic = Logic::of(&distinct_shapes);
    let search = |likeness| Search {
        corpus,
        shapes: &shapes,
        logic: &logic,
        min_lines,
        likeness,
    };
    let (of_code, of_data) = rayon::join(
        || search(Likeness::Shape).in_text(&shapes),
        || {
            let (spellings, _) = corpus.symbols(Tokens::spelling);
            search(Likeness::Spelling).in_text(&spellings)
        },
    );
    [of_code, of_data].concat()
}

impl Search<'_> {
    fn in_text(&self, text: &[u32]) -> Vec<Repeat> {
        let mut copies = Vec::new();
        repeats::for_each(
            text,
            |start, length| self.has_enough_tokens(start, length),
            |repeat| copies.extend(self.copy_in(repeat)),
        );
        copies
    }

    fn copy_in(&self, repeat: Repeat) -> Option<Repeat> {
        let period = repeat.period();
        if period >= repeat.length {
            return self.accept(repeat);
        }
        // A block stands several times in a row. If it is too short, the halves of the run may do.
        let block = Repeat {
            starts: repeat.starts.clone(),
            length: period,
        };
        self.accept(block)
            .or_else(|| self.accept(halves(repeat, period)))
    }

    fn accept(&self, repeat: Repeat) -> Option<Repeat> {
        let mut repeat = trimming::trim(self.corpus, repeat, trimming::MOST_STRAY_PHRASES);
        let (first, length) = (repeat.starts[0], repeat.length);
        let shapes = &self.shapes[first..first + length];
        let is_telling = self.likeness == Likeness::Spelling || self.has_logic(&repeat, shapes);
        if !is_telling || !self.has_enough_tokens(first, length) {
            return None;
        }

        repeat.starts.dedup_by(|later, earlier| {
            let place = |start| self.corpus.stretch(start, length).place();
            place(*later).overlaps(&place(*earlier))
        });
        (repeat.starts.len() > 1 && self.is_long(&repeat, shapes)).then_some(repeat)
    }

    fn has_logic(&self, repeat: &Repeat, shapes: &[u32]) -> bool {
        let wanted = self.scale().div_ceil(LINES_PER_OPERATION);
        let mut stretches =
            (repeat.starts.iter()).map(|&it| self.corpus.stretch(it, repeat.length));
        self.logic.has_variety(shapes, wanted)
            || stretches.all(|it| logic::is_calculation(&it, wanted))
    }

    fn scale(&self) -> usize {
        self.min_lines.min(DEFAULT_MIN_LINES) as usize
    }

    fn has_enough_tokens(&self, start: usize, length: usize) -> bool {
        self.corpus.stretch(start, length).token_count() >= TOKENS_PER_LINE * self.scale()
    }

    /// A copy may be wrapped onto fewer lines, but comments in one place do not make it long.
    fn is_long(&self, repeat: &Repeat, shapes: &[u32]) -> bool {
        let mut long_places = 0;
        repeat.starts.iter().any(|&start| {
            let stretch = self.corpus.stretch(start, repeat.length);
            let rows = self.rows_of_tables(&stretch, shapes);
            let is_enough = |lines: u32| lines - rows >= self.min_lines;
            long_places += u32::from(is_enough(stretch.place().lines()));
            long_places > 1 || is_enough(stretch.code_lines())
        })
    }

    /// Tables of the same shape say nothing, so each counts as one line.
    fn rows_of_tables(&self, stretch: &Stretch, shapes: &[u32]) -> u32 {
        if self.likeness == Likeness::Spelling {
            return 0;
        }
        let phrases = stretch.units().iter().zip(shapes);
        let data = phrases.filter(|&(_, &shape)| self.logic.is_like_data(shape));
        let rows = data.map(|(phrase, _)| phrase.last_line - phrase.first_line);
        rows.filter(|&rows| rows + 1 >= DEFAULT_MIN_LINES).sum()
    }
}

/// The two halves of the run that overlapping occurrences make up. Where there are other
/// occurrences too, those of them all that do not overlap.
fn halves(mut repeat: Repeat, period: usize) -> Repeat {
    if let [first, _] = repeat.starts[..] {
        let length = (repeat.length + period) / (2 * period) * period;
        let starts = vec![first, first + length];
        return Repeat { starts, length };
    }
    let length = repeat.length;
    (repeat.starts).dedup_by(|later, earlier| *later < *earlier + length);
    repeat
}
