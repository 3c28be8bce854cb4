//! What is not worth a test, is plainly equivalent, or plainly would not build.

use tree_sitter::Node;

use super::{File, ancestors, consists_of, is_field, is_literal, is_string, syntax};
use crate::mutation::logging::is_logging;
use crate::mutation::operators::next_number;

/// Whether nothing in the node is mutated.
pub fn is_left_alone(file: &File, node: Node) -> bool {
    declares_no_behaviour(node)
        || numbers_an_enumeration(node)
        || only_logs(file, node)
        || node.kind() == "literal_element" && is_field(node, "key")
        || is_size_hint(file, node)
        || means_no_limit(file, node)
}

pub fn keeps_operator(file: &File, operation: Node) -> bool {
    has_neutral_operand(file, operation)
        || joins_strings(file, whole_sum(operation))
        || vet_would_suspect(file, operation)
}

pub fn keeps_text(file: &File, string: Node) -> bool {
    is_error_message(file, string) || is_format(file, string)
}

/// Whether the number is the largest of some integer type.
pub fn may_overflow(number: &str) -> bool {
    let next = next_number(number).unwrap_or_default();
    let next = match next.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => next.split('.').next().unwrap_or_default().parse(),
    };
    next.is_ok_and(|next| [7, 8, 15, 16, 31, 32].iter().any(|bits| next == 1 << bits))
}

fn declares_no_behaviour(node: Node) -> bool {
    matches!(
        node.kind(),
        "comment" | "import_declaration" | "type_declaration" | "array_type" | "struct_type"
    )
}

fn numbers_an_enumeration(node: Node) -> bool {
    node.kind() == "const_spec" && !consists_of(node, |it| it.kind() != "iota")
}

fn only_logs(file: &File, node: Node) -> bool {
    let all_log = |block: Node| {
        let statements = syntax::statements(block);
        !statements.is_empty() && statements.into_iter().all(|it| only_logs(file, it))
    };
    match node.kind() {
        "call_expression" => file.callee(node).is_some_and(is_logging),
        "expression_statement" | "defer_statement" => only_logs(file, syntax::parts(node)[0]),
        "block" => all_log(node),
        // A call in its head may do the work whose failure is logged.
        "if_statement" => syntax::parts(node)
            .into_iter()
            .all(|part| match part.kind() {
                "block" | "if_statement" => only_logs(file, part),
                _ => !is_field(part, "initializer") && !has_call(part),
            }),
        _ => false,
    }
}

pub fn has_call(node: Node) -> bool {
    !consists_of(node, |it| it.kind() != "call_expression")
}

/// The last name before the parenthesis of the call that the node is an argument of.
fn taker<'a>(file: &File<'a>, argument: Node) -> Option<&'a str> {
    let list = argument
        .parent()
        .filter(|it| it.kind() == "argument_list")?;
    file.callee(list.parent()?)?.rsplit('.').next()
}

fn is_size_hint(file: &File, node: Node) -> bool {
    if node.kind() == "expression_statement" {
        let callee = file.callee(syntax::parts(node)[0]);
        return callee.is_some_and(|it| it.ends_with(".Grow"));
    }
    let Some(list) = node.parent().filter(|_| taker(file, node) == Some("make")) else {
        return false;
    };
    match syntax::parts(list)[..] {
        [kind, size] => node == size && kind.kind() == "map_type",
        [_, _, capacity] => node == capacity,
        _ => false,
    }
}

/// To these functions, any negative count is the same.
fn means_no_limit(file: &File, node: Node) -> bool {
    let takes_a_limit = |name: &str| {
        matches!(name, "Replace" | "SplitN" | "FormatFloat") || name.starts_with("FindAll")
    };
    file.text(node) == "-1" && taker(file, node).is_some_and(takes_a_limit)
}

fn has_neutral_operand(file: &File, operation: Node) -> bool {
    let right = operation.child_by_field_name("right");
    let operator = syntax::operator(operation).map(|it| it.trim_end_matches('='));
    matches!(
        (operator, right.map(|it| file.text(it))),
        (Some("+" | "-"), Some("0")) | (Some("*" | "/"), Some("1"))
    )
}

fn joins_strings(file: &File, node: Node) -> bool {
    match node.kind() {
        "binary_expression" | "assignment_statement" => {
            matches!(syntax::operator(node), Some("+" | "+="))
                && syntax::parts(node)
                    .into_iter()
                    .any(|it| joins_strings(file, it))
        }
        "expression_list" | "parenthesized_expression" => {
            joins_strings(file, syntax::parts(node)[0])
        }
        "call_expression" => matches!(file.callee(node), Some("string" | "fmt.Sprintf")),
        _ => is_string(node),
    }
}

/// `go test` refuses `x == 1 && x == 2` and `x != 1 || x != 2`.
fn vet_would_suspect(file: &File, operation: Node) -> bool {
    let comparison = match syntax::operator(operation) {
        Some("||") => "==",
        Some("&&") => "!=",
        _ => return false,
    };
    let subject = |mut side: Node| {
        if syntax::operator(side) == syntax::operator(operation) {
            side = side.child_by_field_name("right")?;
        }
        let [subject, constant] = syntax::parts(side)[..] else {
            return None;
        };
        let is_match = syntax::operator(side) == Some(comparison) && is_literal(constant);
        (is_match && !has_call(subject)).then(|| file.text(subject))
    };
    let sides = syntax::parts(operation);
    subject(sides[0]).is_some_and(|left| Some(left) == subject(sides[1]))
}

/// All that the node is added to, or the node itself.
fn whole_sum(term: Node) -> Node {
    let is_sum = |it: &Node| syntax::operator(*it) == Some("+");
    let sums = ancestors(term).skip(1).take_while(is_sum);
    sums.last().unwrap_or(term)
}

fn is_error_message(file: &File, string: Node) -> bool {
    let list = whole_sum(string)
        .parent()
        .filter(|it| it.kind() == "argument_list");
    let callee = list.and_then(|it| file.callee(it.parent()?));
    callee.is_some_and(|callee| {
        matches!(callee, "panic" | "fmt.Errorf")
            || ["errors.", "log.Fatal", "log.Panic"]
                .iter()
                .any(|it| callee.starts_with(it))
    })
}

/// `go test` refuses a format that does not fit its arguments. A constant may be used as one.
fn is_format(file: &File, string: Node) -> bool {
    let is_passed_as_one = taker(file, whole_sum(string)).is_some_and(|it| it.ends_with('f'));
    file.text(string).contains('%')
        && (is_passed_as_one || ancestors(string).any(|it| it.kind() == "const_spec"))
}
