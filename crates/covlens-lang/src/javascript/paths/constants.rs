//! What can be told of a value without running the code.

use std::collections::HashSet;

use oxc_ast::ast::{
    AssignmentOperator, AssignmentTarget, BindingIdentifier, Declaration, Expression,
    LogicalOperator, Program, UnaryOperator, VariableDeclaration, VariableDeclarator,
};
use oxc_ast_visit::{Visit, walk};

use crate::MAX_NESTING;
use crate::javascript::syntax::declaration_of;
use crate::paths::{Constant, Constants, Test};

/// The top-level `const`s with a literal value, unless their names are bound elsewhere too.
pub fn of_file(program: &Program) -> Constants {
    let mut constants = Constants::new();
    for statement in &program.body {
        if let Some(Declaration::VariableDeclaration(it)) = declaration_of(statement)
            && it.kind.is_const()
        {
            constants.extend(it.declarations.iter().filter_map(initial_value));
        }
    }
    if !constants.is_empty() {
        let mut namesakes = Namesakes {
            constants: &mut constants,
            seen: HashSet::new(),
            depth: 0,
        };
        namesakes.visit_program(program);
    }
    constants
}

struct Namesakes<'c> {
    constants: &'c mut Constants,
    seen: HashSet<String>,
    depth: usize,
}

impl<'a> Visit<'a> for Namesakes<'_> {
    fn visit_binding_identifier(&mut self, it: &BindingIdentifier<'a>) {
        let name = it.name.as_str();
        if self.constants.contains_key(name) && !self.seen.insert(name.to_owned()) {
            self.constants.remove(name);
        }
    }

    fn visit_expression(&mut self, it: &Expression<'a>) {
        self.depth += 1;
        if self.depth <= MAX_NESTING {
            walk::walk_expression(self, it);
        }
        self.depth -= 1;
    }
}

pub fn test_of(expression: &Expression) -> Test {
    test_within(expression, MAX_NESTING)
}

fn test_within(expression: &Expression, depth: usize) -> Test {
    let inner = |operand| test_within(operand, depth - 1);
    match expression.get_inner_expression() {
        _ if depth == 0 => Test::Unknown,
        Expression::Identifier(it) => Test::Name(it.name.to_string()),
        Expression::UnaryExpression(it) if it.operator == UnaryOperator::LogicalNot => {
            Test::Not(inner(&it.argument).into())
        }
        Expression::LogicalExpression(it) => match it.operator {
            LogicalOperator::And => Test::All(vec![inner(&it.left), inner(&it.right)]),
            LogicalOperator::Or => Test::Any(vec![inner(&it.left), inner(&it.right)]),
            LogicalOperator::Coalesce => Test::Unknown,
        },
        Expression::BinaryExpression(it) => {
            Test::comparing(inner(&it.left), it.operator.as_str(), inner(&it.right))
        }
        other => constant_of(other).map_or(Test::Unknown, Test::Constant),
    }
}

fn constant_of(expression: &Expression) -> Option<Constant> {
    Some(match expression.get_inner_expression() {
        Expression::BooleanLiteral(it) => Constant::Truth(it.value),
        Expression::NullLiteral(_) => Constant::Truth(false),
        Expression::StringLiteral(it) => Constant::Truth(!it.value.is_empty()),
        Expression::UnaryExpression(it) if it.operator == UnaryOperator::UnaryNegation => {
            Constant::Integer(-integer_of(&it.argument)?)
        }
        other => Constant::Integer(integer_of(other)?),
    })
}

fn integer_of(expression: &Expression) -> Option<i64> {
    let Expression::NumericLiteral(literal) = expression else {
        return None;
    };
    let integer = literal.value as i32;
    (f64::from(integer) == literal.value).then_some(integer.into())
}

fn initial_value(declarator: &VariableDeclarator) -> Option<(String, Constant)> {
    let name = declarator.id.get_identifier_name()?;
    Some((name.to_string(), constant_of(declarator.init.as_ref()?)?))
}

/// `None` unless it gives only literals to plain names.
pub fn declared_by(declaration: &VariableDeclaration) -> Option<Vec<(String, Constant)>> {
    declaration.declarations.iter().map(initial_value).collect()
}

pub fn assigned_by(expression: &Expression) -> Option<Vec<(String, Constant)>> {
    let Expression::AssignmentExpression(it) = expression else {
        return None;
    };
    let AssignmentTarget::AssignmentTargetIdentifier(name) = &it.left else {
        return None;
    };
    let value = constant_of(&it.right).filter(|_| it.operator == AssignmentOperator::Assign)?;
    Some(vec![(name.name.to_string(), value)])
}

pub fn has_items(iterable: &Expression) -> Option<bool> {
    let Expression::ArrayExpression(array) = iterable.get_inner_expression() else {
        return None;
    };
    let has_plain_item = array.elements.iter().any(|it| !it.is_spread());
    (has_plain_item || array.elements.is_empty()).then_some(has_plain_item)
}
