//! Edits to operators, conditions and constants.

use covlens_model::Mutator;
use ra_ap_syntax::SyntaxKind::*;
use ra_ap_syntax::SyntaxNode;
use ra_ap_syntax::ast::{self, AstNode, BinaryOp, LiteralKind};

use super::{Finder, filters};
use crate::mutation::operators::{self, FILLER};
use crate::rust::syntax::{self, range, token_range};

/// The next higher number would not fit an integer type.
const LARGEST: [u128; 6] = [0x7f, 0xff, 0x7fff, 0xffff, 0x7fff_ffff, 0xffff_ffff];

impl Finder<'_> {
    pub(super) fn change_operator(&mut self, operation: &SyntaxNode) {
        let operator = ast::BinExpr::cast(operation.clone()).and_then(|it| it.op_token());
        let (Some(operator), [left, right]) =
            (operator, &Vec::from_iter(syntax::operands(operation))[..])
        else {
            return;
        };
        if filters::keeps_operator(operator.text(), right) || is_in_let_chain(operation) {
            return;
        }
        let bytes = token_range(&operator);
        // Else `a<=-b` would become `a<-b`, and `a**p` the start of a comment.
        let could_fuse = self.file.source[bytes.end as usize..].starts_with(['-', '*', '|', '&']);
        let space = if could_fuse { " " } else { "" };
        for (mutator, substitute) in operators::substitutes(operator.text()) {
            if substitute == "<" && ends_with_type(left) {
                // After a type, `<` opens its arguments.
                let replacement = format!("({}) <{space}", self.file.text(left));
                self.list
                    .add(mutator, range(left).start..bytes.end, replacement);
            } else {
                self.list
                    .add(mutator, bytes.clone(), format!("{substitute}{space}"));
            }
        }
    }

    /// Takes the `!` or `-` from an operand.
    pub(super) fn drop_operator(&mut self, operation: &SyntaxNode) {
        let (Some(operator), Some(operand)) = (operation.first_token(), syntax::body(operation))
        else {
            return;
        };
        let mutator = match operator.kind() {
            BANG if !is_negated_otherwise(&operand) => Mutator::InvertedCondition,
            MINUS if operand.kind() != LITERAL => Mutator::Arithmetic,
            _ => return,
        };
        self.replace(mutator, operation, self.file.text(&operand));
    }

    pub(super) fn invert_condition_of(&mut self, decision: &SyntaxNode) {
        let condition = syntax::operands(decision).next();
        if let Some(condition) = condition.filter(|it| !syntax::binds(it)) {
            self.negate(Mutator::InvertedCondition, &condition);
        }
    }

    pub(super) fn negate(&mut self, mutator: Mutator, value: &SyntaxNode) {
        let value = syntax::without_parentheses(value.clone());
        let text = self.file.text(&value);
        let negation = match value.kind() {
            _ if is_negated_otherwise(&value) => return,
            PREFIX_EXPR if text.starts_with('!') => return,
            BIN_EXPR | CAST_EXPR => format!("!({text})"),
            _ => format!("!{text}"),
        };
        self.replace(mutator, &value, &negation);
    }

    pub(super) fn change_constant(&mut self, node: &SyntaxNode) {
        let Some(literal) = ast::Literal::cast(node.clone()) else {
            return;
        };
        let text = self.file.text(node);
        let next_with = |suffix: Option<&str>| {
            let suffix = suffix.unwrap_or_default();
            Some(operators::next_number(text.strip_suffix(suffix)?)? + suffix)
        };
        let replacement = match literal.kind() {
            LiteralKind::Bool(truth) => Some((!truth).to_string()),
            LiteralKind::IntNumber(it) if it.value().is_ok_and(|it| LARGEST.contains(&it)) => None,
            LiteralKind::IntNumber(number) => next_with(number.suffix()),
            LiteralKind::FloatNumber(number) => next_with(number.suffix()),
            LiteralKind::String(_) if text == "\"\"" => Some(format!("\"{FILLER}\"")),
            LiteralKind::String(_) => Some("\"\"".to_owned()),
            _ => None,
        };
        if let Some(replacement) = replacement {
            self.replace(Mutator::Constant, node, &replacement);
        }
    }

    /// Keeps the replacement apart from a keyword, as in `if!ready`.
    pub(super) fn replace(&mut self, mutator: Mutator, node: &SyntaxNode, replacement: &str) {
        let before = &self.file.source[..range(node).start as usize];
        let space = if before.ends_with(char::is_alphabetic) {
            " "
        } else {
            ""
        };
        self.list
            .add(mutator, range(node), format!("{space}{replacement}"));
    }
}

/// Another mutator gives the same result for a comparison and a literal.
fn is_negated_otherwise(value: &SyntaxNode) -> bool {
    let value = syntax::without_parentheses(value.clone());
    value.kind() == LITERAL || matches!(syntax::binary_operator(&value), Some(BinaryOp::CmpOp(_)))
}

/// No `||` may stand there.
fn is_in_let_chain(operation: &SyntaxNode) -> bool {
    let chain = operation.ancestors().take_while(syntax::is_short_circuit);
    chain.last().is_some_and(|it| syntax::binds(&it))
}

fn ends_with_type(expression: &SyntaxNode) -> bool {
    let mut rightmost = std::iter::successors(Some(expression.clone()), SyntaxNode::last_child);
    rightmost.any(|it| it.kind() == CAST_EXPR && range(&it).end == range(expression).end)
}
