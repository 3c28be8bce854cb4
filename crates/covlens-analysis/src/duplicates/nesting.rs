//! Drops the clones that say nothing beyond a larger one.

use std::cmp::Reverse;

use super::{Duplicate, Place};

pub fn without_contained(mut clones: Vec<Duplicate>) -> Vec<Duplicate> {
    clones.sort_unstable_by(|a, b| a.places.cmp(&b.places));
    clones.dedup();

    let mut places: Vec<(Place, usize)> = Vec::new();
    for (index, clone) in clones.iter().enumerate() {
        places.extend(clone.places.iter().map(|&place| (place, index)));
    }
    // Each place comes after all that hold it.
    places.sort_unstable_by_key(|&(place, index)| {
        let clone = &clones[index];
        let size = (clone.places.len(), clone.line_sum());
        (place.file, place.start, Reverse((place.end, size)))
    });

    let mut is_contained = vec![false; clones.len()];
    let mut around: Vec<(Place, usize)> = Vec::new();
    for (place, index) in places {
        if place == clones[index].places[0] {
            around.retain(|(outer, _)| outer.overlaps(&place));
            let mut others = around.iter().filter(|(outer, _)| outer.holds(&place));
            is_contained[index] = others.any(|&(_, it)| contains(&clones[it], &clones[index]));
        }
        around.push((place, index));
    }
    let judged = clones.into_iter().zip(is_contained);
    judged.filter(|it| !it.1).map(|it| it.0).collect()
}

/// Whether each place of `inner` lies in another place of `outer`.
fn contains(outer: &Duplicate, inner: &Duplicate) -> bool {
    let mut unused = &outer.places[..];
    inner.places.iter().all(|place| {
        let before = unused.partition_point(|it| (it.file, it.start) <= (place.file, place.start));
        let is_held = unused[..before].last().is_some_and(|it| it.holds(place));
        unused = &unused[before..];
        is_held
    })
}
