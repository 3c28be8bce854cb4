//! Cuts a language's tokens into phrases, and evens out what a formatter would change.

use std::iter::Peekable;
use std::ops::Range;
use std::vec;

use covlens_model::{Phrase, Token, Tokens};

use crate::lines::LineIndex;

/// What a language's syntax tree says about its tokens, as ranges of bytes in any order.
#[derive(Default)]
pub(crate) struct Structure {
    /// Where phrases part.
    cuts: Vec<u32>,
    /// Where definitions start (true) and end (false).
    edges: Vec<(u32, bool)>,
    /// Stretches that stand for one token, or for none.
    replacements: Vec<(Range<u32>, Option<Token>)>,
}

impl Structure {
    pub fn statement(&mut self, bytes: Range<u32>) {
        self.cuts.extend([bytes.start, bytes.end]);
    }

    /// A function, a class, or a statement of the top level.
    pub fn definition(&mut self, bytes: Range<u32>) {
        if !bytes.is_empty() {
            self.edges.extend([(bytes.start, true), (bytes.end, false)]);
        }
    }

    /// Nothing else may be said of what lies within `bytes`.
    pub fn omit(&mut self, bytes: Range<u32>) {
        self.replacements.push((bytes, None));
    }

    /// Nothing else may be said of what lies within `bytes`.
    pub fn replace(&mut self, bytes: Range<u32>, token: Token) {
        self.replacements.push((bytes, Some(token)));
    }

    /// `tokens` come in the order of the text, without comments and semicolons.
    pub fn cut(
        mut self,
        text: &[u8],
        lines: &LineIndex,
        tokens: impl IntoIterator<Item = (Range<u32>, Token)>,
    ) -> Tokens {
        self.cuts.sort_unstable();
        self.edges.sort_unstable();
        self.replacements.sort_by_key(|(bytes, _)| bytes.start);
        let mut replacements = self.replacements.into_iter().peekable();
        let mut cutter = Cutter::new(text, lines, self.cuts, self.edges);
        let mut replaced_until = 0;
        for (bytes, token) in tokens {
            cutter.result.has_code = true;
            while let Some((bytes, token)) = replacements.next_if(|it| it.0.start <= bytes.start) {
                replaced_until = bytes.end;
                if let Some(token) = token {
                    cutter.add(bytes, token);
                }
            }
            if bytes.start >= replaced_until {
                cutter.add(bytes, token);
            }
        }
        cutter.finish()
    }
}

struct Cutter<'a> {
    text: &'a [u8],
    lines: &'a LineIndex,
    cuts: Peekable<vec::IntoIter<u32>>,
    edges: Peekable<vec::IntoIter<(u32, bool)>>,
    depth: u32,
    /// The bytes of the phrase being read, and its depth.
    phrase: Option<(Range<u32>, u32)>,
    /// The text and the shape of that phrase's latest token, kept or not.
    previous: Option<(&'a [u8], Token)>,
    /// For each open parenthesis, whether it is kept.
    parentheses: Vec<bool>,
    /// Whether `previous` is a minus with nothing to subtract from.
    follows_sign: bool,
    result: Tokens,
}

impl<'a> Cutter<'a> {
    fn new(text: &'a [u8], lines: &'a LineIndex, cuts: Vec<u32>, edges: Vec<(u32, bool)>) -> Self {
        let last_byte = (text.len() as u32).checked_sub(1);
        Self {
            text,
            lines,
            cuts: cuts.into_iter().peekable(),
            edges: edges.into_iter().peekable(),
            depth: 0,
            phrase: None,
            previous: None,
            parentheses: Vec::new(),
            follows_sign: false,
            result: Tokens {
                line_count: last_byte.map_or(0, |it| lines.line(it)),
                ..Tokens::default()
            },
        }
    }

    fn add(&mut self, bytes: Range<u32>, token: Token) {
        while self.cuts.next_if(|&cut| cut <= bytes.start).is_some() {
            self.end_phrase();
        }
        let depth = self.cross_edges(bytes.start);
        self.phrase.get_or_insert((bytes.clone(), depth)).0.end = bytes.end;

        let spelling = &self.text[bytes.start as usize..bytes.end as usize];
        self.even_out(spelling, token);
        self.follows_sign = spelling == b"-" && !self.follows_value();
        self.previous = Some((spelling, token));
    }

    /// The fewest definitions that are open on the way to `offset`.
    fn cross_edges(&mut self, offset: u32) -> u32 {
        let mut least = self.depth;
        while let Some((_, is_start)) = self.edges.next_if(|it| it.0 <= offset) {
            match is_start {
                true => self.depth += 1,
                false => self.depth -= 1,
            }
            least = least.min(self.depth);
        }
        least
    }

    fn follows_value(&self) -> bool {
        matches!(
            self.previous,
            Some((b")" | b"]", _) | (_, Token::Name | Token::Literal))
        )
    }

    fn even_out(&mut self, spelling: &[u8], token: Token) {
        match (spelling, token) {
            (b"(", Token::Mark(_)) => {
                // The others only group, and come and go as lines are wrapped.
                self.parentheses.push(self.follows_value());
                if self.follows_value() {
                    self.push(spelling, Token::Call);
                }
            }
            (b")" | b"]" | b"}", Token::Mark(_)) => {
                if matches!(self.previous, Some((b",", Token::Mark(_)))) {
                    self.drop_comma();
                }
                if spelling != b")" || self.parentheses.pop() == Some(true) {
                    self.push(spelling, token);
                }
            }
            // A signed number is one literal, and so is a string in several parts.
            (_, Token::Literal)
                if self.follows_sign || matches!(self.previous, Some((_, Token::Literal))) =>
            {
                self.result.shapes.pop();
                self.push(spelling, token);
            }
            _ => self.push(spelling, token),
        }
    }

    fn push(&mut self, spelling: &[u8], token: Token) {
        self.result.shapes.push(token);
        let without_returns = spelling.iter().filter(|&&byte| byte != b'\r');
        self.result.spellings.extend(without_returns);
        self.result.spellings.push(0);
    }

    fn drop_comma(&mut self) {
        self.result.shapes.pop();
        let length = self.result.spellings.len() - b",\0".len();
        self.result.spellings.truncate(length);
    }

    fn end_phrase(&mut self) {
        self.previous = None;
        self.follows_sign = false;
        let Some((bytes, depth)) = self.phrase.take() else {
            return;
        };
        let last_line = self.lines.line(bytes.end - 1);
        let shapes_end = self.result.shapes.len() as u32;
        match self.result.phrases.last_mut() {
            // It has only parentheses that were dropped.
            Some(before) if before.shapes_end == shapes_end => before.last_line = last_line,
            _ => self.result.phrases.push(Phrase {
                first_line: self.lines.line(bytes.start),
                last_line,
                depth,
                shapes_end,
                spellings_end: self.result.spellings.len() as u32,
            }),
        }
    }

    fn finish(mut self) -> Tokens {
        self.end_phrase();
        // Those of all files are held at once.
        self.result.phrases.shrink_to_fit();
        self.result.shapes.shrink_to_fit();
        self.result.spellings.shrink_to_fit();
        self.result
    }
}
