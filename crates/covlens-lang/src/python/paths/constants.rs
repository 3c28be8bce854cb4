//! What can be told of a value without running the code.

use ruff_python_ast::{BoolOp, Expr, ExprCall, Number, StmtAssign, UnaryOp};

use crate::paths::{Constant, Test};

pub fn test_of(expression: &Expr) -> Test {
    match expression {
        Expr::Name(name) => Test::Name(name.id.to_string()),
        Expr::UnaryOp(it) if it.op == UnaryOp::Not => Test::Not(test_of(&it.operand).into()),
        Expr::BoolOp(it) => {
            let operands = it.values.iter().map(test_of).collect();
            match it.op {
                BoolOp::And => Test::All(operands),
                BoolOp::Or => Test::Any(operands),
            }
        }
        Expr::Compare(it) if it.ops.len() == 1 => {
            let (left, right) = (test_of(&it.left), test_of(&it.comparators[0]));
            Test::comparing(left, it.ops[0].as_str(), right)
        }
        other => constant_of(other).map_or(Test::Unknown, Test::Constant),
    }
}

fn constant_of(expression: &Expr) -> Option<Constant> {
    Some(match expression {
        Expr::BooleanLiteral(it) => Constant::Integer(it.value.into()),
        Expr::NoneLiteral(_) => Constant::Truth(false),
        Expr::StringLiteral(it) => Constant::Truth(!it.value.is_empty()),
        other => Constant::Integer(integer_of(other)?),
    })
}

fn integer_of(expression: &Expr) -> Option<i64> {
    match expression {
        Expr::NumberLiteral(it) => match &it.value {
            Number::Int(integer) => integer.as_i64(),
            _ => None,
        },
        Expr::UnaryOp(it) if it.op == UnaryOp::USub => Some(-integer_of(&it.operand)?),
        _ => None,
    }
}

/// `None` unless it gives a literal to plain names.
pub fn assigned_by(assignment: &StmtAssign) -> Option<Vec<(String, Constant)>> {
    let value = constant_of(&assignment.value)?;
    let targets = assignment.targets.iter();
    targets
        .map(|target| Some((target.as_name_expr()?.id.to_string(), value)))
        .collect()
}

pub fn has_items(iterable: &Expr) -> Option<bool> {
    let items = match iterable {
        Expr::List(it) => &it.elts,
        Expr::Tuple(it) => &it.elts,
        Expr::Set(it) => &it.elts,
        Expr::StringLiteral(it) => return Some(!it.value.is_empty()),
        Expr::Call(call) => return range_has_items(call),
        _ => return None,
    };
    let has_plain_item = items.iter().any(|it| !it.is_starred_expr());
    (has_plain_item || items.is_empty()).then_some(has_plain_item)
}

fn range_has_items(call: &ExprCall) -> Option<bool> {
    call.func.as_name_expr().filter(|it| it.id == "range")?;
    let bounds: Option<Vec<i64>> = call.arguments.args.iter().map(integer_of).collect();
    match bounds?[..] {
        [end] => Some(end > 0),
        [start, end, step] if step < 0 => Some(start > end),
        [start, end] | [start, end, _] => Some(start < end),
        _ => None,
    }
}
