//! What Perl works out while it compiles, and a probe would put off.

use tree_sitter::Node;

use super::parsing::File;
use super::syntax::{self, field};
use crate::nodes::token;

impl File<'_> {
    /// Whether Perl may put the sub's value in the place of its calls.
    pub fn may_be_inlined(&self, function: Node, body: Node) -> bool {
        let is_empty_list = |text: &str| {
            let inner = text.trim_start_matches("prototype");
            inner.starts_with('(') && inner.trim_matches(['(', ')', ' ']).is_empty()
        };
        let attributes = field(function, "attributes").map_or(Vec::new(), syntax::parts);
        let mut head = syntax::parts(function).into_iter().chain(attributes);
        let statements = syntax::statements(body);
        if statements.len() > 1 || !head.any(|it| it != body && is_empty_list(self.text(it))) {
            return false;
        }
        let value = statements.first().and_then(|&it| syntax::parts(it).pop());
        let is_variable = |it: Node| syntax::unparenthesized(it).kind() == "scalar";
        let needs_run_time = |node: Node| {
            matches!(
                node.kind(),
                "varname" | "return_expression" | "method_call_expression"
            )
        };
        value.is_some_and(is_variable) || !syntax::contains(body, needs_run_time)
    }

    /// Perl drops the code that a constant rules out, before `use strict` sees its barewords.
    pub fn must_stay_constant(&self, condition: Node, guarded: Node) -> bool {
        // `$x if 0` makes a closure hold on to the variable, and would warn unless it is dropped.
        let is_mention = matches!(guarded.kind(), "scalar" | "array" | "hash");
        self.may_be_constant(condition)
            && (is_mention || syntax::contains(guarded, |it| it.kind() == "bareword"))
    }

    fn may_be_constant(&self, node: Node) -> bool {
        match node.kind() {
            "number" | "string_literal" | "bareword" => true,
            "function_call_expression" => field(node, "arguments").is_none(),
            _ if syntax::is_short_circuit(node) => {
                field(node, "left").is_some_and(|it| self.may_be_constant(it))
            }
            "parenthesized_expression"
            | "unary_expression"
            | "logical_not_expression"
            | "binary_expression"
            | "equality_expression"
            | "relational_expression" => {
                (syntax::parts(node).into_iter()).all(|it| self.may_be_constant(it))
            }
            _ => false,
        }
    }

    pub fn is_lvalue_sub(&self, function: Node) -> bool {
        let attributes = token(function, "attrlist").map_or(Vec::new(), syntax::parts);
        attributes.iter().any(|&it| self.text(it) == "lvalue")
    }
}
