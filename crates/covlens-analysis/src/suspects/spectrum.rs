//! Counts the tests that reach each of many elements.

use std::borrow::Cow;

use covlens_model::{Hits, Test};
use rayon::prelude::*;

/// A test reaches an element if it has any of the element's slots.
pub struct Spectrum {
    length: usize,
    slots: Hits,
    /// Counted once, since it is compared for each test.
    slot_count: u64,
    /// Pairs of slot and element, sorted.
    owners: Vec<(u32, u32)>,
    /// For each slot, where its pairs start.
    starts: Vec<u32>,
}

impl Spectrum {
    pub fn of<'a>(elements: impl Iterator<Item = &'a [u32]>) -> Self {
        let mut owners = Vec::new();
        let mut length = 0;
        for slots in elements {
            owners.extend(slots.iter().map(|&slot| (slot, length as u32)));
            length += 1;
        }
        owners.sort_unstable();
        let mut starts = Vec::new();
        for (index, &(slot, _)) in (0..).zip(&owners) {
            starts.resize(slot as usize + 1, index);
        }
        starts.push(owners.len() as u32);
        let slots: Hits = owners.iter().map(|&(slot, _)| slot).collect();
        Self {
            length,
            slot_count: slots.len(),
            slots,
            owners,
            starts,
        }
    }

    pub fn slots(&self) -> &Hits {
        &self.slots
    }

    /// Each comes once for each of its slots.
    pub fn elements_in(&self, hits: &Hits) -> impl Iterator<Item = usize> {
        let candidates = self.candidates_in(hits).into_owned();
        let pairs = candidates.into_iter().flat_map(|slot| self.owners_of(slot));
        pairs.map(|&(_, element)| element as usize)
    }

    /// Intersecting costs as much as there are slots, however few the hits.
    fn candidates_in<'h>(&self, hits: &'h Hits) -> Cow<'h, Hits> {
        match self.slot_count < hits.len() {
            true => Cow::Owned(hits & &self.slots),
            false => Cow::Borrowed(hits),
        }
    }

    fn owners_of(&self, slot: u32) -> &[(u32, u32)] {
        match self.starts.get(slot as usize..) {
            Some(&[start, end, ..]) => &self.owners[start as usize..end as usize],
            _ => &[],
        }
    }

    /// For each element, how many of the tests reach it.
    pub fn count(&self, tests: &[&Test]) -> Vec<u32> {
        let share = tests.len().div_ceil(rayon::current_num_threads()).max(256);
        let parts = tests.par_chunks(share).map(|it| self.count_in_turn(it));
        let total = parts.reduce_with(|mut total, part| {
            (total.iter_mut().zip(part)).for_each(|(sum, count)| *sum += count);
            total
        });
        total.unwrap_or_else(|| vec![0; self.length])
    }

    fn count_in_turn(&self, tests: &[&Test]) -> Vec<u32> {
        // With each count, the last test that added to it.
        let mut counts = vec![(0, u32::MAX); self.length];
        for (number, test) in (0..).zip(tests) {
            self.candidates_in(&test.hits).iter().for_each(|slot| {
                for &(_, element) in self.owners_of(slot) {
                    let (count, last) = &mut counts[element as usize];
                    *count += u32::from(std::mem::replace(last, number) != number);
                }
            });
        }
        counts.into_iter().map(|(count, _)| count).collect()
    }
}
