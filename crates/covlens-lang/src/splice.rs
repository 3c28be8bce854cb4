//! Composes edits to one text: probes, paths and mutants may each add theirs in any order.
//!
//! An edit names a range of the original text. Ranges nest or lie apart, as syntax trees do.

use std::cmp::Reverse;
use std::ops::Range;

/// The edits to one file. `T` is what goes into the text: a string, or a step for a runtime that
/// splices into its language's own syntax tree.
pub struct Edits<T> {
    edits: Vec<Edit<T>>,
}

struct Edit<T> {
    range: Range<u32>,
    before: T,
    after: Option<T>,
    kind: Kind,
}

/// Among edits of one range, from the outermost to the innermost.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    OuterAddition,
    Addition,
    Replacement,
}

impl<T> Default for Edits<T> {
    fn default() -> Self {
        Self { edits: Vec::new() }
    }
}

impl<T> Edits<T> {
    /// Adds at an offset: after the wraps that end there, and before those that start there.
    pub fn insert(&mut self, offset: u32, content: T) {
        self.push(offset..offset, content, None, Kind::Addition);
    }

    /// Adds around a range. Of two wraps of the same range, the earlier is the outer.
    pub fn wrap(&mut self, range: Range<u32>, before: T, after: T) {
        self.push(range, before, Some(after), Kind::Addition);
    }

    /// The same, but outside of all that `wrap` puts around this range.
    pub fn wrap_outside(&mut self, range: Range<u32>, before: T, after: T) {
        self.push(range, before, Some(after), Kind::OuterAddition);
    }

    /// Puts `content` in the place of a range, and of the edits within it. Wraps of it stay.
    pub fn replace(&mut self, range: Range<u32>, content: T) {
        self.push(range, content, None, Kind::Replacement);
    }

    fn push(&mut self, range: Range<u32>, before: T, after: Option<T>, kind: Kind) {
        self.edits.push(Edit {
            range,
            before,
            after,
            kind,
        });
    }

    /// Each piece of content in the order of the text, with the range that it takes the place of.
    pub fn compose(mut self) -> Vec<(Range<u32>, T)> {
        self.edits.sort_by_key(|edit| {
            let Range { start, end } = edit.range;
            (start, start != end, Reverse(end), edit.kind)
        });
        let mut pieces = Vec::with_capacity(self.edits.len());
        let mut open: Vec<(u32, T)> = Vec::new();
        let mut replaced_until = 0;
        for edit in self.edits {
            let Range { start, end } = edit.range;
            if start < replaced_until {
                continue;
            }
            while let Some((end, after)) = open.pop_if(|(end, _)| *end <= start) {
                pieces.push((end..end, after));
            }
            debug_assert!(open.last().is_none_or(|(outer_end, _)| end <= *outer_end));
            if edit.kind == Kind::Replacement {
                replaced_until = end;
                pieces.push((start..end, edit.before));
            } else {
                pieces.push((start..start, edit.before));
            }
            open.extend(edit.after.map(|after| (end, after)));
        }
        pieces.extend(open.into_iter().rev().map(|(end, it)| (end..end, it)));
        pieces
    }
}

impl Edits<String> {
    pub fn apply(self, source: &[u8]) -> Vec<u8> {
        let mut text = Vec::with_capacity(source.len() * 3 / 2);
        let mut copied = 0;
        for (range, content) in self.compose() {
            text.extend_from_slice(&source[copied..range.start as usize]);
            text.extend_from_slice(content.as_bytes());
            copied = range.end as usize;
        }
        text.extend_from_slice(&source[copied..]);
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spliced(source: &str, add: impl FnOnce(&mut Edits<String>)) -> String {
        let mut edits = Edits::default();
        add(&mut edits);
        String::from_utf8(edits.apply(source.as_bytes())).unwrap()
    }

    #[test]
    fn wraps_nest_whatever_order_they_come_in() {
        let text = spliced("a+b", |edits| {
            edits.wrap(2..3, "[".into(), "]".into());
            edits.wrap(0..1, "{".into(), "}".into());
            edits.wrap(0..3, "(".into(), ")".into());
            edits.wrap(0..3, "<".into(), ">".into());
        });
        assert_eq!(text, "(<{a}+[b]>)");
    }

    #[test]
    fn an_insertion_falls_between_neighbouring_wraps() {
        let text = spliced("ab", |edits| {
            edits.wrap(1..2, "[".into(), "]".into());
            edits.wrap(0..1, "(".into(), ")".into());
            edits.insert(1, "1".into());
            edits.insert(1, "2".into());
        });
        assert_eq!(text, "(a)12[b]");
    }

    #[test]
    fn a_replacement_takes_the_edits_within_it_and_keeps_those_around_it() {
        let text = spliced("x=a+b;", |edits| {
            edits.replace(2..5, "0".into());
            edits.wrap(2..3, "[".into(), "]".into());
            edits.wrap(2..5, "(".into(), ")".into());
            edits.insert(5, "!".into());
        });
        assert_eq!(text, "x=(0)!;");
    }

    #[test]
    fn random_nested_wraps_come_out_balanced_around_their_own_text() {
        fn nest(random: &mut fastrand::Rng, within: Range<u32>, found: &mut Vec<Range<u32>>) {
            found.push(within.clone());
            if within.len() > 1 && random.u8(..5) > 0 {
                let middle = random.u32(within.start + 1..within.end);
                nest(random, within.start..middle, found);
                nest(random, middle..within.end, found);
            }
        }

        let source = "abcdefghijklmnopqrstuvwxyz";
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut ranges = Vec::new();
            nest(&mut random, 0..26, &mut ranges);
            random.shuffle(&mut ranges);
            let text = spliced(source, |edits| {
                for (number, range) in ranges.iter().enumerate() {
                    edits.wrap(range.clone(), format!("({number} "), format!(" {number})"));
                }
            });
            for (number, range) in ranges.iter().enumerate() {
                let start = text.find(&format!("({number} ")).unwrap();
                let end = text.find(&format!(" {number})")).unwrap();
                let inside = &text[start + 1..end];
                let letters: String = inside.chars().filter(char::is_ascii_lowercase).collect();
                assert_eq!(letters, source[range.start as usize..range.end as usize]);
                assert_eq!(inside.matches('(').count(), inside.matches(')').count());
            }
        }
    }
}
