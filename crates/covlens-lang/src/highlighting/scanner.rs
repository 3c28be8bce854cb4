use std::collections::HashSet;

use super::{Highlight, Kind, Lexicon};

/// After any other character, a slash divides.
const BEFORE_PATTERN: &[u8] = b"(,=:[!&|?{;~";

/// A quote without its partner costs no more than this, so the scan stays linear.
const LONGEST_SHORT_STRING: usize = 2000;

/// In the order of the text. Each starts and ends between two characters.
pub fn highlights(lexicon: &Lexicon, text: &str) -> Vec<Highlight> {
    let scanner = Scanner {
        lexicon,
        keywords: lexicon.keywords.split(' ').map(str::as_bytes).collect(),
    };
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let (mut offset, mut previous) = (0, b';');
    while offset < bytes.len() {
        let (length, kind) = scanner.token(&bytes[offset..], previous);
        let end = offset + length;
        found.extend(kind.map(|kind| Highlight {
            bytes: offset..end,
            kind,
        }));
        if !bytes[end - 1].is_ascii_whitespace() && kind != Some(Kind::Comment) {
            previous = bytes[end - 1];
        }
        offset = end;
    }
    found
}

struct Scanner<'a> {
    lexicon: &'a Lexicon,
    keywords: HashSet<&'a [u8]>,
}

impl Scanner<'_> {
    /// The length and kind of what `rest` starts with. `previous` is the last byte of code.
    fn token(&self, rest: &[u8], previous: u8) -> (usize, Option<Kind>) {
        if rest[0] == b' ' {
            return (length_while(rest, |it| it == b' '), None);
        }
        if is_in_word(rest[0]) {
            return self.word(rest, previous);
        }
        if let Some(length) = self.comment(rest) {
            return (length, Some(Kind::Comment));
        }
        match self.string(rest, previous) {
            Some(length) => (length, Some(Kind::Text)),
            None => (1, None),
        }
    }

    fn word(&self, rest: &[u8], previous: u8) -> (usize, Option<Kind>) {
        let length = length_while(rest, is_in_word);
        let kind = if rest[0].is_ascii_digit() {
            Some(Kind::Number)
        } else if previous != b'.' && self.keywords.contains(&rest[..length]) {
            Some(Kind::Keyword)
        } else {
            (rest.get(length) == Some(&b'(')).then_some(Kind::Callee)
        };
        (length, kind)
    }

    fn comment(&self, rest: &[u8]) -> Option<usize> {
        let starts_with = |mark: &str| rest.starts_with(mark.as_bytes());
        if self.lexicon.line_comments.iter().any(|it| starts_with(it)) {
            return Some(length_while(rest, |it| !ends_line(it)));
        }
        let (opening, closing) = self.lexicon.block_comment.filter(|it| starts_with(it.0))?;
        let inside = memchr::memmem::find(&rest[opening.len()..], closing.as_bytes());
        Some(inside.map_or(rest.len(), |it| opening.len() + it + closing.len()))
    }

    fn string(&self, rest: &[u8], previous: u8) -> Option<usize> {
        let mut long_quotes = self.lexicon.long_quotes.iter().map(|it| it.as_bytes());
        if let Some(quote) = long_quotes.find(|it| rest.starts_with(it)) {
            return Some(quoted(rest, quote, |_| false).unwrap_or(rest.len()));
        }
        let is_pattern = rest[0] == b'/'
            && self.lexicon.has_patterns_in_slashes
            && BEFORE_PATTERN.contains(&previous);
        if !is_pattern && !matches!(rest[0], b'"' | b'\'') {
            return None;
        }
        let near = &rest[..rest.len().min(LONGEST_SHORT_STRING)];
        quoted(near, &rest[..1], ends_line)
    }
}

/// The length with both quotes. `None` if the text ends or `breaks_off` before the second.
fn quoted(rest: &[u8], quote: &[u8], breaks_off: fn(u8) -> bool) -> Option<usize> {
    let mut offset = quote.len();
    while !rest.get(offset..)?.starts_with(quote) {
        match *rest.get(offset)? {
            b'\\' => offset += 2,
            byte if breaks_off(byte) => return None,
            _ => offset += 1,
        }
    }
    Some(offset + quote.len())
}

fn length_while(rest: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    let end = rest.iter().position(|&it| !belongs(it));
    end.unwrap_or(rest.len())
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

fn ends_line(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'t>(extension: &str, text: &'t str) -> Vec<(&'t str, Kind)> {
        let lexicon = Lexicon::of_file(extension, b"").unwrap();
        let all = highlights(lexicon, text).into_iter();
        all.map(|it| (&text[it.bytes], it.kind)).collect()
    }

    #[test]
    fn strings_and_comments_hide_each_other() {
        assert_eq!(
            found("py", "if f('#\\'é', 1): # it's\n  '''a\n\"b''' x.pass"),
            [
                ("if", Kind::Keyword),
                ("f", Kind::Callee),
                ("'#\\'é'", Kind::Text),
                ("1", Kind::Number),
                ("# it's", Kind::Comment),
                ("'''a\n\"b'''", Kind::Text),
            ]
        );
    }

    #[test]
    fn a_slash_starts_a_pattern_only_where_it_cannot_divide() {
        assert_eq!(
            found("ts", "a = /'/; b = c / d / e /* ' */"),
            [("/'/", Kind::Text), ("/* ' */", Kind::Comment)]
        );
    }

    #[test]
    fn a_lone_quote_colours_nothing() {
        assert_eq!(found("jsx", "<p>it's\nnull '\\"), [("null", Kind::Keyword)]);
    }
}
