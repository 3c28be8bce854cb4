//! Probes inside expressions: conditions and function literals.

use covlens_model::Probe;
use tree_sitter::Node;

use super::syntax;
use super::walker::{Walker, neutral_operand};

impl<'a> Walker<'a> {
    /// `current` fires exactly when the evaluation of `node` starts.
    pub(super) fn expression(&mut self, node: Node<'a>, current: Option<Probe>) {
        match node.kind() {
            "func_literal" => self.function(node),
            // Its length has to stay a constant.
            "array_type" => {}
            "call_expression" if self.may_be_constant(node) => {}
            "binary_expression" if syntax::is_short_circuit(node) => {
                self.short_circuit(node, current);
            }
            kind => {
                let starts_with_first_part = matches!(
                    kind,
                    "return_statement" | "expression_list" | "parenthesized_expression"
                );
                let mut current = current.filter(|_| starts_with_first_part);
                for part in syntax::parts(node) {
                    self.expression(part, current.take());
                }
            }
        }
    }

    fn short_circuit(&mut self, operation: Node<'a>, mut current: Option<Probe>) {
        let operator = syntax::operator(operation).unwrap_or_default();
        self.outline.forks((!operator.is_empty()).into());
        for operand in syntax::parts(operation) {
            let shared = current.take();
            if syntax::is_short_circuit(operand) {
                self.expression(operand, shared);
                continue;
            }
            let range = syntax::range(operand);
            let probe = shared.unwrap_or_else(|| {
                let probe = self.outline.new_probe();
                // The space keeps the probe apart from a keyword, as in `case!a`.
                let text = format!(" {}{operator}", neutral_operand(probe, operator));
                self.insert(range.start, text);
                probe
            });
            self.outline.condition(self.span(range), probe);
            self.expression(operand, None);
        }
    }

    /// Go does not evaluate the argument of such a call, and a probe in it could make it do so.
    fn may_be_constant(&self, call: Node) -> bool {
        let function = call.child_by_field_name("function");
        match function.map(|it| self.text(it)) {
            Some(b"unsafe.Sizeof" | b"unsafe.Alignof" | b"unsafe.Offsetof") => true,
            Some(b"len" | b"cap") => {
                let mut has_inner_call = false;
                syntax::descend(call, |node, depth| {
                    has_inner_call |= depth > 0 && node.kind() == "call_expression";
                    !has_inner_call
                });
                !has_inner_call
            }
            _ => false,
        }
    }
}
