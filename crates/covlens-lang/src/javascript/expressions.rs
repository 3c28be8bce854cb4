//! Probes inside expressions: ternaries and the operands of short-circuit operators.

use covlens_model::Probe;
use oxc_ast::ast::{AssignmentExpression, ConditionalExpression, Expression, UnaryOperator};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::syntax::takes_its_name_from_its_place;
use super::walker::Walker;
use crate::builder::arm;

impl Walker<'_> {
    /// Returns a probe that is passed right before the expression at `span` is evaluated.
    pub fn probe_before(&mut self, span: Span) -> Probe {
        if let Some((_, probe)) = self.probed_expression.filter(|(at, _)| *at == span.start) {
            return probe;
        }
        let probe = self.outline.new_probe();
        self.wrap(span, format!("({},", self.probes.expression(probe)), ")");
        self.probed_expression = Some((span.start, probe));
        probe
    }

    pub fn ternary(&mut self, it: &ConditionalExpression) {
        self.visit_expression(&it.test);
        let mut arms = Vec::new();
        for (label, choice) in [("true", &it.consequent), ("false", &it.alternate)] {
            if !self.is_ignored(choice.span()) {
                arms.push(arm(label, self.probe_before(choice.span())));
                self.visit_expression(choice);
            }
        }
        self.outline.decision(self.place(it.test.span()), arms);
    }

    /// Probes the innermost operands, which leaves the shape that TypeScript narrows types by.
    pub fn operand(&mut self, operand: &Expression) {
        if self.is_ignored(operand.span()) {
            return;
        }
        if !is_compound_condition(operand) {
            self.condition(operand.span(), operand.span());
        }
        self.visit_expression(operand);
    }

    /// Around an anonymous function, a probe would keep `a ||= () => {}` from naming it.
    pub fn logical_assignment(&mut self, it: &AssignmentExpression) {
        self.outline.forks(1);
        self.condition(it.left.span(), it.span);
        self.visit_assignment_target(&it.left);
        match takes_its_name_from_its_place(&it.right) {
            true => self.visit_expression(&it.right),
            false => self.operand(&it.right),
        }
    }

    fn condition(&mut self, span: Span, probed: Span) {
        let probe = self.probe_before(probed);
        self.outline.condition(self.place(span), probe);
    }
}

fn is_compound_condition(mut expression: &Expression) -> bool {
    loop {
        match expression.without_parentheses() {
            Expression::UnaryExpression(it) if it.operator == UnaryOperator::LogicalNot => {
                expression = &it.argument;
            }
            other => return matches!(other, Expression::LogicalExpression(_)),
        }
    }
}
