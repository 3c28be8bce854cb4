//! Counts the tests that reach each of many elements.

use covlens_model::{Hits, Test};
use rayon::prelude::*;

/// A test reaches an element if it has any of the element's slots.
pub struct Spectrum {
    length: usize,
    slots: Hits,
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
        Self {
            length,
            slots: owners.iter().map(|&(slot, _)| slot).collect(),
            owners,
            starts,
        }
    }

    pub fn slots(&self) -> &Hits {
        &self.slots
    }

    /// Each comes once for each of its slots.
    pub fn elements_in(&self, hits: &Hits) -> impl Iterator<Item = usize> {
        // Intersecting costs as much as there are slots, however few the hits.
        let candidates = match self.slots.len() < hits.len() {
            true => hits & &self.slots,
            false => hits.clone(),
        };
        let pairs = candidates.into_iter().flat_map(|slot| self.owners_of(slot));
        pairs.map(|&(_, element)| element as usize)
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
        let mut counts = vec![0; self.length];
        let mut last_tests = vec![u32::MAX; self.length];
        for (number, test) in (0..).zip(tests) {
            for element in self.elements_in(&test.hits) {
                let last = std::mem::replace(&mut last_tests[element], number);
                counts[element] += u32::from(last != number);
            }
        }
        counts
    }
}
