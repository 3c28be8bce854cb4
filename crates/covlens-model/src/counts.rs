use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// How often each slot was reached. An imported report may have tens of millions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Up to the last slot that was reached. A count that does not fit is in `large`.
    small: Vec<u32>,
    large: BTreeMap<u32, u64>,
}

impl Counts {
    pub fn with_room_for(slot_count: u32) -> Self {
        Self {
            small: Vec::with_capacity(slot_count as usize),
            large: BTreeMap::new(),
        }
    }

    pub fn get(&self, slot: u32) -> u64 {
        match self.small.get(slot as usize) {
            None => 0,
            Some(&u32::MAX) => self.large.get(&slot).copied().unwrap_or(u32::MAX.into()),
            Some(&count) => count.into(),
        }
    }

    pub fn add(&mut self, slot: u32, count: u64) {
        if count == 0 {
            return;
        }
        let sum = self.get(slot).saturating_add(count);
        if self.small.len() <= slot as usize {
            self.small.resize(slot as usize + 1, 0);
        }
        self.small[slot as usize] = u32::try_from(sum).unwrap_or_else(|_| {
            self.large.insert(slot, sum);
            u32::MAX
        });
    }

    /// For slots from `first` on, none of which has a count yet.
    pub fn append(&mut self, first: u32, counts: &[u64]) {
        let Some(last) = counts.iter().rposition(|&it| it > 0) else {
            return;
        };
        self.small.resize(first as usize, 0);
        let small = counts[..=last]
            .iter()
            .map(|&it| u32::try_from(it).unwrap_or(u32::MAX));
        self.small.extend(small);
        let slots = (first..).zip(counts.iter().copied());
        self.large.extend(slots.filter(|it| it.1 > u32::MAX.into()));
    }

    pub fn last_slot(&self) -> Option<u32> {
        (self.small.len() as u32).checked_sub(1)
    }
}
