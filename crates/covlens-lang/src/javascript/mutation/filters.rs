//! The reasons to leave code as it is.

use oxc_ast::ast::{Argument, CallExpression, ChainElement, Declaration, Expression, Statement};
use oxc_span::{GetSpan, Span};
use oxc_syntax::operator::{BinaryOperator, UnaryOperator};

use crate::javascript::exports::is_read_by_export_lexer;
use crate::javascript::syntax::declaration_of;
use crate::mutation::logging::is_logging;

/// A callee that is longer holds more than names.
const LONGEST_CALLEE_BYTES: u32 = 200;

/// Compilers and bundlers read the arguments of these.
const LOADERS: [&str; 4] = ["require", "import", "jest", "vi"];

/// Neither the statement nor anything in it is mutated.
pub fn is_left_alone(statement: &Statement, text: &str) -> bool {
    match statement {
        // It has no probes, and its object would see the switches' names.
        Statement::WithStatement(_) => true,
        Statement::IfStatement(it) => holds_tests(&it.test, text),
        Statement::ExpressionStatement(it) => it.expression.is_literal(),
        _ => declaration_of(statement).is_some_and(Declaration::declare),
    }
}

fn holds_tests(condition: &Expression, text: &str) -> bool {
    condition.span().source_text(text) == "import.meta.vitest"
}

/// Neither the expression nor anything in it is mutated.
pub fn is_not_worth_a_test(expression: &Expression, text: &str) -> bool {
    let call = match expression {
        Expression::ImportExpression(_) => return true,
        Expression::UnaryExpression(it) => {
            return it.operator == UnaryOperator::Void && it.argument.is_literal();
        }
        Expression::CallExpression(it) => it,
        Expression::ChainExpression(it) => match &it.expression {
            ChainElement::CallExpression(call) => call,
            _ => return false,
        },
        _ => return false,
    };
    let callee = name_of(&call.callee, text);
    is_logging(callee) || loads_a_module(callee) || is_export_boilerplate(call, text)
}

fn name_of<'s>(callee: &Expression, text: &'s str) -> &'s str {
    let span = callee.span();
    let is_name = span.size() <= LONGEST_CALLEE_BYTES
        && (callee.is_identifier_reference() || callee.is_member_expression());
    if is_name { span.source_text(text) } else { "" }
}

fn loads_a_module(callee: &str) -> bool {
    let first = callee.split('.').next().unwrap_or_default();
    LOADERS.contains(&first) && !callee.contains('(')
}

fn is_export_boilerplate(call: &CallExpression, text: &str) -> bool {
    let marks_module =
        |it: &Argument| matches!(it, Argument::StringLiteral(name) if name.value == "__esModule");
    call.arguments.iter().any(marks_module) || is_read_by_export_lexer(call.span.source_text(text))
}

/// The texts that it gives to an error or a symbol, which are only there for people to read.
pub fn messages_in(expression: &Expression, text: &str) -> Vec<Span> {
    let (callee, arguments) = match expression {
        Expression::NewExpression(it) => (name_of(&it.callee, text), &it.arguments),
        Expression::CallExpression(it) => (name_of(&it.callee, text), &it.arguments),
        _ => return Vec::new(),
    };
    let last_name = callee.rsplit('.').next().unwrap_or_default();
    let is_error = (last_name.ends_with("Error") || last_name.ends_with("Exception"))
        && !last_name.starts_with(char::is_lowercase);
    if !is_error && callee != "Symbol" {
        return Vec::new();
    }
    let values = arguments.iter().filter_map(Argument::as_expression);
    values.filter(|it| is_text(it)).map(GetSpan::span).collect()
}

/// Whether the statement that consists of `effect` may not be removed, though its parts may change.
pub fn must_stay(effect: &Expression, text: &str) -> bool {
    is_not_worth_a_test(effect, text) || calls_super(effect) || declares_an_export(effect, text)
}

/// Without it, a constructor always throws.
fn calls_super(effect: &Expression) -> bool {
    matches!(effect, Expression::CallExpression(it) if it.callee.is_super())
}

/// Node finds these in the text, so it would not see one switched off.
fn declares_an_export(effect: &Expression, text: &str) -> bool {
    let target = match effect {
        Expression::AssignmentExpression(it) => it.left.span(),
        Expression::CallExpression(it) if name_of(&it.callee, text) == "Object.defineProperty" => {
            it.arguments.first().map_or(it.span, GetSpan::span)
        }
        _ => return false,
    };
    let target = target.source_text(text);
    let mut names = target.trim_start_matches("module.").split(['.', '[']);
    names.next() == Some("exports") && names.count() <= 1
}

/// Whether its value is plainly a string.
pub fn is_text(expression: &Expression) -> bool {
    match expression.get_inner_expression() {
        Expression::StringLiteral(_) | Expression::TemplateLiteral(_) => true,
        Expression::BinaryExpression(it) if it.operator == BinaryOperator::Addition => {
            is_text(&it.right) || is_text(&it.left)
        }
        _ => false,
    }
}

/// `x * 1` equals `x / 1`, and nobody would subtract a string by mistake.
pub fn is_idle_or_joins_text(operator: &str, right: &Expression) -> bool {
    let is_number =
        |wanted: f64| matches!(right, Expression::NumericLiteral(it) if it.value == wanted);
    match operator {
        "+" | "+=" => is_number(0.0) || is_text(right),
        "-" | "-=" => is_number(0.0),
        "*" | "*=" | "/" | "/=" => is_number(1.0),
        _ => false,
    }
}

pub fn is_comparison(operator: BinaryOperator) -> bool {
    operator.is_equality() || operator.is_compare()
}

pub fn is_inverted_by_another_edit(condition: &Expression) -> bool {
    match condition.get_inner_expression() {
        Expression::UnaryExpression(it) if it.operator == UnaryOperator::LogicalNot => {
            is_inverted_by_another_edit(&it.argument)
        }
        Expression::BinaryExpression(it) => is_comparison(it.operator),
        other => matches!(other, Expression::BooleanLiteral(_)),
    }
}

/// Or it is empty already.
pub fn is_emptied_by_another_edit(value: &Expression) -> bool {
    let is_constant = matches!(
        value,
        Expression::StringLiteral(_)
            | Expression::TemplateLiteral(_)
            | Expression::NumericLiteral(_)
            | Expression::BooleanLiteral(_)
    );
    is_constant || value.is_null() || value.is_undefined()
}

pub fn is_bare_return(statement: &Statement) -> bool {
    matches!(statement, Statement::ReturnStatement(it) if it.argument.is_none())
}

pub fn is_plain_break(statement: &Statement) -> bool {
    matches!(statement, Statement::BreakStatement(it) if it.label.is_none())
}

pub fn is_plain_continue(statement: &Statement) -> bool {
    matches!(statement, Statement::ContinueStatement(it) if it.label.is_none())
}
