//! Switches within an expression, for where its statement cannot be copied, as in `x := a + 1`.
//!
//! Which of them fits depends on types, so the compiler is offered several.

use covlens_model::Mutator;
use tree_sitter::Node;

use super::switches::Form;
use super::{File, ancestors, consists_of, is_literal, is_number, is_string, syntax};
use crate::Edit;

pub enum Way<'a> {
    /// Adds up the two values, one of them times 0. Factors that are shifted constants leave the
    /// sum untyped, so that it takes any integer type.
    Blend(Node<'a>),
    /// Passes both values to a function, with this type argument. Without one, a constant takes
    /// its default type, or the one that the compiler then says it should have.
    Choice(Node<'a>, &'static str),
    /// Has a function do the operation.
    Operation(Node<'a>),
}

pub fn ways<'a>(file: &File, node: Node<'a>, edit: &Edit) -> Vec<Way<'a>> {
    let is_operation = is_arithmetic(node) && edit.mutator == Mutator::Arithmetic;
    let is_constant = is_literal(node) && edit.mutator == Mutator::Constant;
    if !is_operation && !is_constant {
        return Vec::new();
    }
    // Constants have no limit to their precision, so they have to stay together.
    let constants = ancestors(node).take_while(|&it| may_be_constant(file, it));
    let Some(value) = constants.last() else {
        return vec![Way::Operation(node)];
    };
    let may_be_integer = consists_of(value, |it| !is_string(it) && it.kind() != "float_literal");
    // The other operand then settles the type.
    let is_operand = value.parent().is_some_and(is_arithmetic);
    let may_be_variable = !consists_of(value, |it| it.kind() != "identifier");
    let ways = [
        (may_be_integer, Way::Blend(value)),
        (true, Way::Choice(value, "")),
        (is_operand, Way::Choice(value, "[float64]")),
        (is_operation && may_be_variable, Way::Operation(node)),
    ];
    ways.into_iter()
        .filter_map(|(fits, way)| fits.then_some(way))
        .collect()
}

/// Whether no type, and no check of vet, could refuse the edit of this node.
pub fn surely_builds(file: &File, node: Node) -> bool {
    let mut above = ancestors(node).skip(1);
    let (Some(parent), Some(user)) = (above.next(), above.next()) else {
        return false;
    };
    if ancestors(node)
        .take_while(|it| it.kind() != "block")
        .any(is_label_of_case)
    {
        return false;
    }
    if is_string(node) {
        let is_indexed = matches!(parent.kind(), "index_expression" | "slice_expression");
        let is_passed = matches!(parent.kind(), "argument_list" | "binary_expression");
        let is_measured = file.callee(user) == Some("len");
        let is_format = is_passed && file.text(node).contains('%');
        return !is_indexed && !is_measured && !is_format;
    }
    is_number(node) && matches!(parent.kind(), "literal_element" | "expression_list")
}

fn is_label_of_case(node: Node) -> bool {
    node.kind() == "expression_list" && node.parent().is_some_and(syntax::is_clause)
}

fn is_arithmetic(node: Node) -> bool {
    match (node.kind(), syntax::operator(node)) {
        ("unary_expression", Some(operator)) => matches!(operator, "-" | "+" | "^"),
        ("binary_expression", Some(operator)) => {
            matches!(
                operator,
                "+" | "-" | "*" | "/" | "%" | "<<" | ">>" | "&" | "|" | "^" | "&^"
            )
        }
        _ => false,
    }
}

fn may_be_constant(file: &File, expression: Node) -> bool {
    consists_of(expression, |node| match node.kind() {
        "identifier" => !file.names.is_variable(node),
        "selector_expression" => syntax::parts(node)[0].kind() == "identifier",
        "parenthesized_expression" | "field_identifier" | "imaginary_literal" => true,
        _ => is_literal(node) || is_arithmetic(node),
    })
}

impl Way<'_> {
    pub fn write(&self, file: &File, edit: &Edit, form: &mut Form) {
        let number = form.number;
        match *self {
            Self::Blend(value) => {
                let (edited, argument) = other_value(file, value, edit, number);
                let is_on = format!("_covlens.CovlensOn({argument})");
                let before =
                    format!("(({edited})*(1-1>>{is_on})+(1>>_covlens.CovlensOn({number}))*(");
                form.wrap(file, value, &before, "))");
            }
            Self::Choice(value, type_argument) => {
                let (edited, argument) = other_value(file, value, edit, number);
                let before = format!(" _covlens.CovlensChoose{type_argument}({argument},{edited},");
                form.wrap(file, value, &before, ")");
            }
            Self::Operation(operation) => {
                let Some(operator) = operation.child_by_field_name("operator") else {
                    return;
                };
                let (function, separator) = match (operation.kind(), operator.kind()) {
                    ("unary_expression", _) => ("Negate", ""),
                    (_, "+") => ("Add", ","),
                    (_, "-") => ("Subtract", ","),
                    (_, "*") => ("Multiply", ","),
                    (_, "/") => ("Divide", ","),
                    _ => ("Remainder", ","),
                };
                form.wrap(
                    file,
                    operation,
                    &format!(" _covlens.Covlens{function}({number},"),
                    ")",
                );
                form.replace(file, operator, separator);
            }
        }
    }
}

/// The edited value, and the mutant's number as an argument. The value is computed even while the
/// mutant is off. So if it could panic, the argument compiles only if the value is a constant.
fn other_value(file: &File, value: Node, edit: &Edit, number: u32) -> (String, String) {
    let edited = file.edited(syntax::range(value), edit);
    let could_panic = !is_literal(value) && edited.contains(['/', '%', '<', '>']);
    let argument = match could_panic {
        true => format!("{number}*len([1]func(){{func(){{const _={edited}}}}})"),
        false => number.to_string(),
    };
    (edited, argument)
}
