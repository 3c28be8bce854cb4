//! Adds runs of equal lines to the clones of whole statements, so that nothing is told twice.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::{Document, Duplicate, Place};

/// A run with more lines for each that is new mostly lists the places of other clones again.
const LINES_PER_NEW_LINE: u64 = 4;

/// A run lengthens the clones that it continues in all their places. Otherwise it is a clone of its
/// own, unless it only echoes others.
pub fn merge(
    documents: &[Document],
    clones: Vec<Duplicate>,
    mut runs: Vec<Duplicate>,
    min_lines: u32,
) -> Vec<Duplicate> {
    let mut known = Known::new(documents);
    clones.into_iter().for_each(|clone| known.insert(clone));
    runs.sort_by_cached_key(|run| (Reverse(run.lines_to_save()), run.places[0]));
    for run in runs {
        let mut joined = None;
        for index in known.near(&run) {
            if let Some(longer) = join(joined.as_ref().unwrap_or(&run), &known.clones[index]) {
                known.remove(index);
                joined = Some(longer);
            }
        }
        match joined {
            Some(joined) => known.insert(joined),
            None if known.is_news(&run, min_lines) => known.insert(run),
            None => {}
        }
    }
    known.into_clones()
}

/// The clone that two make up, if they overlap in the same way in all their places.
fn join(one: &Duplicate, other: &Duplicate) -> Option<Duplicate> {
    let pairs = || one.places.iter().zip(&other.places);
    let order = |a: &Place, b: &Place| (a.start.cmp(&b.start), a.end.cmp(&b.end));
    let first_order = order(&one.places[0], &other.places[0]);
    if !pairs().all(|(a, b)| a.overlaps(b) && order(a, b) == first_order) {
        return None;
    }
    let places = Vec::from_iter(pairs().map(|(a, b)| Place {
        file: a.file,
        start: a.start.min(b.start),
        end: a.end.max(b.end),
    }));
    let are_apart = places.windows(2).all(|pair| !pair[0].overlaps(&pair[1]));
    are_apart.then_some(Duplicate { places })
}

/// A clone's count of places, and the file and the start of its first. Last comes its index.
type Key = (usize, usize, u32, usize);

struct Known {
    /// Also those that were removed.
    clones: Vec<Duplicate>,
    present: BTreeSet<Key>,
    /// For each file, the most lines that a clone's first place has there.
    longest: Vec<u32>,
    /// By file and line.
    is_reported: Vec<Vec<bool>>,
}

impl Known {
    fn new(documents: &[Document]) -> Self {
        let unreported = |it: &Document| vec![false; it.tokens.line_count as usize + 1];
        Self {
            clones: Vec::new(),
            present: BTreeSet::new(),
            longest: vec![0; documents.len()],
            is_reported: documents.iter().map(unreported).collect(),
        }
    }

    fn insert(&mut self, clone: Duplicate) {
        for place in &clone.places {
            self.is_reported[place.file][line_numbers(place)].fill(true);
        }
        let first = clone.places[0];
        self.longest[first.file] = self.longest[first.file].max(first.lines());
        self.clones.push(clone);
        self.present.insert(self.key(self.clones.len() - 1));
    }

    /// Its lines stay reported, as a longer clone takes them over.
    fn remove(&mut self, index: usize) {
        self.present.remove(&self.key(index));
    }

    fn key(&self, index: usize) -> Key {
        let places = &self.clones[index].places;
        (places.len(), places[0].file, places[0].start, index)
    }

    /// The clones with as many places as `run`, whose first may overlap its first.
    fn near(&self, run: &Duplicate) -> Vec<usize> {
        let (count, Place { file, start, end }) = (run.places.len(), run.places[0]);
        let earliest = start.saturating_sub(self.longest[file]);
        let keys = (count, file, earliest, 0)..=(count, file, end, usize::MAX);
        self.present.range(keys).map(|&(.., index)| index).collect()
    }

    /// One place must have half the least length in lines that no clone has yet.
    fn is_news(&self, run: &Duplicate, min_lines: u32) -> bool {
        let new_lines = run.places.iter().map(|place| {
            let lines = &self.is_reported[place.file][line_numbers(place)];
            lines.iter().filter(|&&is_reported| !is_reported).count() as u64
        });
        new_lines.clone().any(|it| 2 * it >= u64::from(min_lines))
            && new_lines.sum::<u64>() * LINES_PER_NEW_LINE >= run.line_sum()
    }

    fn into_clones(mut self) -> Vec<Duplicate> {
        let indexes = self.present.iter().map(|&(.., index)| index);
        (indexes.map(|index| std::mem::take(&mut self.clones[index]))).collect()
    }
}

fn line_numbers(place: &Place) -> RangeInclusive<usize> {
    place.start as usize..=place.end as usize
}
