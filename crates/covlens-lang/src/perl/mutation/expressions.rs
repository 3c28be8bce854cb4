//! Edits to operators and constants.

use covlens_model::Mutator;
use tree_sitter::Node;

use super::{Finder, Place};
use crate::mutation::operators;
use crate::nodes::range;
use crate::perl::syntax::{self, field};

/// Those that other languages lack, or mean something else by.
const OWN_OPERATORS: [(&str, Mutator, &str); 17] = [
    ("lt", Mutator::Boundary, "le"),
    ("le", Mutator::Boundary, "lt"),
    ("gt", Mutator::Boundary, "ge"),
    ("ge", Mutator::Boundary, "gt"),
    ("eq", Mutator::NegatedComparison, "ne"),
    ("ne", Mutator::NegatedComparison, "eq"),
    ("lt", Mutator::NegatedComparison, "ge"),
    ("le", Mutator::NegatedComparison, "gt"),
    ("gt", Mutator::NegatedComparison, "le"),
    ("ge", Mutator::NegatedComparison, "lt"),
    ("=~", Mutator::NegatedComparison, "!~"),
    ("!~", Mutator::NegatedComparison, "=~"),
    ("//", Mutator::Logical, "&&"),
    ("//=", Mutator::Logical, "&&="),
    ("||=", Mutator::Logical, "&&="),
    ("&&=", Mutator::Logical, "||="),
    (".=", Mutator::Arithmetic, "="),
];

impl<'a> Finder<'a> {
    pub(super) fn expression(&mut self, node: Node<'a>, place: Place) {
        match node.kind() {
            "binary_expression"
            | "lowprec_logical_expression"
            | "equality_expression"
            | "relational_expression"
            | "assignment_expression"
            | "preinc_expression"
            | "postinc_expression" => self.operation(node),
            "conditional_expression" => {
                if let Some(condition) = field(node, "condition") {
                    self.invert(condition);
                }
            }
            "number" if !self.is_value_of_file(node) => {
                if let Some(next) = operators::next_number(self.text(node)) {
                    self.replace(Mutator::Constant, node, next);
                }
            }
            "string_literal" | "interpolated_string_literal" if !place.is_in_message => {
                let replacement = match field(node, "content") {
                    Some(_) => "''".to_owned(),
                    None => format!("'{}'", operators::FILLER),
                };
                // After a word, an apostrophe would be part of a package's name.
                let before = self.file.source[..node.start_byte()].last();
                let follows_word = before.is_some_and(u8::is_ascii_alphanumeric);
                let space = if follows_word { " " } else { "" };
                self.replace(Mutator::Constant, node, format!("{space}{replacement}"));
            }
            _ => {}
        }
    }

    fn operation(&mut self, node: Node) {
        let Some(operator) = field(node, "operator") else {
            return;
        };
        let spelling = operator.kind();
        // A substitution is there for its effect.
        let right = field(node, "right").map_or("", |it| it.kind());
        if spelling == "=~" && matches!(right, "substitution_regexp" | "transliteration_expression")
        {
            return;
        }
        let own = OWN_OPERATORS.iter().filter(|it| it.0 == spelling);
        let mut substitutes = Vec::from_iter(own.map(|&(_, mutator, it)| (mutator, it)));
        if substitutes.is_empty() {
            substitutes.extend(operators::substitutes(spelling));
        }
        let next = self.file.source.get(operator.end_byte());
        let would_fuse = next.is_some_and(|it| b"+-*/=<>~&|".contains(it));
        let space = if would_fuse { " " } else { "" };
        for (mutator, substitute) in substitutes {
            (self.list).add(mutator, range(operator), format!("{substitute}{space}"));
        }
    }

    /// The `1;` that ends a module.
    fn is_value_of_file(&self, number: Node) -> bool {
        let statement = number
            .parent()
            .filter(|it| it.kind() == "expression_statement");
        let block = statement.and_then(|it| it.parent());
        block.is_some_and(|it| it.kind() == "source_file")
    }

    pub(super) fn invert(&mut self, condition: Node) {
        if !has_negated_operator(condition) {
            let inverse = self.inverse(condition);
            self.replace(Mutator::InvertedCondition, condition, inverse);
        }
    }

    pub(super) fn inverse(&self, condition: Node) -> String {
        match field(condition, "operand") {
            Some(operand) if syntax::operator(condition) == "!" => self.text(operand).to_owned(),
            _ => format!("!({})", self.text(condition)),
        }
    }
}

/// Another mutant already gives the opposite of such an expression.
pub fn has_negated_operator(node: Node) -> bool {
    let node = syntax::unparenthesized(node);
    let is_comparison = matches!(node.kind(), "equality_expression" | "relational_expression");
    is_comparison && !matches!(syntax::operator(node), "<=>" | "cmp" | "~~" | "isa")
}
