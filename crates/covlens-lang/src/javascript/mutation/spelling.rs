//! Writes a replacement so that it does not merge with the text around it.

use oxc_ast::ast::Expression;
use oxc_span::{GetSpan, Span};

use super::finder::Finder;

/// A line that starts with one of these continues the line before.
const CONTINUING: [char; 8] = ['(', '[', '`', '+', '-', '*', '/', '<'];
const SIGNS: &str = "+-*/<>=!";

impl Finder<'_> {
    pub fn set_apart(&self, span: Span, replacement: &str) -> String {
        let before = self.text[..span.start as usize].chars().next_back();
        let after = self.text[span.end as usize..].chars().next();
        let first = replacement.chars().next().or(after);
        let last = replacement.chars().next_back();
        let is_at_seam = self.found.open_seams.contains(&span.start);
        let opening = match is_at_seam && replacement.starts_with(CONTINUING) {
            true if !self.text_of(span).starts_with(CONTINUING) => ";",
            _ if would_merge(before, first) => " ",
            _ => "",
        };
        let closing = if would_merge(last, after) { " " } else { "" };
        [opening, replacement, closing].concat()
    }

    /// The next line cannot continue an arrow's block or `a++`, but could what replaces them.
    pub fn terminator_after(&self, whole_expression: Span) -> &'static str {
        let index = self
            .tokens
            .partition_point(|it| it.start() < whole_expression.end);
        let rest = self
            .tokens
            .get(index)
            .map(|it| &self.text[it.start() as usize..]);
        if rest.is_some_and(|it| it.starts_with(CONTINUING)) {
            ";"
        } else {
            ""
        }
    }

    /// The place of the operator that follows `left`.
    pub fn operator_after(&self, left: Span, operator: &str) -> Span {
        let index = self.tokens.partition_point(|it| it.start() < left.end);
        Span::sized(self.tokens[index].start(), operator.len() as u32)
    }

    pub fn negated(&self, expression: &Expression) -> String {
        let text = self.text_of(expression.span());
        let binds_tightly = expression.is_member_expression()
            || matches!(
                expression,
                Expression::Identifier(_)
                    | Expression::CallExpression(_)
                    | Expression::ChainExpression(_)
                    | Expression::ParenthesizedExpression(_)
                    | Expression::UnaryExpression(_)
            );
        match binds_tightly {
            true => format!("!{text}"),
            false => format!("!({text})"),
        }
    }
}

fn would_merge(left: Option<char>, right: Option<char>) -> bool {
    let is_in_word = |it: char| it.is_alphanumeric() || it == '_' || it == '$';
    left.zip(right).is_some_and(|(left, right)| {
        (is_in_word(left) && is_in_word(right)) || (SIGNS.contains(left) && SIGNS.contains(right))
    })
}
