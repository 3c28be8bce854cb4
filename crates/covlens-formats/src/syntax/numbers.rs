use anyhow::{Result, anyhow};

/// A line, a column or a number of elements.
#[inline]
pub fn whole(text: &str) -> Result<u32> {
    (text.trim_ascii().parse()).map_err(|_| not_a_number(text))
}

/// How often something ran. Tools write large counts as floats, and gcov's may go below zero when
/// threads race, which lcov takes for zero.
#[inline]
pub fn count(text: &str) -> Result<u64> {
    let digits = text.trim_ascii();
    digits.parse().or_else(|_| {
        let number = digits.parse().ok().filter(|it: &f64| it.is_finite());
        Ok(number.ok_or_else(|| not_a_number(text))?.ceil() as u64)
    })
}

#[cold]
fn not_a_number(text: &str) -> anyhow::Error {
    anyhow!("{} is not a fitting number", quoted(text))
}

/// A piece of a report, fit for a message.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(60).collect();
    let rest = if start.len() < text.len() { "…" } else { "" };
    format!("{start:?}{rest}")
}
