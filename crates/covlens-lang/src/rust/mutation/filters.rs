//! Code that is not worth a test, and edits that plainly change nothing or cannot compile.

use ra_ap_syntax::SyntaxKind::*;
use ra_ap_syntax::SyntaxNode;
use ra_ap_syntax::ast::{self, AstNode};

use crate::mutation::logging::is_logging;
use crate::rust::{attributes, syntax};

const LOGGING_MACROS: [&str; 7] = ["trace", "debug", "info", "warn", "error", "log", "dbg"];

/// Their arguments are a matter of speed, or the text of a panic.
const HINTS: [&str; 7] = [
    "with_capacity",
    "reserve",
    "reserve_exact",
    "shrink_to_fit",
    "expect",
    "expect_err",
    "drop",
];

pub fn is_left_alone(node: &SyntaxNode) -> bool {
    match node.kind() {
        CONST | STATIC => syntax::name(node).is_none() || attributes::is_only_for_tests(node),
        MACRO_EXPR | MACRO_CALL | MACRO_RULES | ASM_EXPR => true,
        FN if syntax::name(node).is_some_and(|it| it == "size_hint") => true,
        SOURCE_FILE | MODULE | IMPL | FN | EXPR_STMT | LET_STMT | MATCH_ARM => {
            attributes::is_only_for_tests(node)
        }
        ARG_LIST => node.parent().is_some_and(|it| is_hint(&it) || logs(&it)),
        IF_EXPR => only_logs(node),
        kind => ast::Type::can_cast(kind) || syntax::is_constant_context(node),
    }
}

pub fn is_hint(call: &SyntaxNode) -> bool {
    let name = match call.kind() {
        METHOD_CALL_EXPR => syntax::child(call, NAME_REF),
        CALL_EXPR => syntax::operands(call).next(),
        _ => None,
    };
    let name = name.and_then(|it| it.last_token());
    name.is_some_and(|it| HINTS.contains(&it.text()))
}

pub fn logs(expression: &SyntaxNode) -> bool {
    if let Some(name) = syntax::macro_name(expression) {
        return LOGGING_MACROS.contains(&&*name);
    }
    let method =
        syntax::child(expression, NAME_REF).filter(|_| expression.kind() == METHOD_CALL_EXPR);
    let receiver = syntax::operands(expression)
        .next()
        .and_then(|it| it.last_token());
    (receiver.zip(method))
        .is_some_and(|(receiver, method)| is_logging(&format!("{receiver}.{method}")))
}

fn only_logs(choice: &SyntaxNode) -> bool {
    let [_, then] = &Vec::from_iter(syntax::operands(choice))[..] else {
        return false;
    };
    let statements = syntax::statements(then);
    !statements.is_empty() && statements.iter().all(|it| logs(&syntax::core(it)))
}

/// Whether a literal has this value, in any type.
pub fn is_number(node: &SyntaxNode, value: u128) -> bool {
    match ast::Literal::cast(node.clone()).map(|it| it.kind()) {
        Some(ast::LiteralKind::IntNumber(number)) => number.value() == Ok(value),
        Some(ast::LiteralKind::FloatNumber(number)) => {
            number.value_string().parse() == Ok(value as f64)
        }
        _ => false,
    }
}

/// As in `x + 0`, `x * 1` and `text + "…"`.
pub fn keeps_operator(operator: &str, right: &SyntaxNode) -> bool {
    let is_text = || right.kind() == REF_EXPR || syntax::token(right, STRING).is_some();
    match operator.trim_end_matches('=') {
        "+" => is_number(right, 0) || is_text(),
        "-" => is_number(right, 0),
        "*" | "/" => is_number(right, 1),
        _ => false,
    }
}
