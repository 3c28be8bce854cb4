//! Cuts code into tokens. Only the parser knows where `/` starts a pattern and `<` a literal of XML.

use std::borrow::Cow;
use std::ops::Range;

use super::syntax::{Bytes, TokenKind};

/// Of two that start alike, the longer comes first.
const MARKS: [&str; 33] = [
    ">>>=", "===", "!==", ">>>", "<<=", ">>=", "&&=", "||=", "...", "==", "!=", "<=", ">=", "&&",
    "||", "??", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<", ">>", "::", "..",
    ".<", "?.", "<>",
];
/// A byte order mark, and a space that does not break.
const WIDE_SPACES: [&str; 2] = ["\u{feff}", "\u{a0}"];

/// Code, and where it stands in its file.
pub struct Snippet<'t> {
    pub text: Cow<'t, [u8]>,
    /// For each byte, those of the file that it was decoded from. Empty if it is the file itself.
    pub origins: Vec<Bytes>,
}

#[derive(Clone)]
pub struct Lexeme {
    pub kind: TokenKind,
    /// Of the snippet.
    pub place: Range<usize>,
    pub starts_line: bool,
}

/// An offset of the snippet, and what is wrong there.
pub type Unclosed = (usize, &'static str);

impl<'t> Snippet<'t> {
    pub fn whole(text: &'t [u8]) -> Self {
        Self {
            text: text.into(),
            origins: Vec::new(),
        }
    }

    pub fn start_in_file(&self, offset: usize) -> u32 {
        match self.origins.get(offset) {
            Some(origin) => origin.start,
            None => self.end_in_file(offset),
        }
    }

    pub fn end_in_file(&self, offset: usize) -> u32 {
        match offset.checked_sub(1) {
            Some(last) => self.origins.get(last).map_or(offset as u32, |it| it.end),
            None => self.origins.first().map_or(0, |it| it.start),
        }
    }

    pub fn in_file(&self, place: &Range<usize>) -> Bytes {
        let start = self.start_in_file(place.start);
        start..self.end_in_file(place.end).max(start)
    }
}

pub fn find(text: &[u8], from: usize, wanted: &str) -> Option<usize> {
    Some(from + memchr::memmem::find(text.get(from..)?, wanted.as_bytes())?)
}

fn is_in_word(text: &[u8], offset: usize) -> bool {
    let is_letter = |it: &u8| it.is_ascii_alphanumeric() || matches!(it, b'_' | b'$' | 0x80..);
    text.get(offset).is_some_and(is_letter) && wide_space_at(text, offset).is_none()
}

fn wide_space_at(text: &[u8], offset: usize) -> Option<usize> {
    let mut spaces = WIDE_SPACES.iter();
    Some(
        spaces
            .find(|it| text[offset..].starts_with(it.as_bytes()))?
            .len(),
    )
}

fn word_end(text: &[u8], mut offset: usize) -> usize {
    while is_in_word(text, offset) {
        offset += 1;
    }
    offset
}

/// The token at `from` or after it, as if an operator were due.
pub fn next(
    text: &[u8],
    from: usize,
    mut on_comment: impl FnMut(Range<usize>),
) -> Result<Lexeme, Unclosed> {
    let mut start = from;
    let (kind, end) = loop {
        let rest = &text[start..];
        let comment_end = match rest {
            [] => break (TokenKind::End, start),
            [b'/', b'/', ..] => start + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
            [b'/', b'*', ..] => find(text, start + 2, "*/").ok_or((start, "a comment"))? + 2,
            [b'\t'..=b'\r' | b' ', ..] => {
                start += 1;
                continue;
            }
            _ => match wide_space_at(text, start) {
                Some(length) => {
                    start += length;
                    continue;
                }
                None => break token_at(text, start)?,
            },
        };
        on_comment(start..comment_end);
        start = comment_end;
    };
    Ok(Lexeme {
        kind,
        place: start..end,
        starts_line: memchr::memchr2(b'\n', b'\r', &text[from..start]).is_some(),
    })
}

fn token_at(text: &[u8], start: usize) -> Result<(TokenKind, usize), Unclosed> {
    let rest = &text[start..];
    Ok(match rest {
        [b'"' | b'\'', ..] => (TokenKind::Literal, string_end(text, start)?),
        // Royale's strings without escapes.
        [b'@', quote @ (b'"' | b'\''), body @ ..] => {
            let length = memchr::memchr(*quote, body).ok_or((start, "a string"))?;
            (TokenKind::Literal, start + length + 3)
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            (TokenKind::Literal, number_end(text, start))
        }
        [b'?', b'.', b'0'..=b'9', ..] => (TokenKind::Mark, start + 1),
        _ if is_in_word(text, start) => (TokenKind::Word, word_end(text, start)),
        _ => {
            let mark = MARKS.iter().find(|it| rest.starts_with(it.as_bytes()));
            (TokenKind::Mark, start + mark.map_or(1, |it| it.len()))
        }
    })
}

fn string_end(text: &[u8], start: usize) -> Result<usize, Unclosed> {
    let mut offset = start + 1;
    loop {
        offset += match text.get(offset..).unwrap_or_default() {
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', ..] => 2,
            [] | [b'\n' | b'\r', ..] => return Err((start, "a string")),
            [byte, ..] if *byte == text[start] => return Ok(offset + 1),
            _ => 1,
        };
    }
}

fn number_end(text: &[u8], start: usize) -> usize {
    let mut end = word_end(text, start);
    let is_hexadecimal = matches!(text[start..], [b'0', b'x' | b'X', ..]);
    if text.get(end) == Some(&b'.') && !is_hexadecimal {
        end = word_end(text, end + 1);
    }
    match text[end - 1..] {
        [b'e' | b'E', b'+' | b'-', ..] if !is_hexadecimal => word_end(text, end + 1),
        _ => end,
    }
}

pub fn pattern_end(text: &[u8], start: usize) -> Result<usize, Unclosed> {
    let (mut offset, mut is_in_set) = (start + 1, false);
    loop {
        match text.get(offset).ok_or((start, "a pattern"))? {
            b'\\' => offset += 1,
            b'[' => is_in_set = true,
            b']' => is_in_set = false,
            b'/' if !is_in_set => return Ok(word_end(text, offset + 1)),
            _ => {}
        }
        offset += 1;
    }
}

pub fn xml_end(text: &[u8], start: usize) -> Result<usize, Unclosed> {
    let (mut offset, mut depth) = (start, 0);
    loop {
        let after = |closing: &str| Some(find(text, offset, closing)? + closing.len());
        let end = match &text[offset..] {
            [] => None,
            [b'<', b'!', b'-', b'-', ..] => after("-->"),
            [b'<', b'!', b'[', ..] => after("]]>"),
            [b'<', b'?', ..] => after("?>"),
            [b'<', b'/', ..] => {
                depth -= 1;
                tag_end(text, offset)
            }
            [b'<', ..] => {
                tag_end(text, offset).inspect(|&end| depth += i32::from(text[end - 2] != b'/'))
            }
            [b'{', ..] => braces_end(text, offset),
            _ => Some(offset + 1),
        };
        offset = end.ok_or((start, "a literal of XML"))?;
        if depth <= 0 {
            return Ok(offset);
        }
    }
}

fn tag_end(text: &[u8], mut offset: usize) -> Option<usize> {
    loop {
        offset = match text.get(offset)? {
            b'>' => return Some(offset + 1),
            &quote @ (b'"' | b'\'') => offset + memchr::memchr(quote, &text[offset + 1..])? + 2,
            b'{' => braces_end(text, offset)?,
            _ => offset + 1,
        };
    }
}

/// Of an expression in braces.
pub fn braces_end(text: &[u8], mut offset: usize) -> Option<usize> {
    let mut depth = 0;
    loop {
        match text.get(offset)? {
            b'{' => depth += 1,
            b'}' if depth == 1 => return Some(offset + 1),
            b'}' => depth -= 1,
            b'"' | b'\'' => offset = string_end(text, offset).ok()? - 1,
            _ => {}
        }
        offset += 1;
    }
}
