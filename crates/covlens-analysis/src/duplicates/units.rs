//! The two ways in which a file is cut for comparing: into phrases, and into rows.

use covlens_model::{Phrase, Row, Tokens};

pub trait Unit: Sized {
    fn all_of(tokens: &Tokens) -> &[Self];

    fn first_line(&self) -> u32;

    fn last_line(&self) -> u32;

    /// How many definitions are open just before it.
    fn depth(&self) -> u32;

    /// Whether the one at `index` only closes brackets or strings.
    fn is_punctuation(tokens: &Tokens, index: usize) -> bool;

    fn shares_phrase_with(&self, other: &Self) -> bool;
}

impl Unit for Phrase {
    fn all_of(tokens: &Tokens) -> &[Self] {
        &tokens.phrases
    }

    fn first_line(&self) -> u32 {
        self.first_line
    }

    fn last_line(&self) -> u32 {
        self.last_line
    }

    fn depth(&self) -> u32 {
        self.depth
    }

    fn is_punctuation(tokens: &Tokens, index: usize) -> bool {
        (tokens.spelling(index).iter()).all(|byte| b")]},\0".contains(byte))
    }

    fn shares_phrase_with(&self, other: &Self) -> bool {
        self == other
    }
}

impl Unit for Row {
    fn all_of(tokens: &Tokens) -> &[Self] {
        &tokens.rows
    }

    fn first_line(&self) -> u32 {
        self.line
    }

    fn last_line(&self) -> u32 {
        self.line
    }

    fn depth(&self) -> u32 {
        self.depth
    }

    fn is_punctuation(tokens: &Tokens, index: usize) -> bool {
        tokens.rows[index].is_punctuation
    }

    fn shares_phrase_with(&self, other: &Self) -> bool {
        self.phrase == other.phrase
    }
}
