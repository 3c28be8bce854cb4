//! Functions whose results a library keeps, as in `const f = memoize(g)`.

use std::collections::HashMap;

use oxc_ast::ast::{ArrowFunctionBody, Decorator, Expression, Function, FunctionBody};
use oxc_span::{GetSpan, Span};

use super::targets;
use crate::javascript::syntax::{extent, runs};
use crate::keepers::{KeeperFinder, sounds_like_a_cache};

/// Each file that uses a default export has a name of its own for it, and one of these words.
const DEFAULT_EXPORT_USERS: [&str; 2] = ["import", "require"];

#[derive(Clone, Copy)]
struct Code {
    span: Span,
    first_statement: Option<u32>,
}

struct Wrapper<'a> {
    name: &'a str,
    code: Code,
    /// The name of the function that it wraps, which may be declared further down.
    wrapped: Option<&'a str>,
}

#[derive(Default)]
pub struct Wrappers<'a> {
    found: Vec<Wrapper<'a>>,
    functions: HashMap<&'a str, Vec<Code>>,
}

impl<'a> Wrappers<'a> {
    pub fn see_function(&mut self, function: &Function<'a>) {
        if let Some(id) = &function.id {
            let namesakes = self.functions.entry(id.name.as_str()).or_default();
            namesakes.push(code_of_function(function));
        }
    }

    /// `value` is put in a variable or a field of this name.
    pub fn see_value(&mut self, name: &'a str, value: &Expression<'a>) {
        if let Some(code) = code_of(value) {
            self.functions.entry(name).or_default().push(code);
        }
        let Expression::CallExpression(call) = value.get_inner_expression() else {
            return;
        };
        let Some(given) = call.arguments.first().and_then(|it| it.as_expression()) else {
            return;
        };
        if !is_cache(&call.callee) {
            return;
        }
        let (inline, wrapped) = (code_of(given), targets::of_expression(given));
        if inline.is_some() || wrapped.is_some() {
            let code = Code {
                span: call.span,
                first_statement: inline.and_then(|it| it.first_statement),
            };
            let wrapped = wrapped.map(|it| it.field);
            self.found.push(Wrapper {
                name,
                code,
                wrapped,
            });
        }
    }

    pub fn see_method(&mut self, name: &'a str, decorators: &[Decorator], method: &Function) {
        if decorators.iter().any(|it| is_cache(&it.expression)) {
            self.found.push(Wrapper {
                name,
                code: code_of_function(method),
                wrapped: None,
            });
        }
    }

    pub fn add_to(self, finder: &mut KeeperFinder) {
        for wrapper in &self.found {
            let declared = wrapper.wrapped.and_then(|name| self.functions.get(name));
            let names = match wrapper.name {
                "default" | "exports" => &DEFAULT_EXPORT_USERS[..],
                _ => &[wrapper.name],
            };
            for code in declared.map_or(&[wrapper.code][..], Vec::as_slice) {
                for name in names {
                    finder.wrapper(code.span.start..code.span.end, name, code.first_statement);
                }
            }
        }
    }
}

fn is_cache(callee: &Expression) -> bool {
    match callee.get_inner_expression() {
        // It was given its options first.
        Expression::CallExpression(call) => is_cache(&call.callee),
        // Compilers call an import as `(0, module.name)()`.
        Expression::SequenceExpression(it) => it.expressions.last().is_some_and(is_cache),
        other => targets::of_expression(other).is_some_and(|it| sounds_like_a_cache(it.field)),
    }
}

fn code_of(value: &Expression) -> Option<Code> {
    match value.get_inner_expression() {
        Expression::FunctionExpression(it) => Some(code_of_function(it)),
        Expression::ArrowFunctionExpression(it) => Some(Code {
            span: it.span,
            first_statement: match &it.body {
                ArrowFunctionBody::FunctionBody(body) => first_statement(body),
                expression => Some(expression.span().start),
            },
        }),
        _ => None,
    }
}

fn code_of_function(function: &Function) -> Code {
    Code {
        span: function.span,
        first_statement: function.body.as_deref().and_then(first_statement),
    }
}

fn first_statement(body: &FunctionBody) -> Option<u32> {
    let first = body.statements.iter().find(|it| runs(it))?;
    Some(extent(first).start)
}
