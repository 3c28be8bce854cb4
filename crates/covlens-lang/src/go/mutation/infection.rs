//! Finds a test for whether a mutant would make a difference at some moment, where one can be
//! made without side effects. Any other mutant is taken to make one whenever it is passed.

use covlens_model::Mutator;
use tree_sitter::Node;

use super::returns::{INTEGER_TYPES, can_be_nil, results};
use super::{File, ancestors, consists_of, is_literal, syntax};
use crate::Edit;

pub struct Sign<'a> {
    /// A boolean expression.
    pub differs: String,
    /// The boolean node that it is evaluated before. `None` stands for the whole statement.
    pub at: Option<Node<'a>>,
}

/// `boolean` is the nearest whole boolean expression around the edited node.
pub fn sign<'a>(
    file: &File,
    node: Node<'a>,
    boolean: Option<Node<'a>>,
    edit: &Edit,
) -> Option<Sign<'a>> {
    match edit.mutator {
        Mutator::Boundary => operands_are_equal(file, node),
        Mutator::EmptiedReturn => result_is_set(file, node, edit),
        Mutator::Logical | Mutator::Constant => outcome_differs(file, boolean?, edit),
        _ => None,
    }
}

/// If an operand panics, it would have done so right afterwards.
fn operands_are_equal<'a>(file: &File, comparison: Node<'a>) -> Option<Sign<'a>> {
    let [left, right] = syntax::parts(comparison)[..] else {
        return None;
    };
    has_no_effect(file, comparison).then(|| Sign {
        differs: format!("({})==({})", file.text(left), file.text(right)),
        at: Some(comparison),
    })
}

fn outcome_differs<'a>(file: &File, boolean: Node<'a>, edit: &Edit) -> Option<Sign<'a>> {
    let edited = file.edited(syntax::range(boolean), edit);
    (!is_literal(boolean) && cannot_fail(file, boolean)).then(|| Sign {
        differs: format!("({})!=({edited})", file.text(boolean)),
        at: Some(boolean),
    })
}

/// The conversion tells a nil pointer in an interface from no value.
fn result_is_set<'a>(file: &File, node: Node<'a>, edit: &Edit) -> Option<Sign<'a>> {
    let statement = ancestors(node).find(|it| it.kind() == "return_statement")?;
    let mut results = results(statement).into_iter();
    let (value, result_type) = results.find(|(it, _)| syntax::range(*it).end == edit.bytes.end)?;
    let zero = match file.text(result_type) {
        _ if can_be_nil(file, result_type) => "nil",
        name if INTEGER_TYPES.contains(&name) => "0",
        "string" => "\"\"",
        _ => return None,
    };
    (value.kind() == "identifier" && has_no_effect(file, statement)).then(|| Sign {
        differs: format!("({})({})!={zero}", file.text(result_type), file.text(value)),
        at: None,
    })
}

fn is_length(file: &File, call: Node) -> bool {
    let is_builtin =
        |name: Node| matches!(file.text(name), "len" | "cap") && !file.names.is_variable(name);
    call.child_by_field_name("function").is_some_and(is_builtin)
}

fn has_no_effect(file: &File, code: Node) -> bool {
    consists_of(code, |node| match node.kind() {
        "call_expression" => is_length(file, node),
        "unary_expression" => syntax::operator(node) != Some("<-"),
        // The grammar takes some calls of generic functions for conversions.
        kind => !matches!(kind, "type_conversion_expression" | "func_literal"),
    })
}

/// Whether any part of it can be evaluated, whatever the others give. A variable outside of the
/// function may be another goroutine's until some operand says otherwise.
fn cannot_fail(file: &File, expression: Node) -> bool {
    consists_of(expression, |node| match node.kind() {
        "identifier" => file.names.is_variable(node) || matches!(file.text(node), "len" | "cap"),
        "call_expression" => is_length(file, node),
        "unary_expression" => matches!(syntax::operator(node), Some("!" | "-")),
        "binary_expression" => match syntax::operator(node) {
            // Two interfaces may hold values that cannot be compared.
            Some("==" | "!=") => syntax::parts(node)
                .iter()
                .any(|it| it.kind() != "identifier"),
            operator => !matches!(operator, Some("/" | "%" | "<<" | ">>")),
        },
        kind => {
            is_literal(node) || matches!(kind, "nil" | "parenthesized_expression" | "argument_list")
        }
    })
}
