//! The statements of a test file that rule the tests of other files in the same process.

use oxc_ast::ast::{Expression, Program, Statement};

use super::titles::call_of;

/// Outside of a suite, Mocha runs these around the tests of all files.
const HOOKS: [&str; 8] = [
    "before",
    "after",
    "beforeEach",
    "afterEach",
    "setup",
    "teardown",
    "suiteSetup",
    "suiteTeardown",
];

pub fn has_root_hook(program: &Program) -> bool {
    program.body.iter().any(declares_hook)
}

fn declares_hook(statement: &Statement) -> bool {
    match statement {
        Statement::BlockStatement(it) => it.body.iter().any(declares_hook),
        Statement::IfStatement(it) => {
            declares_hook(&it.consequent) || it.alternate.as_ref().is_some_and(declares_hook)
        }
        _ => call_of(statement).is_some_and(|call| {
            let is_hook = HOOKS.iter().any(|it| call.callee.is_specific_id(it));
            is_hook && !call.arguments.is_empty()
        }),
    }
}

/// As `it.only(…)` does.
pub fn shuts_others_out(statement: &Statement) -> bool {
    call_of(statement).is_some_and(|call| {
        matches!(&call.callee, Expression::StaticMemberExpression(it) if it.property.name == "only")
    })
}
