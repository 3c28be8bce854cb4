//! The reasons to leave a file as it is that several languages share.

use crate::MAX_NESTING;
use crate::lines::LineIndex;

/// For a parser that may know less than the language's own.
pub(crate) const UNPARSED: &str = "syntax error, or syntax that covlens does not know";

/// Why a whole file must run as it is.
#[derive(Debug)]
pub struct Unreadable {
    pub line: u32,
    pub reason: String,
}

impl Unreadable {
    pub(crate) fn at(line: u32, reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self { line, reason }
    }

    pub(crate) fn too_deep(line: u32) -> Self {
        Self::at(line, too_deep_reason())
    }
}

pub(crate) fn too_deep_reason() -> String {
    format!("nested more than {MAX_NESTING} levels deep")
}

pub(crate) fn utf8<'s>(source: &'s [u8], lines: &LineIndex) -> Result<&'s str, Unreadable> {
    str::from_utf8(source)
        .map_err(|error| Unreadable::at(lines.line(error.valid_up_to() as u32), "not UTF-8"))
}
