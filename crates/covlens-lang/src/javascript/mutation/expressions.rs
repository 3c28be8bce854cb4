//! Edits to operators, constants and calls.

use covlens_model::Mutator;
use oxc_ast::ast::{BinaryExpression, CallExpression, Expression, LogicalExpression};
use oxc_span::{GetSpan, Span};
use oxc_syntax::operator::{LogicalOperator, UnaryOperator};

use super::filters;
use super::finder::{Finder, Switch};
use crate::mutation::operators::{FILLER, next_number, substitutes};

/// Each gives a value of its receiver's kind, which can therefore stand in for it.
const REFINING_METHODS: [&str; 14] = [
    "filter",
    "replace",
    "reverse",
    "slice",
    "sort",
    "substr",
    "substring",
    "toLowerCase",
    "toReversed",
    "toSorted",
    "toUpperCase",
    "trim",
    "trimEnd",
    "trimStart",
];

impl Finder<'_> {
    pub fn expression(&mut self, expression: &Expression) {
        let node = expression.span();
        match expression {
            Expression::BinaryExpression(it) => self.binary(it),
            Expression::LogicalExpression(it) => self.logical(it),
            Expression::ConditionalExpression(it) => self.condition(&it.test),
            Expression::CallExpression(it) => self.refining_call(it),
            Expression::AssignmentExpression(it) => {
                let operator = it.operator.as_str();
                if !filters::is_idle_or_joins_text(operator, &it.right) {
                    self.storing_operator(node, self.operator_after(it.left.span(), operator));
                }
            }
            Expression::UpdateExpression(it) => {
                let start = if it.prefix { node.start } else { node.end - 2 };
                self.storing_operator(node, Span::sized(start, 2));
            }
            _ => {
                if let Some(other) = self.other_constant(expression) {
                    let switch = Switch::Alternative(other.clone());
                    self.add(Mutator::Constant, node, &other, node, switch);
                }
            }
        }
    }

    pub fn condition(&mut self, test: &Expression) {
        if filters::is_inverted_by_another_edit(test) {
            return;
        }
        let inverted = match test {
            Expression::UnaryExpression(it) if it.operator == UnaryOperator::LogicalNot => {
                self.text_of(it.argument.span()).to_owned()
            }
            _ => self.negated(test),
        };
        // At the start of a statement or an arrow's body, these would be read as something else.
        let is_ambiguous = ["{", "function", "class", "async"].map(|it| inverted.starts_with(it));
        let inverted = match is_ambiguous.contains(&true) {
            true => self.negated(test),
            false => inverted,
        };
        let node = test.span();
        let mutator = Mutator::InvertedCondition;
        self.add(mutator, node, &inverted, node, Switch::Negation);
    }

    fn binary(&mut self, it: &BinaryExpression) {
        let operator = it.operator.as_str();
        let joins_text = operator == "+" && filters::is_text(&it.left);
        if joins_text || operator == "in" || filters::is_idle_or_joins_text(operator, &it.right) {
            return;
        }
        let token = self.operator_after(it.left.span(), operator);
        for (mutator, substitute) in substitutes(operator) {
            self.add(
                mutator,
                token,
                substitute,
                it.span,
                Switch::Operator { token },
            );
        }
    }

    /// The substitute binds differently, so a chain such as `a && b && c` needs parentheses.
    fn logical(&mut self, it: &LogicalExpression) {
        let left = it.left.span();
        let continues_chain = matches!(&it.left, Expression::LogicalExpression(inner) if inner.operator == it.operator);
        if continues_chain {
            self.chained.insert(left);
        }
        let groups_left = continues_chain && it.operator != LogicalOperator::And;
        let groups_itself = self.chained.contains(&it.span) && it.operator != LogicalOperator::Or;

        let operator = it.operator.as_str();
        let token = self.operator_after(left, operator);
        for (mutator, substitute) in substitutes(operator) {
            let switch = Switch::ShortCircuit { token };
            if !groups_left && !groups_itself {
                self.add(mutator, token, substitute, it.span, switch);
                continue;
            }
            let end = if groups_itself {
                it.span.end
            } else {
                token.end
            };
            let parts = [
                &grouped_if(groups_left, self.text_of(left)),
                self.text_of(Span::new(left.end, token.start)),
                substitute,
                self.text_of(Span::new(token.end, end)),
            ];
            let replacement = grouped_if(groups_itself, &parts.concat());
            let span = Span::new(left.start, end);
            self.add(mutator, span, &replacement, it.span, switch);
        }
    }

    fn storing_operator(&mut self, node: Span, token: Span) {
        for (mutator, substitute) in substitutes(self.text_of(token)) {
            let before = self.text_of(Span::new(node.start, token.start));
            let after = self.text_of(Span::new(token.end, node.end));
            let switch = Switch::Alternative([before, substitute, after].concat());
            self.add(mutator, token, substitute, node, switch);
        }
    }

    fn refining_call(&mut self, call: &CallExpression) {
        if let Expression::StaticMemberExpression(method) = &call.callee
            && REFINING_METHODS.contains(&method.property.name.as_str())
            && !matches!(method.object, Expression::Super(_))
            && !call.optional
            && !may_short_circuit(&call.callee)
        {
            let receiver = method.object.span();
            let removed = Span::new(receiver.end, call.span.end);
            let switch = Switch::Bypass { receiver };
            self.add(Mutator::RemovedCall, removed, "", call.span, switch);
        }
    }

    fn other_constant(&self, expression: &Expression) -> Option<String> {
        let text = self.text_of(expression.span());
        match expression {
            Expression::BooleanLiteral(it) => Some((!it.value).to_string()),
            Expression::NumericLiteral(_) => next_number(text),
            Expression::StringLiteral(_) | Expression::TemplateLiteral(_) => {
                let quote = &text[..1];
                let content = if text.len() == 2 { FILLER } else { "" };
                Some([quote, content, quote].concat())
            }
            _ => None,
        }
    }
}

fn grouped_if(is_needed: bool, text: &str) -> String {
    match is_needed {
        true => format!("({text})"),
        false => text.to_owned(),
    }
}

/// Whether it has a `?.`, whose reach would end at a parenthesis.
fn may_short_circuit(expression: &Expression) -> bool {
    match (expression, expression.as_member_expression()) {
        (_, Some(member)) => member.optional() || may_short_circuit(member.object()),
        (Expression::CallExpression(it), _) => it.optional || may_short_circuit(&it.callee),
        (Expression::TSNonNullExpression(it), _) => may_short_circuit(&it.expression),
        _ => false,
    }
}
