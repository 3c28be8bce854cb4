//! The comments that leave code out: ours, and coverage.py's pragmas.

use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_text_size::Ranged;

use crate::Unreadable;
use crate::lines::LineIndex;
use crate::markers::{IgnoredLines, Marker, words_after};

pub struct Exclusions {
    pub ignored: IgnoredLines,
    /// Lines whose statement counts, but whose decision does not.
    pub no_branch: IgnoredLines,
}

pub fn is_directive(comment: &str) -> bool {
    Marker::in_comment(comment).is_some() || words_after(comment, "pragma").is_some()
}

pub fn exclusions(
    text: &str,
    lines: &LineIndex,
    tokens: &Tokens,
) -> Result<Exclusions, Unreadable> {
    let mut ignored = IgnoredLines::default();
    let mut no_branch = IgnoredLines::default();
    let mut line_has_code = false;
    let mut ignore_next_code = false;
    for token in tokens.iter() {
        let line = || lines.line(token.start().into());
        match token.kind() {
            TokenKind::Comment => {
                let comment = &text[token.range()];
                match Marker::in_comment(comment) {
                    Some(Marker::Ignore) if !line_has_code => ignore_next_code = true,
                    Some(marker) => ignored.add(marker, line()),
                    None => {}
                }
                let pragma = words_after(comment, "pragma").unwrap_or_default().concat();
                if pragma.starts_with("nocover") {
                    ignored.add(Marker::Ignore, line());
                } else if pragma.starts_with("nobranch") {
                    no_branch.add(Marker::Ignore, line());
                }
            }
            TokenKind::Newline | TokenKind::NonLogicalNewline => line_has_code = false,
            TokenKind::Indent | TokenKind::Dedent => {}
            _ => {
                line_has_code = true;
                if std::mem::take(&mut ignore_next_code) {
                    ignored.add(Marker::Ignore, line());
                }
            }
        }
    }
    Ok(Exclusions {
        ignored: ignored.finish()?,
        no_branch,
    })
}
