//! Expressions, each of which gives the node that holds its value.

use covlens_model::facts::{Action, EXPORTED, NOTHING, Node, Part};
use oxc_ast::ast::{
    ArrayExpression, ArrayExpressionElement, BinaryExpression, BinaryOperator, ChainElement,
    Expression, MemberExpression, TemplateLiteral,
};
use oxc_ast_visit::walk;
use oxc_span::GetSpan;

use super::{Reader, This};
use crate::MAX_NESTING;

pub fn literal_text<'e>(expression: &'e Expression) -> Option<&'e str> {
    match expression.get_inner_expression() {
        Expression::StringLiteral(it) => Some(&it.value),
        Expression::TemplateLiteral(it) if it.expressions.is_empty() => {
            Some(&it.quasis.first()?.value.raw)
        }
        _ => None,
    }
}

impl Reader<'_> {
    pub(super) fn value_if_any(&mut self, expression: Option<&Expression>) -> Node {
        expression.map_or(NOTHING, |it| self.value(it))
    }

    pub(super) fn value(&mut self, expression: &Expression) -> Node {
        if self.depth >= MAX_NESTING {
            self.too_deep_at.get_or_insert(expression.span().start);
            return NOTHING;
        }
        self.depth += 1;
        let value = match literal_text(expression) {
            Some(text) => self.facts.text(text),
            None => self.evaluate(expression),
        };
        self.depth -= 1;
        value
    }

    fn evaluate(&mut self, expression: &Expression) -> Node {
        if let Some(member) = expression.as_member_expression() {
            return self.member(member);
        }
        match expression {
            Expression::Identifier(it) => self.scopes.mention(&mut self.facts, &it.name),
            Expression::ThisExpression(_) => self.this.value,
            Expression::Super(_) => self.facts.derive(Action::Instantiate, self.this.parent),
            Expression::FunctionExpression(it) => self.function(it, This::default()),
            Expression::ArrowFunctionExpression(it) => self.arrow(it),
            Expression::ClassExpression(it) => self.class(it),
            Expression::ObjectExpression(it) => self.object(it),
            Expression::ArrayExpression(it) => self.array(it),
            Expression::CallExpression(it) => self.call(it),
            Expression::NewExpression(it) => self.construction(it),
            Expression::AssignmentExpression(it) => self.assignment(it),
            Expression::TemplateLiteral(it) => self.template(it),
            Expression::BinaryExpression(it) if it.operator == BinaryOperator::Addition => {
                self.sum(it)
            }
            Expression::ImportExpression(it) => self.required(&it.source),
            Expression::AwaitExpression(it) => self.value(&it.argument),
            Expression::ParenthesizedExpression(it) => self.value(&it.expression),
            Expression::TSNonNullExpression(it) => self.value(&it.expression),
            Expression::TSSatisfiesExpression(it) => self.value(&it.expression),
            Expression::TSAsExpression(it) => {
                let values = [
                    self.value(&it.expression),
                    self.instance(&it.type_annotation),
                ];
                self.facts.union(&values)
            }
            Expression::ChainExpression(it) => match &it.expression {
                ChainElement::CallExpression(call) => self.call(call),
                ChainElement::TSNonNullExpression(it) => self.value(&it.expression),
                other => other
                    .as_member_expression()
                    .map_or(NOTHING, |it| self.member(it)),
            },
            Expression::LogicalExpression(it) => {
                let values = [self.value(&it.left), self.value(&it.right)];
                self.facts.union(&values)
            }
            Expression::ConditionalExpression(it) => {
                let values = [&it.test, &it.consequent, &it.alternate].map(|it| self.value(it));
                self.facts.union(&values[1..])
            }
            Expression::SequenceExpression(it) => {
                it.expressions.iter().fold(NOTHING, |_, it| self.value(it))
            }
            Expression::TaggedTemplateExpression(it) => {
                let tag = self.value(&it.tag);
                self.template(&it.quasi);
                self.facts
                    .call_implicitly(tag, &[], self.line_of(expression))
            }
            Expression::YieldExpression(it) => {
                let value = self.value_if_any(it.argument.as_ref());
                let value = if it.delegate {
                    self.facts.element(value)
                } else {
                    value
                };
                self.facts.yield_value(value);
                NOTHING
            }
            _ => {
                walk::walk_expression(self, expression);
                NOTHING
            }
        }
    }

    /// `None` if it is computed, and then its expression is read.
    pub(super) fn member_name<'m>(&mut self, member: &'m MemberExpression) -> Option<&'m str> {
        match member {
            MemberExpression::StaticMemberExpression(it) => Some(&it.property.name),
            MemberExpression::PrivateFieldExpression(it) => Some(&it.field.name),
            MemberExpression::ComputedMemberExpression(it) => {
                literal_text(&it.expression).or_else(|| {
                    self.value(&it.expression);
                    None
                })
            }
        }
    }

    pub(super) fn member(&mut self, member: &MemberExpression) -> Node {
        if member.is_specific_member_access("module", "exports") {
            return EXPORTED;
        }
        let base = self.value(member.object());
        match self.member_name(member) {
            Some("prototype") => self.facts.derive(Action::Instantiate, base),
            Some("length") => NOTHING,
            Some(name) => self.facts.read(base, name),
            None => self.computed_member(base, member),
        }
    }

    pub(super) fn computed_member(&mut self, base: Node, member: &MemberExpression) -> Node {
        let MemberExpression::ComputedMemberExpression(member) = member else {
            return NOTHING;
        };
        let start = match &member.expression {
            Expression::NumericLiteral(_) => return self.facts.element(base),
            Expression::BinaryExpression(sum) => literal_text(&sum.left),
            Expression::TemplateLiteral(it) => it.quasis.first().map(|it| it.value.raw.as_str()),
            _ => None,
        };
        self.facts.load_all(base, start.unwrap_or_default())
    }

    fn array(&mut self, array: &ArrayExpression) -> Node {
        let elements = Vec::from_iter(array.elements.iter().map(|element| match element {
            ArrayExpressionElement::SpreadElement(it) => {
                let other = self.value(&it.argument);
                self.facts.element(other)
            }
            other => self.value_if_any(other.as_expression()),
        }));
        self.facts.collection(&elements)
    }

    pub(super) fn part(&mut self, expression: &Expression, value: Node) -> Part {
        match literal_text(expression) {
            Some(text) => self.facts.literal_part(text),
            None => self
                .facts
                .value_part(value, expression.span().source_text(self.text)),
        }
    }

    fn read_part(&mut self, expression: &Expression) -> Part {
        let value = self.value(expression);
        self.part(expression, value)
    }

    fn template(&mut self, template: &TemplateLiteral) -> Node {
        let mut parts = Vec::new();
        for (index, literal) in template.quasis.iter().enumerate() {
            parts.push(self.facts.literal_part(&literal.value.raw));
            parts.extend(template.expressions.get(index).map(|it| self.read_part(it)));
        }
        self.facts.join(parts)
    }

    /// A long one is no deep one to whoever wrote it.
    fn sum(&mut self, sum: &BinaryExpression) -> Node {
        let (mut operands, mut first) = (vec![&sum.right], &sum.left);
        while let Expression::BinaryExpression(it) = first
            && it.operator == BinaryOperator::Addition
        {
            operands.push(&it.right);
            first = &it.left;
        }
        operands.push(first);
        let parts = operands
            .into_iter()
            .rev()
            .map(|it| self.read_part(it))
            .collect();
        self.facts.join(parts)
    }
}
