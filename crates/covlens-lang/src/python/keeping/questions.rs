//! What a condition asks about a place that may keep a value.

use ruff_python_ast::{CmpOp, Expr, ExprCall};

pub struct Question<'a> {
    pub root: &'a str,
    pub field: &'a str,
    /// Whether it is about one entry of a table.
    pub is_lookup: bool,
    pub is_true_without_value: bool,
}

/// The last name in `a.b[k]` or `a.b(x)`.
pub fn last_name(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => Some(attribute.attr.as_str()),
        Expr::Subscript(subscript) => last_name(&subscript.value),
        Expr::Call(call) => last_name(&call.func),
        _ => None,
    }
}

pub fn first_name(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => first_name(&attribute.value),
        Expr::Subscript(subscript) => first_name(&subscript.value),
        Expr::Call(call) => first_name(&call.func),
        _ => None,
    }
}

pub fn asked_by(condition: &Expr) -> Vec<Question<'_>> {
    match condition {
        Expr::UnaryOp(negation) => negated(asked_by(&negation.operand)),
        Expr::BoolOp(operation) => operation.values.iter().flat_map(asked_by).collect(),
        Expr::Named(named) => asked_by(&named.value),
        Expr::Compare(comparison) => {
            let (left, right) = (&comparison.left, &comparison.comparators[0]);
            let is_empty = right.is_none_literal_expr() || right.is_number_literal_expr();
            match comparison.ops[0] {
                CmpOp::Is => negated(asked_by(left)),
                CmpOp::Eq if is_empty => negated(asked_by(left)),
                CmpOp::IsNot => asked_by(left),
                CmpOp::NotEq if is_empty => asked_by(left),
                CmpOp::In => about(right, true),
                CmpOp::NotIn => negated(about(right, true)),
                _ => Vec::new(),
            }
        }
        Expr::Call(call) => asked_by_call(call).unwrap_or_default(),
        place => about(place, place.is_subscript_expr()),
    }
}

fn asked_by_call(call: &ExprCall) -> Option<Vec<Question<'_>>> {
    let arguments = &call.arguments.args;
    match (last_name(&call.func)?, &*call.func) {
        ("get" | "setdefault", Expr::Attribute(method)) => Some(about(&method.value, true)),
        ("len", _) => Some(asked_by(arguments.first()?)),
        ("hasattr" | "getattr", _) => {
            let name = arguments.get(1)?.as_string_literal_expr();
            let mut question = about(&arguments[0], name.is_none()).pop()?;
            question.field = name.map_or(question.field, |it| it.value.to_str());
            Some(vec![question])
        }
        _ => None,
    }
}

fn about(place: &Expr, is_lookup: bool) -> Vec<Question<'_>> {
    let names = first_name(place).zip(last_name(place));
    Vec::from_iter(names.map(|(root, field)| Question {
        root,
        field,
        is_lookup,
        is_true_without_value: false,
    }))
}

fn negated(mut questions: Vec<Question>) -> Vec<Question> {
    for question in &mut questions {
        question.is_true_without_value ^= true;
    }
    questions
}

/// The object's own fields that a condition reads, as in `self.dirty or now() > self.deadline`.
pub fn own_fields_in(condition: &Expr) -> Vec<&str> {
    match condition {
        Expr::BoolOp(operation) => operation.values.iter().flat_map(own_fields_in).collect(),
        Expr::BinOp(it) => [own_fields_in(&it.left), own_fields_in(&it.right)].concat(),
        Expr::Compare(it) => it
            .comparators
            .iter()
            .chain([&*it.left])
            .flat_map(own_fields_in)
            .collect(),
        Expr::Attribute(field) if last_name(&field.value) == Some("self") => {
            vec![field.attr.as_str()]
        }
        _ => Vec::new(),
    }
}
