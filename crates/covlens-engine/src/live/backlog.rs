//! The hits that the server has not yet acknowledged.

use covlens_model::Slice;

/// Past either, neighbours are joined. That blurs when hits came, and loses none.
const MOST_SLICES: usize = 64;
const MOST_HITS: u64 = 1_000_000;

#[derive(Default)]
pub struct Backlog {
    slices: Vec<Slice>,
}

impl Backlog {
    pub fn add(&mut self, slices: impl IntoIterator<Item = Slice>) {
        self.slices.extend(slices);
        self.slices.sort_by_key(|it| it.from);
        while self.is_too_long() {
            let span = |index: &usize| self.slices[*index].to - self.slices[index - 1].from;
            let closest = (1..self.slices.len()).min_by_key(span).unwrap_or(1);
            let later = self.slices.remove(closest);
            let earlier = &mut self.slices[closest - 1];
            earlier.to = earlier.to.max(later.to);
            earlier.hits |= later.hits;
        }
    }

    fn is_too_long(&self) -> bool {
        let hits: u64 = self.slices.iter().map(|it| it.hits.len()).sum();
        self.slices.len() > MOST_SLICES || (self.slices.len() > 1 && hits > MOST_HITS)
    }

    /// One that ends later may still fall into a test case that has not been started yet.
    pub fn take_until(&mut self, time: i64) -> Vec<Slice> {
        self.slices.extract_if(.., |it| it.to <= time).collect()
    }
}

#[cfg(test)]
mod tests {
    use covlens_model::Hits;

    use super::*;

    #[test]
    fn a_long_backlog_keeps_every_hit_and_the_pauses_between_them() {
        let slice = |slot: u32| {
            let from = i64::from(slot) * 100 + i64::from(slot / 100) * 60_000;
            let (to, hits) = (from + 100, Hits::from([slot]));
            Slice { from, to, hits }
        };
        let mut backlog = Backlog::default();
        (0..1000).for_each(|slot| backlog.add([slice(slot)]));

        let slices = backlog.take_until(i64::MAX);
        assert_eq!(slices.len(), MOST_SLICES);
        assert!(slices.iter().flat_map(|it| &it.hits).eq(0..1000));
        for joined in slices {
            assert!(joined.to - joined.from < 60_000);
            let is_within = |it: Slice| joined.from <= it.from && it.to <= joined.to;
            assert!(joined.hits.iter().map(slice).all(is_within));
        }
    }
}
