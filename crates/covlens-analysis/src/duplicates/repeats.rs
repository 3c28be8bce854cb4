//! Finds the stretches of a text that occur more than once, and cannot be made longer.

use super::suffixes::Suffixes;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Repeat {
    /// Ascending.
    pub starts: Vec<usize>,
    pub length: usize,
}

impl Repeat {
    /// The least distance between two occurrences. They overlap if it is less than the length.
    pub fn period(&self) -> usize {
        let distances = self.starts.windows(2).map(|pair| pair[1] - pair[0]);
        distances.min().unwrap_or(usize::MAX)
    }
}

/// Neighbours in the order of suffixes that share their first `length` symbols.
struct Interval {
    first: usize,
    length: usize,
    /// Whether the same symbol comes before all of its occurrences.
    extends_left: bool,
    /// Two of its occurrences are known to be this close.
    period: usize,
}

/// Reports each maximal repeat that `is_large` by one of its starts and its length.
///
/// A block that stands k times in a row holds k repeats with k² occurrences. Of those that are
/// twice their period or longer, only the longest is reported, so the work stays near linear.
/// The last symbol of `text` must occur nowhere else.
pub fn for_each(
    text: &[u32],
    is_large: impl Fn(usize, usize) -> bool,
    mut report: impl FnMut(Repeat),
) {
    let Suffixes { starts, shared } = Suffixes::of(text);
    let symbol_before = |rank: usize| text[..starts[rank] as usize].last();
    let mut open: Vec<Interval> = Vec::new();
    for rank in 1..=text.len() {
        let length = shared.get(rank).map_or(0, |&it| it as usize);
        let mut inner = Interval {
            first: rank - 1,
            length,
            extends_left: true,
            period: usize::MAX,
        };
        while let Some(mut ended) = open.pop_if(|it| it.length > length) {
            ended.absorb(&inner);
            if !ended.extends_left
                && ended.length / 2 < ended.period
                && is_large(starts[ended.first] as usize, ended.length)
            {
                let repeat = ended.repeat(&starts[ended.first..rank]);
                ended.period = repeat.period();
                report(repeat);
            }
            inner = Interval { length, ..ended };
        }
        if length == 0 {
            continue;
        }
        inner.extends_left &= symbol_before(rank - 1) == symbol_before(rank);
        match open.last_mut() {
            Some(outer) if outer.length == length => outer.absorb(&inner),
            _ => open.push(inner),
        }
    }
}

impl Interval {
    fn absorb(&mut self, inner: &Self) {
        self.extends_left &= inner.extends_left;
        self.period = self.period.min(inner.period);
    }

    fn repeat(&self, starts: &[u32]) -> Repeat {
        let mut starts = Vec::from_iter(starts.iter().map(|&it| it as usize));
        starts.sort_unstable();
        Repeat {
            starts,
            length: self.length,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    const END: u32 = 99;

    fn found(text: &[u32]) -> BTreeSet<Repeat> {
        let mut repeats = BTreeSet::new();
        for_each(text, |_, _| true, |it| assert!(repeats.insert(it)));
        repeats
    }

    fn found_naively(text: &[u32]) -> BTreeSet<Repeat> {
        let mut occurrences: BTreeMap<&[u32], Vec<usize>> = BTreeMap::new();
        for length in 1..text.len() {
            for (start, stretch) in text.windows(length).enumerate() {
                occurrences.entry(stretch).or_default().push(start);
            }
        }
        let repeats = occurrences.into_iter().map(|(stretch, starts)| Repeat {
            starts,
            length: stretch.len(),
        });
        let is_maximal = |repeat: &Repeat| {
            let starts = || repeat.starts.iter();
            let before = BTreeSet::from_iter(starts().map(|&it| text[..it].last()));
            let after = BTreeSet::from_iter(starts().map(|&it| text.get(it + repeat.length)));
            before.len() > 1 && after.len() > 1
        };
        repeats.filter(is_maximal).collect()
    }

    #[test]
    fn random_texts_have_the_repeats_that_trying_every_stretch_finds() {
        for seed in 0..500 {
            let mut random = fastrand::Rng::with_seed(seed);
            let alphabet = random.u32(1..5);
            let mut text = Vec::from_iter((0..random.usize(0..60)).map(|_| random.u32(..alphabet)));
            text.push(END);

            let (found, expected) = (found(&text), found_naively(&text));
            assert!(found.is_subset(&expected), "{text:?}");
            for left_out in expected.difference(&found) {
                assert!(left_out.length >= 2 * left_out.period(), "{text:?}");
            }
        }
    }

    #[test]
    fn a_run_gives_only_its_longest_repeat_and_its_block() {
        let mut text = [1, 2, 3].repeat(1000);
        text.push(END);
        let sizes = Vec::from_iter(found(&text).iter().map(|it| (it.length, it.starts.len())));
        assert_eq!(sizes, [(2997, 2), (3, 1000)]);
    }
}
