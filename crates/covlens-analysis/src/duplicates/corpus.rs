//! The phrases or the rows of all files, end to end. A position is an index into them.

use std::collections::HashMap;
use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::Range;

use covlens_model::{Phrase, Row, Tokens};

use super::units::Unit;
use super::{Document, Place};

pub struct Corpus<'a, U = Phrase> {
    documents: &'a [Document],
    /// The position of each file's first unit. After its last comes one that holds nothing.
    file_starts: Vec<usize>,
    unit: PhantomData<U>,
}

impl<'a, U: Unit> Corpus<'a, U> {
    pub fn of(documents: &'a [Document]) -> Self {
        let mut file_starts = vec![0];
        for (file, document) in documents.iter().enumerate() {
            file_starts.push(file_starts[file] + U::all_of(&document.tokens).len() + 1);
        }
        Self {
            documents,
            file_starts,
            unit: PhantomData,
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
            for unit in 0..U::all_of(&document.tokens).len() {
                let key = key(&document.tokens, unit);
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
    pub fn stretch(&self, start: usize, length: usize) -> Stretch<'a, U> {
        let file = self.file_starts.partition_point(|&it| it <= start) - 1;
        let first = start - self.file_starts[file];
        Stretch {
            file,
            tokens: &self.documents[file].tokens,
            range: first..first + length,
            unit: PhantomData,
        }
    }
}

/// Units that follow each other in a file.
pub struct Stretch<'a, U = Phrase> {
    pub file: usize,
    tokens: &'a Tokens,
    range: Range<usize>,
    unit: PhantomData<U>,
}

impl<U: Unit> Stretch<'_, U> {
    pub fn units(&self) -> &[U] {
        &U::all_of(self.tokens)[self.range.clone()]
    }

    /// How many definitions are open before the unit at `offset`, which may be just past the end.
    pub fn depth(&self, offset: usize) -> u32 {
        let unit = U::all_of(self.tokens).get(self.range.start + offset);
        unit.map_or(0, U::depth)
    }

    pub fn is_punctuation(&self, offset: usize) -> bool {
        U::is_punctuation(self.tokens, self.range.start + offset)
    }

    pub fn place(&self) -> Place {
        let units = self.units();
        Place {
            file: self.file,
            start: units[0].first_line(),
            end: units[units.len() - 1].last_line(),
        }
    }
}

impl Stretch<'_, Row> {
    pub fn byte_count(&self) -> u32 {
        let bytes_before = |row| self.tokens.rows[..row].last().map_or(0, |it| it.bytes_end);
        bytes_before(self.range.end) - bytes_before(self.range.start)
    }
}

impl Stretch<'_, Phrase> {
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

    /// Its lines, less the blank ones and the comments between phrases.
    pub fn code_lines(&self) -> u32 {
        let mut counted_until = 0;
        let new_lines = self.units().iter().map(|phrase| {
            let before = counted_until.max(phrase.first_line - 1);
            counted_until = phrase.last_line;
            phrase.last_line - before
        });
        new_lines.sum()
    }
}
