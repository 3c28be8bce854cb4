//! Finds the lines that `covlens: ignore` comments point at.

use ra_ap_syntax::SyntaxKind::{COMMENT, WHITESPACE};

use super::parsing::File;
use super::syntax;
use crate::Unreadable;
use crate::markers::{IgnoredLines, MarkerScan};

pub fn ignored_lines(file: &File) -> Result<IgnoredLines, Unreadable> {
    let mut scan = MarkerScan::default();
    if MarkerScan::is_needed(file.source.as_bytes()) {
        for token in syntax::all_tokens(&file.root) {
            let span = file.lines.span(syntax::token_range(&token));
            match token.kind() {
                WHITESPACE => {}
                COMMENT => scan.comment(token.text(), span.start.line),
                _ => scan.code(span),
            }
        }
    }
    scan.finish()
}
