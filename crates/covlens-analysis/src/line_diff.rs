//! Compares two versions of a text line by line.

use std::ops::Range;

use covlens_model::{Position, Span};
use imara_diff::{Algorithm, Diff, InternedInput, Interner};

/// Lines are numbered as in an outline.
#[derive(Clone, Debug, Default)]
pub struct LineDiff {
    pub hunks: Vec<Hunk>,
}

/// Lines that took the place of others. An empty side starts at the line after the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<u32>,
    pub new: Range<u32>,
}

impl LineDiff {
    /// Line endings and a byte order mark make no difference.
    pub fn between(old: &[u8], new: &[u8]) -> Self {
        if old == new {
            return Self::default();
        }
        let mut input = InternedInput {
            before: Vec::new(),
            after: Vec::new(),
            interner: Interner::new(0),
        };
        input.update_before(text_lines(old));
        input.update_after(text_lines(new));
        let mut diff = Diff::compute(Algorithm::Histogram, &input);
        diff.postprocess_lines(&input);
        let numbers = |indexes: Range<u32>| indexes.start + 1..indexes.end + 1;
        let hunks = diff.hunks().map(|hunk| Hunk {
            old: numbers(hunk.before),
            new: numbers(hunk.after),
        });
        Self {
            hunks: hunks.collect(),
        }
    }

    pub fn added(&self) -> impl Iterator<Item = u32> {
        self.hunks.iter().flat_map(|hunk| hunk.new.clone())
    }

    pub fn removed(&self) -> impl Iterator<Item = u32> {
        self.hunks.iter().flat_map(|hunk| hunk.old.clone())
    }

    /// Where an old line stands now. `None` if it was edited or removed.
    pub fn follow(&self, old_line: u32) -> Option<u32> {
        let begun = self.hunks.partition_point(|it| it.old.start <= old_line);
        match self.hunks[..begun].last() {
            Some(hunk) => Some(old_line.checked_sub(hunk.old.end)? + hunk.new.end),
            None => Some(old_line),
        }
    }

    /// Where an old span stands now. `None` if any line in it was edited, added or removed.
    pub fn follow_span(&self, span: Span) -> Option<Span> {
        let hunks_up_to = |line| self.hunks.partition_point(|it| it.old.start <= line);
        if hunks_up_to(span.start.line) != hunks_up_to(span.end.line) {
            return None;
        }
        let follow = |old: Position| {
            let line = self.follow(old.line)?;
            Some(Position { line, ..old })
        };
        Some(Span {
            start: follow(span.start)?,
            end: follow(span.end)?,
        })
    }
}

pub fn has_same_lines(a: &[u8], b: &[u8]) -> bool {
    a == b || text_lines(a).eq(text_lines(b))
}

/// In any language: whether a line has words, and does not start as a comment does.
pub fn is_code(line: &[u8]) -> bool {
    const COMMENT_STARTS: [&[u8]; 5] = [b"//", b"/*", b"* ", b"# ", b"-- "];
    let line = line.trim_ascii();
    line.iter().any(u8::is_ascii_alphanumeric)
        && !COMMENT_STARTS.iter().any(|it| line.starts_with(it))
}

/// Without their ends, which are LF, CRLF or a lone CR.
pub fn text_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let (line, end) = rest.split_at(length);
        rest = (end.strip_prefix(b"\r\n").or(end.get(1..))).unwrap_or_default();
        Some(line)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_end_counts_once() {
        let lines: Vec<_> = text_lines(b"\xEF\xBB\xBFa\r\n\rb\n\nc").collect();
        assert_eq!(lines, [&b"a"[..], b"", b"b", b"", b"c"]);
    }

    #[test]
    fn lines_that_stay_are_followed_to_their_own_text() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = || -> Vec<u8> {
            let count = random.usize(..12);
            (0..count)
                .flat_map(|_| [random.u8(b'a'..b'e'), b'\n'])
                .collect()
        };
        for _ in 0..2000 {
            let (old, new) = (text(), text());
            let diff = LineDiff::between(&old, &new);
            let new_lines: Vec<_> = text_lines(&new).collect();
            let mut accounted: Vec<u32> = diff.added().collect();
            for (number, line) in (1..).zip(text_lines(&old)) {
                if let Some(now) = diff.follow(number) {
                    assert_eq!(new_lines[now as usize - 1], line);
                    accounted.push(now);
                }
            }
            accounted.sort();
            assert!(accounted.into_iter().eq(1..=new_lines.len() as u32));
        }
    }
}
