//! Versions in Perl's order, in which 1.10 comes before 1.9, and v1.10 after v1.9.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

const LONGEST_VERSION: usize = 60;
/// So many digits of a decimal version's fraction make one number of a dotted one.
const DIGITS_PER_NUMBER: usize = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Version {
    text: String,
    /// Without the zeros at the end.
    numbers: Vec<u64>,
    /// Where the likes of `-TRIAL` or `b` start, which a release may have after its numbers.
    suffix_start: usize,
}

impl Version {
    pub fn parse(text: &str) -> Option<Self> {
        let is_allowed = |it: char| it.is_ascii_alphanumeric() || "._+-".contains(it);
        if text.len() > LONGEST_VERSION || !text.chars().all(is_allowed) {
            return None;
        }
        let bare = text.strip_prefix('v').unwrap_or(text);
        if !bare.starts_with(|it: char| it.is_ascii_digit()) {
            return None;
        }
        let suffix = bare.trim_start_matches(|it: char| it.is_ascii_digit() || "._".contains(it));
        let digits = bare.strip_suffix(suffix)?.replace('_', "");
        let digits = digits.trim_end_matches('.');
        let mut numbers = match text.starts_with('v') || digits.matches('.').count() > 1 {
            true => dotted_numbers(digits)?,
            false => decimal_numbers(digits)?,
        };
        while numbers.last() == Some(&0) {
            numbers.pop();
        }
        Some(Self {
            text: text.to_owned(),
            numbers,
            suffix_start: text.len() - suffix.len(),
        })
    }

    /// Perl's own version as `5.10.0`, from that or from `v5.10.0`, `5.10`, `5.010` or `5.10.0 RC1`.
    pub fn of_interpreter(text: &str) -> Option<Self> {
        let word = text.split_whitespace().next()?;
        let is_series = word.strip_prefix("5.").is_some_and(|it| it.len() <= 2);
        let version = match is_series {
            true => Self::parse(&format!("v{word}"))?,
            false => Self::parse(word)?,
        };
        let [major, minor, patch] = [0, 1, 2].map(|index| version.number(index));
        Self::parse(&format!("{major}.{minor}.{patch}")).filter(|_| major == 5)
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// As the dotted form has it, counted from 0.
    pub fn number(&self, index: usize) -> u64 {
        self.numbers.get(index).copied().unwrap_or(0)
    }

    pub fn has_numbers_of(&self, other: &Self) -> bool {
        self.numbers == other.numbers
    }

    pub fn is_zero(&self) -> bool {
        self.numbers.is_empty()
    }

    pub fn is_trial(&self) -> bool {
        self.text.contains('_') || self.has_trial_suffix()
    }

    pub fn suffix(&self) -> &str {
        &self.text[self.suffix_start..]
    }

    pub fn without_suffix(&self) -> &str {
        &self.text[..self.suffix_start]
    }

    fn has_trial_suffix(&self) -> bool {
        self.suffix().starts_with("-TRIAL") || self.suffix().starts_with("-RC")
    }

    fn rank(&self) -> (&[u64], bool, &str) {
        (&self.numbers, !self.has_trial_suffix(), self.suffix())
    }
}

fn dotted_numbers(digits: &str) -> Option<Vec<u64>> {
    digits.split('.').map(|it| it.parse().ok()).collect()
}

fn decimal_numbers(digits: &str) -> Option<Vec<u64>> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut numbers = vec![whole.parse().ok()?];
    for group in fraction.as_bytes().chunks(DIGITS_PER_NUMBER) {
        let group = str::from_utf8(group).ok()?;
        numbers.push(format!("{group:0<DIGITS_PER_NUMBER$}").parse().ok()?);
    }
    Some(numbers)
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.rank() == other.rank()
    }
}

impl Eq for Version {}

impl TryFrom<String> for Version {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text).ok_or("a version is not valid")
    }
}

impl From<Version> for String {
    fn from(version: Version) -> Self {
        version.text
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn version(text: &str) -> Version {
        Version::parse(text).expect(text)
    }

    #[test]
    fn versions_rise_as_in_perl() {
        let rising = "0.001 0.01 v1.9 1.10.0 1.10 1.1001 1.10_02 1.9-TRIAL 1.9 1.9a 2 20240101";
        let versions = Vec::from_iter(rising.split(' ').map(version));
        assert!(versions.is_sorted_by(|a, b| a < b));
        for (a, b) in [("1.002003", "v1.2.3"), ("1.1", "1.100"), ("1.", "1.0.0")] {
            assert_eq!(version(a), version(b));
        }
    }

    #[test]
    fn other_text_is_no_version() {
        let texts = [
            "", "v", "undef", "-1", "1..2", "1/..", "1 2", "1$(id)", "1\n",
        ];
        for text in texts.into_iter().chain(["99999999999999999999999"]) {
            assert_eq!(Version::parse(text), None, "{text}");
        }
    }

    #[test]
    fn an_interpreter_has_one_spelling() {
        for text in ["5.10.0", "v5.10.0", "5.10", "5.010", "5.10.0 patch 34437"] {
            assert_eq!(Version::of_interpreter(text).unwrap().as_str(), "5.10.0");
        }
        assert_eq!(Version::of_interpreter("0"), None);
    }
}
