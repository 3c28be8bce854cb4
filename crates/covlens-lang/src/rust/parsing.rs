//! Parses a file whose edition is not known.

use std::ops::Range;

use covlens_model::Span;
use ra_ap_parser::LexedStr;
use ra_ap_syntax::{Edition, Parse, SourceFile, SyntaxNode, SyntaxToken, T, WalkEvent};

use super::syntax::{range, token_range};
use crate::lines::LineIndex;
use crate::unreadable::{too_deep_reason, utf8};
use crate::{MAX_NESTING, Unreadable};

/// The parser may go one call deeper for each token of the expressions that are open.
const MAX_OPEN_TOKENS: usize = 20_000;

pub struct File<'a> {
    pub source: &'a str,
    pub lines: LineIndex,
    pub root: SyntaxNode,
}

impl<'a> File<'a> {
    pub fn parse(source: &'a [u8]) -> Result<Self, Unreadable> {
        let lines = LineIndex::new(source);
        let unreadable =
            |offset: usize, reason: &str| Unreadable::at(lines.line(offset as u32), reason);
        let too_deep = too_deep_reason();
        let source = utf8(source, &lines)?;
        if let Some(offset) = source.find('\0') {
            return Err(unreadable(offset, "it holds a NUL byte"));
        }
        let text = as_rustc_reads_it(source);
        if let Some(offset) = too_many_open_tokens(&text) {
            return Err(unreadable(offset, &too_deep));
        }

        let mut first_error = None;
        for edition in [
            Edition::Edition2024,
            Edition::Edition2021,
            Edition::Edition2015,
        ] {
            let parse = SourceFile::parse(&text, edition);
            if let Some(offset) = too_deep_at(&parse) {
                // Dropping it would take a call for each level, on a thread with a small stack.
                std::mem::forget(parse);
                return Err(unreadable(offset, &too_deep));
            }
            let Some(error) = parse.errors().into_iter().next() else {
                let root = parse.syntax_node();
                return Ok(Self {
                    source,
                    lines,
                    root,
                });
            };
            first_error.get_or_insert(error);
        }
        let error = first_error.expect("each edition gave one");
        let reason = format!("syntax error: {error}");
        Err(unreadable(error.range().start().into(), &reason))
    }

    pub fn text_in(&self, bytes: Range<u32>) -> &'a str {
        &self.source[bytes.start as usize..bytes.end as usize]
    }

    pub fn text(&self, node: &SyntaxNode) -> &'a str {
        self.text_in(range(node))
    }

    pub fn spelling(&self, token: &SyntaxToken) -> &'a str {
        self.text_in(token_range(token))
    }

    pub fn span(&self, node: &SyntaxNode) -> Span {
        self.lines.span(range(node))
    }
}

/// Without a byte order mark and CRLF, but with every token at its old offset.
fn as_rustc_reads_it(source: &str) -> String {
    let text = source.replace("\r\n", "\n ");
    match text.strip_prefix('\u{feff}') {
        Some(rest) => format!("   {rest}"),
        None => text,
    }
}

fn too_many_open_tokens(text: &str) -> Option<usize> {
    let tokens = LexedStr::new(Edition::Edition2021, text);
    let mut count = 0;
    let mut counts_at_brackets = Vec::new();
    let mut previous = T![;];
    for index in (0..tokens.len()).filter(|&it| !tokens.kind(it).is_trivia()) {
        let kind = tokens.kind(index);
        let follows_item = previous == T!['}'] && (kind.is_any_identifier() || kind == T![#]);
        if matches!(kind, T![,] | T![;]) || (follows_item && kind != T![else]) {
            count = counts_at_brackets.last().copied().unwrap_or_default();
        }
        count += 1;
        match kind {
            T!['('] | T!['['] | T!['{'] => counts_at_brackets.push(count),
            T![')'] | T![']'] | T!['}'] => count = counts_at_brackets.pop().unwrap_or_default(),
            _ => {}
        }
        if count > MAX_OPEN_TOKENS {
            return Some(tokens.text_start(index));
        }
        previous = kind;
    }
    None
}

fn too_deep_at(parse: &Parse<SourceFile>) -> Option<usize> {
    let mut depth = 0;
    for event in parse.syntax_node().preorder() {
        match event {
            WalkEvent::Enter(node) if depth == MAX_NESTING => {
                return Some(range(&node).start as usize);
            }
            WalkEvent::Enter(_) => depth += 1,
            WalkEvent::Leave(_) => depth -= 1,
        }
    }
    None
}
