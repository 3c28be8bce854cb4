//! Code that is not worth a test, and mutants that are plainly equivalent or plainly fatal.

use ruff_python_ast::helpers::{any_over_expr, is_dunder, map_callable};
use ruff_python_ast::{Expr, ExprCall, Keyword, Number, Operator, Stmt, StmtIf};
use ruff_text_size::Ranged;

use crate::mutation::logging::is_logging;

const TYPE_MAKERS: [&str; 7] = [
    "TypeVar",
    "TypeVarTuple",
    "ParamSpec",
    "NewType",
    "TypedDict",
    "TypeAliasType",
    "ForwardRef",
];
const TYPE_FORMS: [&str; 12] = [
    "Literal", "Optional", "Union", "Callable", "Generic", "Type", "List", "Dict", "Tuple", "list",
    "dict", "tuple",
];
const TRANSLATORS: [&str; 3] = ["_", "gettext", "gettext_lazy"];

/// The last part of a dotted name, or nothing.
pub fn last_name(expression: &Expr) -> &str {
    match expression {
        Expr::Name(name) => &name.id,
        Expr::Attribute(attribute) => &attribute.attr,
        _ => "",
    }
}

pub fn only_logs(text: &str, expression: &Expr) -> bool {
    expression.as_call_expr().is_some_and(|call| {
        last_name(&call.func) == "getLogger" || is_logging(&text[call.func.range()])
    })
}

pub fn only_decides_what_to_log(text: &str, chain: &StmtIf) -> bool {
    let clauses = chain.elif_else_clauses.iter();
    let mut statements = chain.body.iter().chain(clauses.flat_map(|it| &it.body));
    statements.all(|it| {
        it.as_expr_stmt()
            .is_some_and(|it| only_logs(text, &it.value))
    })
}

pub fn only_describes_a_type(expression: &Expr) -> bool {
    match expression {
        Expr::Call(call) => TYPE_MAKERS.contains(&last_name(&call.func)),
        Expr::Subscript(it) => TYPE_FORMS.contains(&last_name(&it.value)),
        _ => false,
    }
}

/// One run of the tests sees only one answer.
pub fn asks_how_it_is_run(expression: &Expr) -> bool {
    let is_given = |operand: &Expr| match operand {
        Expr::Name(name) => name.id == "__name__" || name.id == "version_info",
        Expr::Attribute(it) => last_name(&it.value) == "sys" && it.attr.as_str() == "version_info",
        _ => false,
    };
    let comparison = expression.as_compare_expr();
    comparison.is_some_and(|it| any_over_expr(&it.left, is_given))
}

/// Such as `__all__`, `__version__` and `__slots__`, or an alias of a type.
pub fn only_declares(statement: &Stmt) -> bool {
    let is_metadata = |target: &Expr| target.as_name_expr().is_some_and(|it| is_dunder(&it.id));
    match statement {
        Stmt::Assign(it) => it.targets.iter().all(is_metadata),
        Stmt::AugAssign(it) => is_metadata(&it.target),
        Stmt::AnnAssign(it) => is_metadata(&it.target) || last_name(&it.annotation) == "TypeAlias",
        Stmt::Expr(it) => it.value.is_literal_expr(),
        Stmt::TypeAlias(_) => true,
        _ => false,
    }
}

pub fn marks_an_abstract_method(statement: &Stmt) -> bool {
    let raised = statement.as_raise_stmt().and_then(|it| it.exc.as_deref());
    raised.is_some_and(|it| last_name(map_callable(it)) == "NotImplementedError")
}

/// A string, however it is put together.
pub fn is_text(expression: &Expr) -> bool {
    match expression {
        Expr::StringLiteral(_) | Expr::FString(_) => true,
        Expr::BinOp(it) => is_text(&it.left) || (it.op == Operator::Add && is_text(&it.right)),
        Expr::Call(call) => match &*call.func {
            Expr::Attribute(method) => {
                matches!(method.attr.as_str(), "format" | "join") && is_text(&method.value)
            }
            function => TRANSLATORS.contains(&last_name(function)),
        },
        _ => false,
    }
}

/// As in `message = "..."`, followed by `raise Error(message)`.
pub fn only_words_an_exception(statement: &Stmt, next: Option<&Stmt>) -> bool {
    let (Stmt::Assign(assignment), Some(Stmt::Raise(raise))) = (statement, next) else {
        return false;
    };
    let call = raise.exc.as_deref().and_then(Expr::as_call_expr);
    let mut arguments = call.into_iter().flat_map(|it| &it.arguments.args);
    let name = last_name(&assignment.targets[0]);
    is_text(&assignment.value) && arguments.any(|it| it.is_name_expr() && last_name(it) == name)
}

pub fn takes_a_message(call: &ExprCall) -> bool {
    let name = last_name(&call.func);
    let endings = ["Error", "Exception", "Warning"];
    name == "warn" || name == "deprecated" || endings.iter().any(|it| name.ends_with(it))
}

pub fn only_names_a_type(call: &ExprCall, argument: usize) -> bool {
    argument == 0 && matches!(last_name(&call.func), "cast" | "namedtuple" | "NamedTuple")
}

pub fn is_help_text(keyword: &Keyword) -> bool {
    keyword.arg.as_deref() == Some("help")
}

pub fn only_sizes_a_cache(call: &ExprCall, keyword: Option<&Keyword>) -> bool {
    let is_size = keyword.is_none_or(|it| it.arg.as_deref() == Some("maxsize"));
    is_size && last_name(&call.func) == "lru_cache"
}

/// As in `x + 0` and `x * 1`.
pub fn changes_nothing(operator: Operator, right: &Expr) -> bool {
    let neutral = match operator {
        Operator::Add | Operator::Sub => 0,
        Operator::Mult | Operator::Div => 1,
        _ => return false,
    };
    let number = right.as_number_literal_expr().map(|it| &it.value);
    match number {
        Some(Number::Int(int)) => int.as_u8() == Some(neutral),
        Some(Number::Float(float)) => *float == f64::from(neutral),
        _ => false,
    }
}

/// Any other operator raises a `TypeError`, whatever the test asserts.
pub fn is_no_number(operand: &Expr) -> bool {
    let is_sequence = matches!(
        operand,
        Expr::BytesLiteral(_) | Expr::List(_) | Expr::ListComp(_) | Expr::Tuple(_)
    );
    is_sequence || is_text(operand)
}

/// Negating it gives what negating its operator does.
pub fn is_one_comparison(expression: &Expr) -> bool {
    match expression {
        Expr::Compare(it) => it.ops.len() == 1,
        Expr::UnaryOp(it) => it.op.is_not() && is_one_comparison(&it.operand),
        _ => false,
    }
}
