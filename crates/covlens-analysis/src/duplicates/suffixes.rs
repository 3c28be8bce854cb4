//! Sorts the suffixes of a text, which brings the occurrences of every repeat together.

pub struct Suffixes {
    /// Where each suffix starts, in their sorted order.
    pub starts: Vec<u32>,
    /// How many symbols each has in common with the one before it.
    pub shared: Vec<u32>,
}

impl Suffixes {
    /// The last symbol of `text` must occur nowhere else.
    pub fn of(text: &[u32]) -> Self {
        let (starts, ranks) = sort_by_doubling(text);
        let shared = shared_prefixes(text, &starts, &ranks);
        Self { starts, shared }
    }
}

/// Each round orders the suffixes that still tie by twice as many symbols. Returns the order, and
/// each suffix's place in it.
fn sort_by_doubling(text: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let mut starts: Vec<u32> = (0..text.len() as u32).collect();
    let mut ranks = text.to_vec();
    let mut ties = Vec::new();
    ties.push(0..text.len());
    let mut keyed = Vec::new();
    let mut known = 0;
    while !ties.is_empty() {
        for tie in std::mem::take(&mut ties) {
            let members = starts[tie.clone()].iter();
            keyed.clear();
            keyed.extend(members.map(|&start| (ranks[start as usize + known], start)));
            keyed.sort_unstable_by_key(|&(key, _)| key);

            let mut rank = tie.start;
            for group in keyed.chunk_by(|a, b| a.0 == b.0) {
                for (offset, &(_, start)) in group.iter().enumerate() {
                    starts[rank + offset] = start;
                    ranks[start as usize] = rank as u32;
                }
                if group.len() > 1 {
                    ties.push(rank..rank + group.len());
                }
                rank += group.len();
            }
        }
        known = (known * 2).max(1);
    }
    (starts, ranks)
}

/// Kasai's method: a suffix shares at most one symbol fewer than the one that starts just before it.
fn shared_prefixes(text: &[u32], starts: &[u32], ranks: &[u32]) -> Vec<u32> {
    let mut shared = vec![0; text.len()];
    let mut length = 0;
    for (start, &rank) in ranks.iter().enumerate() {
        let Some(&neighbour) = starts[..rank as usize].last() else {
            length = 0;
            continue;
        };
        while text[start + length] == text[neighbour as usize + length] {
            length += 1;
        }
        shared[rank as usize] = length as u32;
        length = length.saturating_sub(1);
    }
    shared
}
