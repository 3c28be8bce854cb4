//! Looks at source text without parsing it.

use covlens_model::{Position, Span};

const DOCSTRING_QUOTES: &[u8] = br#"""""#;

pub fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || !byte.is_ascii()
}

pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let pieces = text.split(|&byte| !is_in_word(byte));
    pieces.filter(|word| !word.is_empty())
}

/// Whether the bytes from `start` to `end` are no part of a longer word.
pub fn stands_alone(text: &[u8], start: usize, end: usize) -> bool {
    let joins = |a: Option<&u8>, b: Option<&u8>| {
        a.zip(b)
            .is_some_and(|(&a, &b)| is_in_word(a) && is_in_word(b))
    };
    !joins(text[..start].last(), text.get(start)) && !joins(text[..end].last(), text.get(end))
}

/// The offsets at which the phrase stands alone.
pub fn phrases<'a>(text: &'a [u8], phrase: &'a str) -> impl Iterator<Item = usize> {
    let starts = memchr::memmem::find_iter(text, phrase);
    starts.filter(|&start| stands_alone(text, start, start + phrase.len()))
}

pub fn has_phrase(text: &[u8], phrase: &str) -> bool {
    phrases(text, phrase).next().is_some()
}

pub struct Lines<'a> {
    text: &'a [u8],
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let later = memchr::memchr_iter(b'\n', text).map(|offset| offset + 1);
        let starts = std::iter::once(0).chain(later).collect();
        Self { text, starts }
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset);
        Position {
            line: line as u32,
            column: (offset - self.starts[line - 1]) as u32,
        }
    }

    /// Where the word stands, but for lines that are only a comment.
    pub fn uses_of(&self, word: &'a str) -> impl Iterator<Item = Position> {
        let places = phrases(self.text, word).map(|offset| self.position(offset));
        places.filter(|place| !self.is_comment(place.line))
    }

    pub fn is_comment(&self, line: u32) -> bool {
        let text = self.between(line, line).trim_ascii_start();
        text.starts_with(b"//") || text.starts_with(b"# ")
    }

    /// Those on the lines of the span that are not only a comment or a docstring.
    pub fn code_words(&self, span: Span) -> impl Iterator<Item = &'a [u8]> {
        let mut is_in_docstring = false;
        let code = (span.start.line..=span.end.line).filter(move |&line| {
            let text = self.between(line, line).trim_ascii();
            if is_in_docstring {
                is_in_docstring = memchr::memmem::find(text, DOCSTRING_QUOTES).is_none();
                return false;
            }
            let before = self.between(line - 1, line - 1).trim_ascii();
            let rest = text
                .strip_prefix(DOCSTRING_QUOTES)
                .filter(|_| before.ends_with(b":"));
            is_in_docstring =
                rest.is_some_and(|it| memchr::memmem::find(it, DOCSTRING_QUOTES).is_none());
            rest.is_none() && !self.is_comment(line)
        });
        code.flat_map(|line| words(self.between(line, line)))
    }

    /// The whole lines from `first` to `last`.
    pub fn between(&self, first: u32, last: u32) -> &'a [u8] {
        let start_of = |index: u32| self.starts.get(index as usize).copied();
        let start = start_of(first.saturating_sub(1)).unwrap_or(self.text.len());
        &self.text[start..start_of(last).unwrap_or(self.text.len()).max(start)]
    }

    pub fn of(&self, span: Span) -> &'a [u8] {
        self.between(span.start.line, span.end.line)
    }
}
