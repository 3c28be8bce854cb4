//! A file's tokens, in no language's terms, for finding copies. They are made on request and never
//! stored.

use std::ops::Range;

/// What is left of a token once its name or value is taken away. The numbers are the language's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Token {
    Name,
    Literal,
    /// The parenthesis that opens arguments or parameters.
    Call,
    /// An operator, or a keyword that does something.
    Action(u16),
    /// Punctuation, `=` and the keywords that only declare: all that data is written with.
    Mark(u16),
}

/// The tokens from one place where a statement starts or ends to the next: a simple statement, the
/// head of a compound one, an `else`, a closing brace. Layout does not change where phrases part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phrase {
    pub first_line: u32,
    pub last_line: u32,
    /// How many functions, classes and statements of the top level are open just before it.
    pub depth: u32,
    /// Where its part of `Tokens::shapes` ends.
    pub shapes_end: u32,
    /// Where its part of `Tokens::spellings` ends.
    pub spellings_end: u32,
}

/// What stands on one line, without white space, comments and imports. Each line of a string or a
/// docstring is a row too.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    pub line: u32,
    /// Of its text.
    pub hash: u64,
    /// The length of its text and that of all rows before it.
    pub bytes_end: u32,
    /// How many lines of imports come before it.
    pub import_lines: u32,
    /// Equal for the rows that start in the same phrase or docstring.
    pub phrase: u32,
    /// As for a phrase.
    pub depth: u32,
    /// Whether it only closes brackets or strings.
    pub is_punctuation: bool,
}

/// Phrases leave out comments, docstrings, imports, and the punctuation that formatters add and remove.
#[derive(Clone, Debug, Default)]
pub struct Tokens {
    pub line_count: u32,
    /// Imports are code too, although they are in no phrase.
    pub has_code: bool,
    pub phrases: Vec<Phrase>,
    pub shapes: Vec<Token>,
    /// The text of the tokens, each followed by a NUL.
    pub spellings: Vec<u8>,
    pub rows: Vec<Row>,
}

impl Tokens {
    pub fn shape(&self, phrase: usize) -> &[Token] {
        &self.shapes[self.part(phrase, |it| it.shapes_end)]
    }

    pub fn spelling(&self, phrase: usize) -> &[u8] {
        &self.spellings[self.part(phrase, |it| it.spellings_end)]
    }

    fn part(&self, phrase: usize, end_of: impl Fn(&Phrase) -> u32) -> Range<usize> {
        let start = self.phrases[..phrase].last().map_or(0, &end_of);
        start as usize..end_of(&self.phrases[phrase]) as usize
    }
}
