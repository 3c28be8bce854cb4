//! Takes the ends of neighbouring functions off a match. Many functions end with the same `return`,
//! and many start with the same kind of head.

use super::corpus::{Corpus, Stretch};
use super::repeats::Repeat;
use super::units::Unit;

/// More phrases than this are no coincidence. Closing brackets do not count.
pub const MOST_STRAY_PHRASES: usize = 2;

/// Takes at most `reach` units off each end, besides closing brackets.
pub fn trim<U: Unit>(corpus: &Corpus<U>, mut repeat: Repeat, reach: usize) -> Repeat {
    let length = repeat.length;
    let stretches = || repeat.starts.iter().map(|&it| corpus.stretch(it, length));
    let at_start = stretches().map(|it| stray(&it, length, reach, |count| count));
    let mut at_start = at_start.min().unwrap_or(0);
    let first = corpus.stretch(repeat.starts[0], length);
    while at_start + 1 < length && first.is_punctuation(at_start) {
        at_start += 1;
    }
    let rest = length - at_start;
    let at_end = stretches().map(|it| stray(&it, rest, reach, |count| length - count));
    repeat.length = rest - at_end.min().unwrap_or(0);
    repeat.starts.iter_mut().for_each(|it| *it += at_start);
    repeat
}

/// How many units to drop, fewer than `available`, to get to the least nested cut near one end.
/// `cut` gives the offset of the cut that drops so many.
fn stray<U: Unit>(
    stretch: &Stretch<U>,
    available: usize,
    reach: usize,
    cut: impl Fn(usize) -> usize,
) -> usize {
    let mut best = 0;
    let (mut units, mut phrases) = (0, 0);
    let mut previous = None;
    for count in 1..available {
        let dropped = cut(count).min(cut(count - 1));
        if !stretch.is_punctuation(dropped) {
            let unit = &stretch.units()[dropped];
            units += 1;
            phrases += usize::from(!previous.is_some_and(|it| unit.shares_phrase_with(it)));
            previous = Some(unit);
        }
        if units > reach || phrases > MOST_STRAY_PHRASES {
            break;
        }
        if stretch.depth(cut(count)) < stretch.depth(cut(best)) {
            best = count;
        }
    }
    best
}
