//! The functions given to a call whose variables do not outlast it.

use oxc_ast::ast::CallExpression;
use oxc_span::{GetSpan, Span};

/// Not `map` or `filter`, since streams and parsers have such methods that keep the function.
const LOOPING_METHODS: [&str; 9] = [
    "every",
    "find",
    "findIndex",
    "forEach",
    "reduce",
    "replace",
    "replaceAll",
    "some",
    "sort",
];

/// One that is called on the spot, and so is no more than the body of a loop.
pub fn loop_body(call: &CallExpression) -> Option<Span> {
    let method = call.callee.get_member_expr()?.static_property_name()?;
    function_given_to(call).filter(|_| LOOPING_METHODS.contains(&method))
}

pub fn test_body(call: &CallExpression) -> Option<Span> {
    let is_test = call.callee.is_specific_id("it") || call.callee.is_specific_id("test");
    function_given_to(call).filter(|_| is_test)
}

fn function_given_to(call: &CallExpression) -> Option<Span> {
    let mut given = call.arguments.iter().filter_map(|it| it.as_expression());
    given.find(|it| it.is_function()).map(GetSpan::span)
}
