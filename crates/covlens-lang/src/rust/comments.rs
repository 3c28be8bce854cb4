//! Finds the lines that `covlens: ignore` comments point at.

use ra_ap_syntax::SyntaxKind::{COMMENT, WHITESPACE};

use super::parsing::File;
use super::syntax;
use crate::Unreadable;
use crate::markers::{IgnoredLines, Marker};

pub fn ignored_lines(file: &File) -> Result<IgnoredLines, Unreadable> {
    let mut ignored = IgnoredLines::default();
    if !file.source.to_ascii_lowercase().contains("covlens") {
        return Ok(ignored);
    }

    let mut last_code_line = 0;
    let mut awaits_code = false;
    for token in syntax::all_tokens(&file.root) {
        let span = file.lines.span(syntax::token_range(&token));
        let line = span.start.line;
        match token.kind() {
            WHITESPACE => {}
            COMMENT => match Marker::in_comment(token.text()) {
                Some(Marker::Ignore) if line != last_code_line => awaits_code = true,
                Some(marker) => ignored.add(marker, line),
                None => {}
            },
            _ => {
                last_code_line = span.end.line;
                if std::mem::take(&mut awaits_code) {
                    ignored.add(Marker::Ignore, line);
                }
            }
        }
    }
    ignored.finish()
}
