//! What a condition asks about a place that may keep a value.

use oxc_ast::ast::{BinaryExpression, BinaryOperator, Expression, UnaryOperator};

use super::targets;
use crate::keepers::Target;

/// Each place with whether the condition is true while that has no value.
type Questions<'a> = Vec<(Target<'a>, bool)>;

pub fn asked_by<'a>(condition: &Expression<'a>) -> Questions<'a> {
    match condition.get_inner_expression() {
        Expression::UnaryExpression(it) => match it.operator {
            UnaryOperator::LogicalNot => negated(asked_by(&it.argument)),
            UnaryOperator::Typeof => asked_by(&it.argument),
            _ => Vec::new(),
        },
        Expression::LogicalExpression(it) => [asked_by(&it.left), asked_by(&it.right)].concat(),
        Expression::BinaryExpression(it) => asked_by_comparison(it),
        other => about(targets::of_expression(other)),
    }
}

/// As in `a = a || make()`.
pub fn is_fallback_for(value: &Expression, field: &str) -> bool {
    let asked = match value.get_inner_expression() {
        Expression::LogicalExpression(it) => asked_by(&it.left),
        Expression::ConditionalExpression(it) => asked_by(&it.test),
        _ => Vec::new(),
    };
    asked.iter().any(|(target, _)| target.field == field)
}

fn asked_by_comparison<'a>(it: &BinaryExpression<'a>) -> Questions<'a> {
    let sides = [(&it.left, &it.right), (&it.right, &it.left)].into_iter();
    let subjects = sides.filter(|(_, other)| means_nothing_yet(other));
    let asked = || {
        subjects
            .flat_map(|(subject, _)| asked_by(subject))
            .collect()
    };
    match it.operator {
        BinaryOperator::Equality | BinaryOperator::StrictEquality => negated(asked()),
        BinaryOperator::Inequality | BinaryOperator::StrictInequality => asked(),
        BinaryOperator::In => {
            let holder = targets::of_expression(&it.right);
            let named = match &it.left {
                Expression::StringLiteral(key) => holder.map(|it| Target {
                    field: key.value.as_str(),
                    ..it
                }),
                _ => None,
            };
            [about(named), about(targets::entry_of(holder))].concat()
        }
        _ => Vec::new(),
    }
}

fn means_nothing_yet(value: &Expression) -> bool {
    value.is_null_or_undefined()
        || value.is_void()
        || value.is_number_0()
        || value.is_specific_string_literal("undefined")
}

fn about(place: Option<Target<'_>>) -> Questions<'_> {
    Vec::from_iter(place.map(|it| (it, false)))
}

fn negated(questions: Questions<'_>) -> Questions<'_> {
    questions
        .into_iter()
        .map(|(place, answer)| (place, !answer))
        .collect()
}

/// The object's own fields that a condition reads, as in `this.dirty || now() > this.deadline`.
pub fn own_fields_in<'a>(condition: &Expression<'a>) -> Vec<&'a str> {
    match condition.get_inner_expression() {
        Expression::LogicalExpression(it) => {
            [own_fields_in(&it.left), own_fields_in(&it.right)].concat()
        }
        Expression::BinaryExpression(it) => {
            [own_fields_in(&it.left), own_fields_in(&it.right)].concat()
        }
        other => {
            let own = targets::of_expression(other).filter(|it| it.is_receiver && !it.is_entry);
            Vec::from_iter(own.map(|it| it.field))
        }
    }
}
