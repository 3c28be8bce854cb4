//! Finds the lines that share rare words with a failure.

use std::collections::{BTreeSet, HashMap};

use covlens_model::Test;

const SHORTEST_WORD: usize = 3;
/// Of a line of minified code, or of a long table.
const MAX_BYTES: usize = 2000;

pub type Words = BTreeSet<String>;

/// Names, keywords and numbers as they are written.
pub fn tokens(text: &[u8]) -> impl Iterator<Item = &str> {
    let text = &text[..text.len().min(MAX_BYTES)];
    let pieces = text.split(|&byte| !(byte.is_ascii_alphanumeric() || b"_$".contains(&byte)));
    let tokens = pieces.filter_map(|it| str::from_utf8(it).ok());
    tokens.filter(|it| !it.is_empty())
}

/// In lower case. `allowDots` and `allow_dots` both give `allowdots`, `allow` and `dots`.
pub fn words<'t>(texts: impl IntoIterator<Item = &'t [u8]>) -> Words {
    let mut words = Words::new();
    for token in texts.into_iter().flat_map(tokens) {
        let humps =
            (token.as_bytes()).chunk_by(|a, b| a.is_ascii_uppercase() || !b.is_ascii_uppercase());
        let parts = humps.flat_map(|hump| hump.split(|&byte| byte == b'_'));
        let parts = parts.map(|part| String::from_utf8_lossy(part).to_lowercase());
        let parts: Vec<String> = parts.collect();
        words.insert(parts.concat());
        words.extend(parts);
    }
    words.retain(|it| it.len() >= SHORTEST_WORD);
    words
}

/// For each word, the share of some texts that have it.
pub struct Shares(HashMap<String, f64>);

impl Shares {
    pub fn among<'w>(texts: impl ExactSizeIterator<Item = &'w Words>) -> Self {
        let share = 1.0 / texts.len() as f64;
        let mut shares = HashMap::new();
        for word in texts.flatten() {
            *shares.entry(word.clone()).or_default() += share;
        }
        Self(shares)
    }

    fn of(&self, word: &str) -> f64 {
        self.0.get(word).copied().unwrap_or_default()
    }

    /// Grows with the words that these texts have too, and that are rare in `code`.
    pub fn echo(&self, words: &Words, code: &Self) -> f64 {
        let shared = words.iter().filter(|it| self.of(it) > 0.0);
        let weights = shared.map(|it| self.of(it) * -code.of(it).clamp(1e-3, 1.0).ln());
        weights.sum::<f64>().ln_1p()
    }
}

/// The name before the first `=`, as in `LIMIT: int = 3` or `export const limit = 3`.
pub fn assigned_name(line: &[u8]) -> Option<&str> {
    let target = &line[..memchr::memchr(b'=', line)?];
    let target = target.split(|byte| b":[".contains(byte)).next()?;
    tokens(target).last().filter(|_| !target.contains(&b'('))
}

/// The last part of a function's name, such as `add` of `Cart.add`.
pub fn short_name(function: &str) -> Option<&str> {
    tokens(function.as_bytes()).last()
}

pub fn class_name(line: &[u8]) -> Option<&str> {
    let mut rest = tokens(line).skip_while(|it| ["export", "default"].contains(it));
    rest.next().filter(|&it| it == "class").and(rest.next())
}

/// The tokens of an error's message. A failed assertion names whatever the test has called.
pub fn names_in(test: &Test) -> BTreeSet<&str> {
    let message = test.message.as_deref().unwrap_or_default().as_bytes();
    let first = tokens(message).next().unwrap_or_default();
    if !first.ends_with("Error") || first == "AssertionError" {
        return BTreeSet::new();
    }
    let names = tokens(message).filter(|it| it.len() >= SHORTEST_WORD);
    names.collect()
}

pub fn has_defaults(signature: &[&[u8]]) -> bool {
    let bytes = signature.iter().copied().flatten();
    let parameters = bytes.skip_while(|&&it| it != b'(');
    parameters
        .take_while(|&&it| it != b')')
        .any(|&it| it == b'=')
}
