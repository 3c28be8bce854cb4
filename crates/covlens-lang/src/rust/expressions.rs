//! Probes inside expressions: conditions, and the way to all that has probes of its own.

use covlens_model::Probe;
use ra_ap_syntax::SyntaxKind::*;
use ra_ap_syntax::SyntaxNode;

use super::syntax::{self, range};
use super::walker::{FILE, Walker, hit};

impl Walker<'_> {
    /// `current` fires exactly when the evaluation of `node` starts.
    pub(super) fn expression(&mut self, node: &SyntaxNode, current: Option<Probe>) {
        match node.kind() {
            _ if syntax::is_constant_context(node) => self.functions_in_constant(node),
            MACRO_EXPR | ASM_EXPR | LET_ELSE => {}
            CLOSURE_EXPR => self.function(node),
            BLOCK_EXPR => self.block(node, current.filter(|_| syntax::is_inline_block(node))),
            IF_EXPR => self.choice(node, current),
            MATCH_EXPR => self.dispatch(node),
            WHILE_EXPR | FOR_EXPR => self.repetition(node),
            BIN_EXPR if syntax::is_short_circuit(node) => self.short_circuit(node, current),
            kind => {
                self.outline
                    .forks(matches!(kind, TRY_EXPR | LOOP_EXPR).into());
                let mut current = current.filter(|_| matches!(kind, PAREN_EXPR | RETURN_EXPR));
                for part in node.children() {
                    self.expression(&part, current.take());
                }
            }
        }
    }

    fn short_circuit(&mut self, operation: &SyntaxNode, mut current: Option<Probe>) {
        self.outline.forks(1);
        for operand in syntax::operands(operation) {
            let shared = current.take();
            if syntax::is_short_circuit(&syntax::without_parentheses(operand.clone())) {
                self.expression(&operand, shared);
                continue;
            }
            let probe = shared.unwrap_or_else(|| self.place_before_operand(&operand));
            self.outline.condition(self.file.span(&operand), probe);
            self.expression(&operand, None);
        }
    }

    /// An operand's temporaries end with it, so a block around it drops them no sooner.
    fn place_before_operand(&mut self, operand: &SyntaxNode) -> Probe {
        let probe = self.outline.new_probe();
        if operand.kind() == LET_EXPR {
            let pass = format!(" covlens_runtime::pass({FILE},{probe})&&");
            self.wrap(range(operand), pass, "");
        } else {
            self.wrap(range(operand), format!("({{{}", hit(probe)), "})");
        }
        probe
    }
}
