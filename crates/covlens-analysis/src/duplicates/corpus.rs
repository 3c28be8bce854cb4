//! The phrases of all files in one row. A position is an index into that row.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

use covlens_model::{Phrase, Tokens};

use super::{Document, Place};

pub struct Corpus<'a> {
    documents: &'a [Document],
    /// The position of each file's first phrase. After its last comes one that holds nothing.
    file_starts: Vec<usize>,
}

impl<'a> Corpus<'a> {
    pub fn of(documents: &'a [Document]) -> Self {
        let mut file_starts = vec![0];
        for (file, document) in documents.iter().enumerate() {
            file_starts.push(file_starts[file] + document.tokens.phrases.len() + 1);
        }
        Self {
            documents,
            file_starts,
        }
    }

    /// A number for each position, which two share if they have the same language and the same
    /// `key`. Also gives the key of each number; the numbers beyond those stand between files.
    pub fn symbols<K: Copy + Eq + Hash>(
        &self,
        key: impl Fn(&'a Tokens, usize) -> K,
    ) -> (Vec<u32>, Vec<K>) {
        let mut numbers: HashMap<&str, HashMap<K, u32>> = HashMap::new();
        let mut keys = Vec::new();
        let mut symbols = Vec::new();
        for (file, document) in self.documents.iter().enumerate() {
            let numbers = numbers.entry(document.language).or_default();
            for phrase in 0..document.tokens.phrases.len() {
                let key = key(&document.tokens, phrase);
                symbols.push(*numbers.entry(key).or_insert_with(|| {
                    keys.push(key);
                    keys.len() as u32 - 1
                }));
            }
            symbols.push(u32::MAX - file as u32);
        }
        (symbols, keys)
    }

    /// `length` is at least 1, and the stretch lies within one file.
    pub fn stretch(&self, start: usize, length: usize) -> Stretch<'a> {
        let file = self.file_starts.partition_point(|&it| it <= start) - 1;
        let first = start - self.file_starts[file];
        Stretch {
            file,
            tokens: &self.documents[file].tokens,
            range: first..first + length,
        }
    }
}

/// Phrases that follow each other in a file.
pub struct Stretch<'a> {
    pub file: usize,
    tokens: &'a Tokens,
    range: Range<usize>,
}

impl Stretch<'_> {
    pub fn phrases(&self) -> &[Phrase] {
        &self.tokens.phrases[self.range.clone()]
    }

    /// The text of each token of the phrase at `offset`.
    pub fn words(&self, offset: usize) -> impl Iterator<Item = &[u8]> {
        let spelling = self.tokens.spelling(self.range.start + offset);
        spelling.split(|&byte| byte == 0)
    }

    pub fn is_whole_file(&self) -> bool {
        self.range.len() == self.tokens.phrases.len()
    }

    pub fn token_count(&self) -> usize {
        let tokens_before = |phrase| self.tokens.phrases[..phrase].last().map(|it| it.shapes_end);
        let count = |phrase| tokens_before(phrase).unwrap_or(0) as usize;
        count(self.range.end) - count(self.range.start)
    }

    /// How many definitions are open before the phrase at `offset`, which may be just past the end.
    pub fn depth(&self, offset: usize) -> u32 {
        let phrase = self.tokens.phrases.get(self.range.start + offset);
        phrase.map_or(0, |it| it.depth)
    }

    /// Whether the phrase at `offset` only closes brackets.
    pub fn is_punctuation(&self, offset: usize) -> bool {
        let spelling = self.tokens.spelling(self.range.start + offset);
        spelling.iter().all(|byte| b")]},\0".contains(byte))
    }

    pub fn place(&self) -> Place {
        Place {
            file: self.file,
            start: self.tokens.phrases[self.range.start].first_line,
            end: self.tokens.phrases[self.range.end - 1].last_line,
        }
    }

    /// Its lines, less the blank ones and the comments between phrases.
    pub fn code_lines(&self) -> u32 {
        let mut counted_until = 0;
        let new_lines = self.phrases().iter().map(|phrase| {
            let before = counted_until.max(phrase.first_line - 1);
            counted_until = phrase.last_line;
            phrase.last_line - before
        });
        new_lines.sum()
    }
}
