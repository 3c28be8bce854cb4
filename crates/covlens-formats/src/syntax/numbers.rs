//! Numbers in text and XML, as tools really write them.

use anyhow::{Result, anyhow, ensure};

use super::quoted;
use crate::limits;

/// A column, an index or a number of elements.
#[inline]
pub fn whole(text: &str) -> Result<u32> {
    (text.trim_ascii().parse()).map_err(|_| not_a_number(text))
}

/// Zero for code that has no place in the source, which tools also give as -1 or `undefined`.
#[inline]
pub fn line(text: &str) -> Result<u32> {
    match text.trim_ascii().parse() {
        Ok(number @ ..=limits::LINE_NUMBER) => Ok(number),
        _ => unusual_line(text),
    }
}

#[cold]
fn unusual_line(text: &str) -> Result<u32> {
    match text.trim_ascii() {
        "-1" | "undefined" => Ok(0),
        digits => within_line_limit(digits.parse().map_err(|_| not_a_number(text))?),
    }
}

pub fn within_line_limit(line: u64) -> Result<u32> {
    ensure!(
        line <= limits::LINE_NUMBER.into(),
        "a line's number is above {}",
        limits::LINE_NUMBER
    );
    Ok(line as u32)
}

/// How often something ran. Tools write large counts as floats, and gcov's may go below zero when
/// threads race, which lcov takes for zero. Istanbul's merging leaves `NaN`, and takes it for zero.
#[inline]
pub fn count(text: &str) -> Result<u64> {
    let digits = text.trim_ascii();
    digits.parse().or_else(|_| {
        let number = digits.parse().ok().filter(|it: &f64| !it.is_infinite());
        Ok(number.ok_or_else(|| not_a_number(text))?.ceil() as u64)
    })
}

#[cold]
fn not_a_number(text: &str) -> anyhow::Error {
    anyhow!("{} is not a fitting number", quoted(text))
}
