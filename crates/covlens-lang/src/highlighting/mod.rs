//! Finds the keywords, strings, numbers and comments of a text, for colouring it.
//!
//! It takes no parser, so it also serves files that do not parse, and the languages of imported
//! reports. Where it errs, only a colour is wrong.

mod foreign;
mod scanner;

use std::ops::Range;

pub use scanner::highlights;

use crate::{by_extension, by_shebang};

pub struct Lexicon {
    /// With spaces between them.
    pub keywords: &'static str,
    pub line_comments: &'static [&'static str],
    pub block_comment: Option<(&'static str, &'static str)>,
    /// Those of strings that may run over several lines.
    pub long_quotes: &'static [&'static str],
    pub has_patterns_in_slashes: bool,
}

impl Lexicon {
    pub const C_LIKE: Self = Self {
        keywords: "",
        line_comments: &["//"],
        block_comment: Some(("/*", "*/")),
        long_quotes: &[],
        has_patterns_in_slashes: false,
    };

    pub const SHELL_LIKE: Self = Self {
        line_comments: &["#"],
        block_comment: None,
        ..Self::C_LIKE
    };

    pub fn of_file(extension: &str, source: &[u8]) -> Option<&'static Self> {
        let own = by_extension(extension).or_else(|| by_shebang(source));
        own.map(|it| it.lexicon())
            .or_else(|| foreign::by_extension(&extension.to_ascii_lowercase()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Keyword,
    Text,
    Number,
    Comment,
    /// A name before a parenthesis.
    Callee,
}

pub struct Highlight {
    pub bytes: Range<usize>,
    pub kind: Kind,
}
