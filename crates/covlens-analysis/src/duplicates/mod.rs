//! Finds code that stands in more than one place.
//!
//! The phrases of all files are laid end to end and numbered, so that equal ones have equal
//! numbers. The maximal repeats of those numbers are the candidates. The same is done with the
//! rows, for the copies that start or end inside a statement.

mod corpus;
mod logic;
mod merging;
mod nesting;
mod repeats;
mod search;
mod suffixes;
mod trimming;
mod units;
mod verbatim;

use std::cmp::Reverse;
use std::collections::HashMap;

use covlens_model::{ContentHash, Tokens};

use corpus::Corpus;

pub const DEFAULT_MIN_LINES: u32 = 11;

pub struct Document {
    /// Files of different languages are never alike.
    pub language: &'static str,
    /// Equal for files with the same text.
    pub hash: ContentHash,
    pub tokens: Tokens,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// An index into the documents.
    pub file: usize,
    pub start: u32,
    /// The last line.
    pub end: u32,
}

impl Place {
    pub fn lines(&self) -> u32 {
        self.end - self.start + 1
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.file == other.file && self.start <= other.end && other.start <= self.end
    }

    fn holds(&self, other: &Self) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}

/// A clone: one piece of code with all its places.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Duplicate {
    /// Two or more, ascending. No two share a line.
    pub places: Vec<Place>,
}

impl Duplicate {
    /// Those of its longest place.
    pub fn lines(&self) -> u32 {
        self.places.iter().map(Place::lines).max().unwrap_or(0)
    }

    fn line_sum(&self) -> u64 {
        self.places.iter().map(|it| u64::from(it.lines())).sum()
    }

    fn lines_to_save(&self) -> u64 {
        self.line_sum() - u64::from(self.lines())
    }
}

/// The clones of at least `min_lines` lines. Those with the most lines to save come first.
pub fn find(documents: &[Document], min_lines: u32) -> Vec<Duplicate> {
    let clones = copied_statements(documents, min_lines);
    let runs = verbatim::copies(documents, min_lines);
    let mut clones = nesting::without_contained(merging::merge(documents, clones, runs, min_lines));
    clones.sort_by_cached_key(|it| Reverse(it.lines_to_save()));
    clones
}

fn copied_statements(documents: &[Document], min_lines: u32) -> Vec<Duplicate> {
    let mut clones = identical_files(documents, min_lines);
    let mut whole_files = HashMap::new();
    for &place in clones.iter().flat_map(|clone| &clone.places) {
        whole_files.insert(place.file, place);
    }

    let corpus = Corpus::of(documents);
    for repeat in search::copies(&corpus, min_lines) {
        let places = repeat.starts.iter().map(|&start| {
            let stretch = corpus.stretch(start, repeat.length);
            match whole_files.get(&stretch.file) {
                Some(&whole) if stretch.is_whole_file() => whole,
                _ => stretch.place(),
            }
        });
        clones.push(Duplicate {
            places: places.collect(),
        });
    }

    nesting::without_contained(clones)
}

/// These are copies from the first line to the last, whatever they hold besides code.
fn identical_files(documents: &[Document], min_lines: u32) -> Vec<Duplicate> {
    let mut by_text: HashMap<ContentHash, Vec<Place>> = HashMap::new();
    for (file, Document { hash, tokens, .. }) in documents.iter().enumerate() {
        if tokens.has_code && tokens.line_count >= min_lines {
            by_text.entry(*hash).or_default().push(Place {
                file,
                start: 1,
                end: tokens.line_count,
            });
        }
    }
    let groups = by_text.into_values().filter(|places| places.len() > 1);
    groups.map(|places| Duplicate { places }).collect()
}

/// For each of `file_count` files, how many of its lines lie in a place of any clone.
pub fn duplicated_lines(clones: &[Duplicate], file_count: usize) -> Vec<u32> {
    let mut places = Vec::from_iter(clones.iter().flat_map(|clone| &clone.places));
    places.sort_unstable();
    let mut counts = vec![0; file_count];
    for of_file in places.chunk_by(|a, b| a.file == b.file) {
        let mut counted_until = 0;
        for place in of_file {
            counts[place.file] += place.end.saturating_sub(counted_until.max(place.start - 1));
            counted_until = counted_until.max(place.end);
        }
    }
    counts
}
