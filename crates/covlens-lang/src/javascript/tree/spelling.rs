//! Gives tokens that mean the same the same text, and drops those that only give structure.

use std::collections::HashSet;

use oxc_ast::AstKind;
use oxc_ast::ast::{StringLiteral, TSType};
use oxc_parser::{Kind, Token};
use oxc_span::{GetSpan, Span};

use crate::tree::TreeBuilder;

pub struct Spellings<'s> {
    text: &'s str,
    tokens: &'s [Token],
    /// The offsets of the parser's tokens that are left out or replaced.
    dropped: HashSet<u32>,
    added: Vec<(Span, Vec<u8>)>,
}

impl<'s> Spellings<'s> {
    pub fn new(text: &'s str, tokens: &'s [Token]) -> Self {
        Self {
            text,
            tokens,
            dropped: HashSet::new(),
            added: Vec::new(),
        }
    }

    /// The offset of the last token that starts before `offset`.
    pub fn token_before(&self, offset: u32) -> u32 {
        let count = self.tokens.partition_point(|it| it.start() < offset);
        self.tokens[..count].last().map_or(0, Token::start)
    }

    pub fn respell(&mut self, kind: AstKind) {
        let span = kind.span();
        let source = span.source_text(self.text);
        match kind {
            AstKind::Hashbang(_) => self.replace(span, source),
            // An escape makes a string no directive, so its value is not enough.
            AstKind::Directive(it) => self.add(span, it.directive.as_str()),
            AstKind::StringLiteral(it) => self.string(it),
            AstKind::NumericLiteral(it) if !is_sloppy_number(source) => {
                self.replace(span, it.value.to_le_bytes());
            }
            AstKind::BigIntLiteral(it) => self.replace(span, it.value.as_str()),
            AstKind::RegExpLiteral(it) => {
                let (pattern, flags) = (&it.regex.pattern.text, it.regex.flags);
                self.replace(span, format!("{pattern}/{flags}"));
            }
            AstKind::ForStatement(it) => {
                self.add_gaps(
                    span,
                    [it.init.is_none(), it.test.is_none(), it.update.is_none()],
                );
            }
            AstKind::ArrayPattern(it) => {
                self.add_gaps(span, it.elements.iter().map(Option::is_none))
            }
            AstKind::ArrayAssignmentTarget(it) => {
                self.add_gaps(span, it.elements.iter().map(Option::is_none));
            }
            AstKind::TSUnionType(it) => self.drop_leading_operator(span, &it.types),
            AstKind::TSIntersectionType(it) => self.drop_leading_operator(span, &it.types),
            _ => {}
        }
    }

    pub fn string(&mut self, it: &StringLiteral) {
        // The parser's stand-ins for lone surrogates could also be written out.
        if !it.lone_surrogates {
            self.replace(it.span, it.value.as_str());
        }
    }

    /// Returns whether any text is left once whitespace around line breaks is gone.
    pub fn jsx_text(&mut self, span: Span) -> bool {
        let rendered = rendered_jsx_text(span.source_text(self.text));
        if rendered.is_empty() {
            self.dropped.insert(span.start);
            return false;
        }
        self.replace(span, rendered);
        true
    }

    pub fn add_tokens_to(self, tree: &mut TreeBuilder<'s>) {
        for (span, text) in self.added {
            tree.token(span.start..span.end, text);
        }
        for token in self.tokens {
            if only_gives_structure(token.kind()) || self.dropped.contains(&token.start()) {
                continue;
            }
            let range = token.start()..token.end();
            let text = token.span().source_text(self.text);
            // Only a template can hold line breaks here, and it reads them all alike.
            match text.contains('\r') {
                true => tree.token(range, text.replace("\r\n", "\n").into_bytes()),
                false => tree.token(range, text.as_bytes()),
            }
        }
    }

    fn add(&mut self, span: Span, text: impl Into<Vec<u8>>) {
        self.added.push((span, text.into()));
    }

    fn replace(&mut self, span: Span, text: impl Into<Vec<u8>>) {
        self.dropped.insert(span.start);
        self.add(span, text);
    }

    /// Which places of a list are empty, which only its dropped separators showed.
    fn add_gaps(&mut self, list: Span, gaps: impl IntoIterator<Item = bool>) {
        let gaps: Vec<u8> = gaps.into_iter().map(u8::from).collect();
        self.add(Span::sized(list.start, 1), gaps);
    }

    fn drop_leading_operator(&mut self, span: Span, members: &[TSType]) {
        if members
            .first()
            .is_some_and(|it| it.span().start > span.start)
        {
            self.dropped.insert(span.start);
        }
    }
}

/// The shapes of the tree say all that these do.
fn only_gives_structure(kind: Kind) -> bool {
    use Kind::{Colon, Comma, Eof, LCurly, LParen, RCurly, RParen, Semicolon};
    matches!(
        kind,
        Colon | Comma | Eof | LCurly | LParen | RCurly | RParen | Semicolon
    )
}

/// Strict code rejects a number such as `010`.
fn is_sloppy_number(source: &str) -> bool {
    matches!(source.as_bytes(), [b'0', b'0'..=b'9', ..])
}

fn rendered_jsx_text(source: &str) -> String {
    const BLANKS: [char; 2] = [' ', '\t'];
    let lines: Vec<&str> = source.split(['\r', '\n']).collect();
    let trimmed = lines.iter().enumerate().map(|(index, &(mut line))| {
        if index > 0 {
            line = line.trim_start_matches(BLANKS);
        }
        if index + 1 < lines.len() {
            line = line.trim_end_matches(BLANKS);
        }
        line
    });
    let kept: Vec<&str> = trimmed.filter(|line| !line.is_empty()).collect();
    kept.join(" ")
}
