//! Questions about the syntax tree.

use std::ops::Range;

use ruff_python_ast::{ExceptHandler, Expr, Number, Stmt, StmtMatch};
use ruff_text_size::{Ranged, TextSize};

pub fn docstring(body: &[Stmt]) -> Option<&Stmt> {
    let is_string = |it: &&Stmt| matches!(it, Stmt::Expr(it) if it.value.is_string_literal_expr());
    body.first().filter(is_string)
}

pub fn without_docstring(body: &[Stmt]) -> &[Stmt] {
    &body[usize::from(docstring(body).is_some())..]
}

pub fn is_future_import(statement: &&Stmt) -> bool {
    let import = statement.as_import_from_stmt();
    import.is_some_and(|it| it.level == 0 && it.module.as_deref() == Some("__future__"))
}

/// A body of only `...`: an overload or a protocol's method, which nobody calls.
pub fn is_stub(body: &[Stmt]) -> bool {
    matches!(body, [Stmt::Expr(only)] if only.value.is_ellipsis_literal_expr())
}

pub fn is_type_checking(test: &Expr) -> bool {
    match test {
        Expr::Name(name) => name.id == "TYPE_CHECKING",
        Expr::Attribute(attribute) => attribute.attr.as_str() == "TYPE_CHECKING",
        _ => false,
    }
}

pub fn is_always_true(test: &Expr) -> bool {
    match test {
        Expr::BooleanLiteral(literal) => literal.value,
        Expr::NumberLiteral(literal) => matches!(&literal.value, Number::Int(int) if *int != 0),
        _ => false,
    }
}

pub fn matches_anything(selection: &StmtMatch) -> bool {
    let mut cases = selection.cases.iter();
    cases.any(|case| case.guard.is_none() && case.pattern.is_irrefutable())
}

/// A declaration for the compiler alone.
pub fn runs_nothing(statement: &Stmt, in_function: bool) -> bool {
    match statement {
        Stmt::Global(_) | Stmt::Nonlocal(_) => true,
        Stmt::AnnAssign(it) => in_function && it.value.is_none() && it.target.is_name_expr(),
        _ => false,
    }
}

/// Whether control always goes straight on to the next statement.
pub fn cannot_raise(statement: &Stmt, in_function: bool) -> bool {
    match statement {
        Stmt::Pass(_) => true,
        Stmt::Expr(it) => is_plain_value(&it.value),
        Stmt::Assign(it) => {
            in_function && it.targets.iter().all(Expr::is_name_expr) && is_plain_value(&it.value)
        }
        _ => false,
    }
}

fn is_plain_value(expression: &Expr) -> bool {
    match expression {
        Expr::List(list) => list.iter().all(is_plain_value),
        Expr::Tuple(tuple) => tuple.iter().all(is_plain_value),
        Expr::Dict(dict) => dict.is_empty(),
        other => other.is_literal_expr(),
    }
}

/// Whether control never falls off the end of the block.
pub fn jumps_away(body: &[Stmt]) -> bool {
    matches!(
        body.last(),
        Some(Stmt::Return(_) | Stmt::Raise(_) | Stmt::Break(_) | Stmt::Continue(_))
    )
}

/// Whether the body of a loop holds a `break` of that loop.
pub fn may_break(body: &[Stmt]) -> bool {
    body.iter().any(|statement| match statement {
        Stmt::Break(_) => true,
        Stmt::For(inner) => may_break(&inner.orelse),
        Stmt::While(inner) => may_break(&inner.orelse),
        Stmt::With(with) => may_break(&with.body),
        Stmt::Match(selection) => selection.cases.iter().any(|case| may_break(&case.body)),
        Stmt::If(chain) => {
            let mut clauses = chain.elif_else_clauses.iter();
            may_break(&chain.body) || clauses.any(|clause| may_break(&clause.body))
        }
        Stmt::Try(attempt) => {
            let mut handlers = attempt.handlers.iter();
            may_break(&attempt.body)
                || handlers.any(|ExceptHandler::ExceptHandler(handler)| may_break(&handler.body))
                || may_break(&attempt.orelse)
                || may_break(&attempt.finalbody)
        }
        _ => false,
    })
}

/// Where the first block of a compound statement starts.
pub fn first_block_start(statement: &Stmt) -> Option<TextSize> {
    let body = match statement {
        Stmt::FunctionDef(it) => &it.body,
        Stmt::ClassDef(it) => &it.body,
        Stmt::For(it) => &it.body,
        Stmt::While(it) => &it.body,
        Stmt::If(it) => &it.body,
        Stmt::With(it) => &it.body,
        Stmt::Try(it) => &it.body,
        Stmt::Match(it) => return it.cases.first().map(Ranged::start),
        _ => return None,
    };
    body.first().map(Ranged::start)
}

/// The part of an expression that is evaluated before any other.
pub fn evaluated_first(expression: &Expr) -> Option<&Expr> {
    match expression {
        Expr::UnaryOp(it) => Some(&it.operand),
        Expr::BinOp(it) => Some(&it.left),
        Expr::Compare(it) => Some(&it.left),
        Expr::Named(it) => Some(&it.value),
        Expr::Attribute(it) => Some(&it.value),
        Expr::Subscript(it) => Some(&it.value),
        Expr::Call(it) => Some(&it.func),
        Expr::Await(it) => Some(&it.value),
        Expr::Yield(it) => it.value.as_deref(),
        _ => None,
    }
}

/// An `and` or `or`, perhaps negated. As an operand it is no condition itself: its operands are.
pub fn is_short_circuit(expression: &Expr) -> bool {
    match expression {
        Expr::BoolOp(_) => true,
        Expr::UnaryOp(it) => it.op.is_not() && is_short_circuit(&it.operand),
        _ => false,
    }
}

pub fn bytes_of(node: impl Ranged) -> Range<u32> {
    node.start().into()..node.end().into()
}
