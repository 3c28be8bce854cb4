//! Durations as runners write them. One that makes no sense is zero, and never an error.

/// In seconds, unless it ends in `ms`.
pub fn micros(text: &str) -> u64 {
    let text = text.trim();
    match text.strip_suffix("ms") {
        Some(milliseconds) => micros_of_milliseconds(milliseconds),
        None => scaled(text.trim_end_matches('s'), 1e6),
    }
}

pub fn micros_of_milliseconds(text: &str) -> u64 {
    scaled(text, 1e3)
}

fn scaled(text: &str, factor: f64) -> u64 {
    let number = without_locale(text).parse().ok();
    let number = number.filter(|it: &f64| it.is_finite());
    // The cast turns a negative number into zero.
    (number.unwrap_or(0.0) * factor).round() as u64
}

/// The last comma or point is the decimal mark, unless it occurs twice and so groups digits.
fn without_locale(text: &str) -> String {
    let last_mark = text.matches([',', '.']).next_back();
    let decimal_mark = last_mark.filter(|&it| text.matches(it).count() == 1);
    let plain = |character: char| match character {
        _ if decimal_mark.is_some_and(|it| it.starts_with(character)) => Some('.'),
        ',' | '.' => None,
        _ if character.is_whitespace() => None,
        _ => Some(character),
    };
    text.chars().filter_map(plain).collect()
}
