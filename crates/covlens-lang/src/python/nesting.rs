//! Guards the recursive walks against trees deeper than any stack.

use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_python_ast::{AnyNodeRef, Stmt};
use ruff_text_size::Ranged;

use crate::MAX_NESTING;

/// The offset of the first node that lies deeper than the limit.
pub fn too_deep_at(module: &[Stmt]) -> Option<u32> {
    let mut gauge = DepthGauge::default();
    gauge.visit_body(module);
    gauge.too_deep_at
}

#[derive(Default)]
struct DepthGauge {
    depth: usize,
    too_deep_at: Option<u32>,
}

impl<'a> SourceOrderVisitor<'a> for DepthGauge {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        self.depth += 1;
        if self.depth <= MAX_NESTING {
            return TraversalSignal::Traverse;
        }
        self.too_deep_at.get_or_insert(node.start().into());
        TraversalSignal::Skip
    }

    fn leave_node(&mut self, _node: AnyNodeRef<'a>) {
        self.depth -= 1;
    }
}
