//! What people call projects, branches, requirements, tokens and themselves.

use anyhow::Result;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::refusal::invalid;

const LONGEST: usize = 200;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// Without the space around it. `what` is such as "a project".
pub fn checked<'a>(what: &str, name: &'a str) -> Result<&'a str> {
    let name = name.trim();
    // No address can hold a segment of dots.
    let is_usable = !matches!(name, "" | "." | "..") && !name.contains(char::is_control);
    match is_usable && name.chars().count() <= LONGEST {
        true => Ok(name),
        false => Err(invalid(format!(
            "the name of {what} needs 1 to {LONGEST} characters on one line, and cannot be . or .."
        ))),
    }
}

/// Names that differ only in case are the same. The databases would each fold them their own way.
pub fn key(name: &str) -> String {
    name.trim().to_lowercase()
}

/// As a segment of a path, or a value in a query.
pub fn in_address(name: &str) -> String {
    utf8_percent_encode(name, ESCAPED).to_string()
}
