//! Cuts a language's tokens into phrases, and evens out what a formatter would change.

mod borders;
mod rows;

use std::ops::Range;

use covlens_model::{Phrase, Token, Tokens};

use crate::lines::LineIndex;
use borders::Borders;
use rows::RowCutter;

/// The number of a keyword or operator, for a language whose lexer gives those no kinds.
pub(crate) fn number_of(spelling: &[u8]) -> u16 {
    let digits = spelling.iter().map(|&it| u16::from(it));
    digits.fold(0, |sum, it| sum.wrapping_mul(251).wrapping_add(it))
}

enum Replacement {
    Nothing,
    /// It is in the rows, but in no phrase.
    Docstring,
    Token(Token),
}

/// What a language's syntax tree says about its tokens, as ranges of bytes in any order.
#[derive(Default)]
pub(crate) struct Structure {
    /// Where phrases part.
    cuts: Vec<u32>,
    /// Where definitions start (true) and end (false).
    edges: Vec<(u32, bool)>,
    /// Stretches that stand for one token, or for none.
    replacements: Vec<(Range<u32>, Replacement)>,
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
        self.replacements.push((bytes, Replacement::Nothing));
    }

    /// Nothing else may be said of what lies within `bytes`.
    pub fn docstring(&mut self, bytes: Range<u32>) {
        self.replacements.push((bytes, Replacement::Docstring));
    }

    /// Nothing else may be said of what lies within `bytes`.
    pub fn replace(&mut self, bytes: Range<u32>, token: Token) {
        self.replacements.push((bytes, Replacement::Token(token)));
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
        let borders = Borders::new(&self.cuts, &self.edges);
        let mut cutter = Cutter::new(text, lines, borders);
        let mut rows = RowCutter::new(text, lines, borders);
        let mut replaced_until = 0;
        for (bytes, token) in tokens {
            cutter.result.has_code = true;
            while let Some((bytes, with)) = replacements.next_if(|it| it.0.start <= bytes.start) {
                replaced_until = bytes.end;
                match with {
                    Replacement::Nothing => rows.pass_import(bytes),
                    Replacement::Docstring => rows.add(bytes),
                    Replacement::Token(token) => {
                        rows.add(bytes.clone());
                        cutter.add(bytes, token);
                    }
                }
            }
            if bytes.start >= replaced_until {
                rows.add(bytes.clone());
                cutter.add(bytes, token);
            }
        }
        Tokens {
            rows: rows.finish(),
            ..cutter.finish()
        }
    }
}

struct Cutter<'a> {
    text: &'a [u8],
    lines: &'a LineIndex,
    borders: Borders<'a>,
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
    fn new(text: &'a [u8], lines: &'a LineIndex, borders: Borders<'a>) -> Self {
        let last_byte = (text.len() as u32).checked_sub(1);
        Self {
            text,
            lines,
            borders,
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
        if self.borders.cross_cuts(bytes.start) {
            self.end_phrase();
        }
        let depth = self.borders.cross_edges(bytes.start);
        self.phrase.get_or_insert((bytes.clone(), depth)).0.end = bytes.end;

        let spelling = &self.text[bytes.start as usize..bytes.end as usize];
        self.even_out(spelling, token);
        self.follows_sign = spelling == b"-" && !self.follows_value();
        self.previous = Some((spelling, token));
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
