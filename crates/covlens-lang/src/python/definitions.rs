//! What a definition declares, and who can tell that it has changed.

use ruff_python_ast::{AnyNodeRef, Expr, ExprContext, Stmt, StmtFunctionDef};
use ruff_text_size::Ranged;

use super::syntax;

/// Code with one of these may go through all that a module defines.
const REFLECTION: [&str; 5] = ["dir(", "vars(", "globals(", "getmembers", "__dict__"];
const DOCSTRING_READERS: [&str; 3] = ["__doc__", "getdoc", "pydoc"];
/// Calls by which a file of tests only sees to its own imports.
const OWN_CONCERNS: [&str; 2] = ["sys.path.", "pytest.importorskip("];
const BUILT_IN_TYPES: [&str; 10] = [
    "bool", "bytes", "dict", "float", "int", "list", "object", "set", "str", "tuple",
];

pub fn defers_annotations(module: &[Stmt]) -> bool {
    let futures = module.iter().filter(syntax::is_future_import);
    let imports = futures.filter_map(Stmt::as_import_from_stmt);
    let mut features = imports.flat_map(|import| &import.names);
    features.any(|feature| feature.name.as_str() == "annotations")
}

/// The words by which code can notice a function or method. None if defining it may run any code,
/// or fail.
pub fn function_knowers(function: &StmtFunctionDef, defers_annotations: bool) -> Vec<String> {
    let parameters = || function.parameters.iter();
    let mut defaults = parameters().filter_map(|it| it.default());
    let annotations = parameters().filter_map(|it| it.annotation());
    let mut annotations = annotations.chain(function.returns.as_deref());
    let name = function.name.as_str();
    let is_inert = function.decorator_list.is_empty()
        && !name.starts_with("__")
        && !name.starts_with("pytest_")
        && defaults.all(Expr::is_literal_expr)
        && (defers_annotations || annotations.all(is_built_in_type));
    let words = [name].into_iter().chain(REFLECTION);
    words.filter(|_| is_inert).map(str::to_owned).collect()
}

fn is_built_in_type(annotation: &Expr) -> bool {
    match annotation {
        Expr::Name(name) => BUILT_IN_TYPES.contains(&name.id.as_str()),
        other => other.is_literal_expr(),
    }
}

pub fn docstring_readers(docstring: &str) -> Vec<String> {
    let doctest = docstring.contains(">>>").then_some("doctest");
    let words = DOCSTRING_READERS.into_iter().chain(doctest);
    words.map(str::to_owned).collect()
}

/// Decorators and base classes make help texts and schemas out of docstrings.
pub fn hands_over_docstring(owner: &Stmt) -> bool {
    match owner {
        Stmt::FunctionDef(function) => {
            let mut decorators = function.decorator_list.iter();
            !decorators.all(|it| is_built_in_decorator(&it.expression))
        }
        Stmt::ClassDef(class) => {
            let has_bases = class.arguments.as_ref().is_some_and(|it| !it.is_empty());
            has_bases || !class.decorator_list.is_empty()
        }
        _ => false,
    }
}

fn is_built_in_decorator(decorator: &Expr) -> bool {
    let name = decorator.as_name_expr().map(|name| name.id.as_str());
    matches!(name, Some("property" | "staticmethod" | "classmethod"))
}

/// The name of a test, or of a class of tests.
pub fn test_title<'a>(text: &str, statement: &'a Stmt) -> Option<&'a str> {
    match statement {
        Stmt::FunctionDef(function) => {
            let mut decorators = function.decorator_list.iter();
            let is_fixture = decorators.any(|it| {
                text[it.expression.range()]
                    .split('(')
                    .next()
                    .is_some_and(|it| it.ends_with("fixture"))
            });
            (function.name.starts_with("test") && !is_fixture).then_some(function.name.as_str())
        }
        Stmt::ClassDef(class) => {
            let has_tests = class.body.iter().any(|it| test_title(text, it).is_some());
            has_tests.then_some(class.name.as_str())
        }
        _ => None,
    }
}

/// Whether a top-level statement is there to change something outside its module.
pub fn has_outside_effect(text: &str, statement: &Stmt) -> bool {
    let is_outside = |target: &Expr| match target {
        Expr::Name(name) => name.id == "pytest_plugins",
        other => other.is_attribute_expr() || other.is_subscript_expr(),
    };
    match statement {
        Stmt::Expr(it) => {
            let call = &text[it.range()];
            it.value.is_call_expr() && !OWN_CONCERNS.iter().any(|start| call.starts_with(start))
        }
        Stmt::Assign(assignment) => assignment.targets.iter().any(is_outside),
        Stmt::AugAssign(assignment) => is_outside(&assignment.target),
        _ => false,
    }
}

/// The name that a node makes local to the function that it stands in.
pub fn name_bound_by<'a>(node: AnyNodeRef<'a>) -> Option<&'a str> {
    let name = match node {
        AnyNodeRef::ExprName(name) if name.ctx != ExprContext::Load => return Some(&name.id),
        AnyNodeRef::StmtFunctionDef(function) => &function.name,
        AnyNodeRef::StmtClassDef(class) => &class.name,
        AnyNodeRef::Alias(alias) => alias.asname.as_ref().unwrap_or(&alias.name),
        AnyNodeRef::ExceptHandlerExceptHandler(handler) => handler.name.as_ref()?,
        AnyNodeRef::PatternMatchAs(pattern) => pattern.name.as_ref()?,
        AnyNodeRef::PatternMatchStar(pattern) => pattern.name.as_ref()?,
        AnyNodeRef::PatternMatchMapping(pattern) => pattern.rest.as_ref()?,
        _ => return None,
    };
    name.as_str().split('.').next()
}
