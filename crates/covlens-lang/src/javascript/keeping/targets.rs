//! The variable or field that an expression stands for.

use oxc_ast::ast::{
    AssignmentTarget, AssignmentTargetMaybeDefault, AssignmentTargetProperty, Expression,
    MemberExpression, SimpleAssignmentTarget,
};

use crate::keepers::Target;

/// The usual names for `this` in a closure.
const RECEIVER_ALIASES: [&str; 3] = ["self", "that", "_this"];

fn variable(name: &str) -> Target<'_> {
    Target {
        root: name,
        field: name,
        is_receiver: name == "this" || RECEIVER_ALIASES.contains(&name),
        is_entry: false,
    }
}

pub fn entry_of(collection: Option<Target<'_>>) -> Option<Target<'_>> {
    collection.map(|it| Target {
        is_entry: true,
        ..it
    })
}

pub fn of_expression<'a>(expression: &Expression<'a>) -> Option<Target<'a>> {
    let expression = expression.get_inner_expression();
    match expression {
        Expression::Identifier(it) => Some(variable(it.name.as_str())),
        Expression::ThisExpression(_) => Some(variable("this")),
        Expression::ChainExpression(it) => of_member(it.expression.member_expression()?),
        // An entry of a map is part of the map.
        Expression::CallExpression(call) => {
            let method = call.callee.get_member_expr()?;
            let is_lookup = method.static_property_name() == Some("get");
            entry_of(of_expression(method.object())).filter(|_| is_lookup)
        }
        _ => of_member(expression.as_member_expression()?),
    }
}

pub fn of_assignment<'a>(target: &SimpleAssignmentTarget<'a>) -> Option<Target<'a>> {
    match target {
        SimpleAssignmentTarget::AssignmentTargetIdentifier(it) => Some(variable(it.name.as_str())),
        _ => match target.as_member_expression() {
            Some(member) => of_member(member),
            None => of_expression(target.get_expression()?),
        },
    }
}

/// All that an assignment stores into, which are several in `[a, b] = pair`.
pub fn of_pattern<'a>(pattern: &AssignmentTarget<'a>) -> Vec<Target<'a>> {
    let of_element = |element: &AssignmentTargetMaybeDefault<'a>| match element {
        AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => of_pattern(&it.binding),
        _ => of_pattern(element.to_assignment_target()),
    };
    let of_property = |property: &AssignmentTargetProperty<'a>| match property {
        AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
            vec![variable(it.binding.name.as_str())]
        }
        AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => of_element(&it.binding),
    };
    let (mut targets, rest): (Vec<_>, _) = match pattern {
        AssignmentTarget::ArrayAssignmentTarget(it) => (
            it.elements.iter().flatten().flat_map(of_element).collect(),
            &it.rest,
        ),
        AssignmentTarget::ObjectAssignmentTarget(it) => (
            it.properties.iter().flat_map(of_property).collect(),
            &it.rest,
        ),
        _ => return Vec::from_iter(of_assignment(pattern.to_simple_assignment_target())),
    };
    targets.extend(rest.iter().flat_map(|it| of_pattern(&it.target)));
    targets
}

fn of_member<'a>(member: &MemberExpression<'a>) -> Option<Target<'a>> {
    let object = of_expression(member.object())?;
    let name = match member {
        MemberExpression::PrivateFieldExpression(it) => Some(it.field.name.as_str()),
        _ => member.static_property_name(),
    };
    // An empty list is one that has no value yet.
    let name = name.filter(|name| !matches!(*name, "length" | "size"));
    Some(Target {
        field: name.unwrap_or(object.field),
        is_entry: object.is_entry || name.is_none(),
        ..object
    })
}
