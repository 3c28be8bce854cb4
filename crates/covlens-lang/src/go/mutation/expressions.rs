//! Edits to operators, conditions and constants.

use covlens_model::Mutator;
use tree_sitter::Node;

use super::{Finder, filters, is_comparison, is_number, is_string, syntax, without_parentheses};
use crate::mutation::operators;

impl<'a> Finder<'a> {
    pub(super) fn change_operator(&mut self, operation: Node<'a>) {
        let step = || syntax::token(operation, "++").or(syntax::token(operation, "--"));
        let Some(operator) = operation.child_by_field_name("operator").or_else(step) else {
            return;
        };
        if filters::keeps_operator(self.file, operation) {
            return;
        }
        // Else `a<=-b` would become `a<-b`, and `a**p` the start of a comment.
        let could_fuse = self.file.source[operator.end_byte()..].starts_with(['+', '-', '*', '/']);
        let space = if could_fuse { " " } else { "" };
        for (mutator, substitute) in operators::substitutes(operator.kind()) {
            let replacement = format!("{substitute}{space}");
            self.list.add(mutator, syntax::range(operator), replacement);
        }
    }

    /// Takes the `!` or `-` from an operand.
    pub(super) fn drop_operator(&mut self, operation: Node<'a>) {
        let operand = syntax::parts(operation)[0];
        let mutator = match syntax::operator(operation) {
            Some("!") if !is_negated_otherwise(operand) => Mutator::InvertedCondition,
            Some("-") if !is_number(operand) => Mutator::Arithmetic,
            _ => return,
        };
        let replacement = self.apart_from_keyword(operation, self.file.text(operand));
        self.list
            .add(mutator, syntax::range(operation), replacement);
    }

    pub(super) fn invert(&mut self, condition: Node<'a>) {
        self.negate(Mutator::InvertedCondition, condition);
    }

    pub(super) fn negate(&mut self, mutator: Mutator, value: Node<'a>) {
        let value = without_parentheses(value);
        if is_negated_otherwise(value) {
            return;
        }
        let text = self.file.text(value);
        let negation = match syntax::operator(value) {
            Some("!") if is_negated_otherwise(syntax::parts(value)[0]) => return,
            Some("!") => self.apart_from_keyword(value, self.file.text(syntax::parts(value)[0])),
            _ if value.kind() == "binary_expression" => format!("!({text})"),
            _ => format!("!{text}"),
        };
        self.list.add(mutator, syntax::range(value), negation);
    }

    pub(super) fn change_constant(&mut self, literal: Node<'a>) {
        let text = self.file.text(literal);
        let other = match literal.kind() {
            "true" => Some("false".to_owned()),
            "false" => Some("true".to_owned()),
            _ if is_number(literal) && !filters::may_overflow(text) => operators::next_number(text),
            _ if !is_string(literal) || filters::keeps_text(self.file, literal) => None,
            _ if text.len() == 2 => Some(format!("\"{}\"", operators::FILLER)),
            _ => Some("\"\"".to_owned()),
        };
        if let Some(other) = other {
            self.list
                .add(Mutator::Constant, syntax::range(literal), other);
        }
    }

    /// As in `return!done`, the node may touch a keyword that its replacement must not.
    pub(super) fn apart_from_keyword(&self, node: Node, replacement: &str) -> String {
        let touches = self.file.source[..node.start_byte()].ends_with(char::is_alphabetic);
        format!("{}{replacement}", if touches { " " } else { "" })
    }
}

/// Whether the edit of an operator or constant gives its negation.
fn is_negated_otherwise(value: Node) -> bool {
    let value = without_parentheses(value);
    is_comparison(value) || matches!(value.kind(), "true" | "false")
}
