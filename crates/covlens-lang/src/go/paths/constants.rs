//! What can be told of a value without running the code.

use std::collections::HashSet;

use tree_sitter::Node;

use crate::go::syntax;
use crate::paths::{Constant, Constants, Test};

/// What a file's declarations mean for its paths.
#[derive(Default)]
pub struct FileNames {
    /// The top-level constants with a literal value, unless their names are declared elsewhere too.
    pub constants: Constants,
    /// Whether `panic` may be the name of something else.
    pub hides_panic: bool,
}

impl FileNames {
    pub fn of(source: &[u8], root: Node) -> Self {
        let mut found = Self::default();
        let declarations = syntax::parts(root).into_iter();
        let declarations = declarations.filter(|it| it.kind() == "const_declaration");
        for specification in declarations.flat_map(syntax::parts) {
            (found.constants).extend(assigned_by(source, specification).unwrap_or_default());
        }
        let mut seen = HashSet::new();
        syntax::descend(root, |node, _| {
            for name in declared_names(node) {
                let name = text(source, name);
                found.hides_panic |= name == "panic";
                if found.constants.contains_key(name) && !seen.insert(name) {
                    found.constants.remove(name);
                }
            }
            true
        });
        found
    }
}

fn text<'s>(source: &'s [u8], node: Node) -> &'s str {
    node.utf8_text(source).unwrap_or_default()
}

/// Those of an assignment too, which does no harm.
fn declared_names(node: Node) -> Vec<Node> {
    let listed = |field| {
        node.child_by_field_name(field)
            .map_or(Vec::new(), syntax::parts)
    };
    match node.kind() {
        "short_var_declaration" | "assignment_statement" | "range_clause" | "receive_statement" => {
            listed("left")
        }
        "type_switch_statement" => listed("alias"),
        "const_spec"
        | "var_spec"
        | "function_declaration"
        | "parameter_declaration"
        | "variadic_parameter_declaration" => syntax::fields(node, "name"),
        _ => Vec::new(),
    }
}

/// `None` unless it gives only literals to plain names.
pub fn assigned_by(source: &[u8], node: Node) -> Option<Vec<(String, Constant)>> {
    let values = match node.kind() {
        "var_declaration" | "const_declaration" => match syntax::parts(node)[..] {
            [only] => return assigned_by(source, only),
            _ => return None,
        },
        "const_spec" | "var_spec" => node.child_by_field_name("value")?,
        "short_var_declaration" => node.child_by_field_name("right")?,
        "assignment_statement" if syntax::operator(node) == Some("=") => {
            node.child_by_field_name("right")?
        }
        _ => return None,
    };
    let pairs = declared_names(node).into_iter().zip(syntax::parts(values));
    let assigned = pairs.map(|(name, value)| {
        let value = constant_of(source, value).filter(|_| name.kind() == "identifier")?;
        Some((text(source, name).to_owned(), value))
    });
    assigned.collect()
}

pub fn test_of(source: &[u8], node: Node) -> Test {
    let operands = || Vec::from_iter(syntax::parts(node).iter().map(|&it| test_of(source, it)));
    match (node.kind(), syntax::operator(node)) {
        ("identifier", _) => Test::Name(text(source, node).to_owned()),
        ("parenthesized_expression", _) | ("binary_expression", Some("&&")) => {
            Test::All(operands())
        }
        ("binary_expression", Some("||")) => Test::Any(operands()),
        ("unary_expression", Some("!")) => Test::Not(Test::All(operands()).into()),
        ("binary_expression", Some(operator)) => match <[Test; 2]>::try_from(operands()) {
            Ok([left, right]) => Test::comparing(left, operator, right),
            Err(_) => Test::Unknown,
        },
        _ => constant_of(source, node).map_or(Test::Unknown, Test::Constant),
    }
}

fn constant_of(source: &[u8], node: Node) -> Option<Constant> {
    let literal = text(source, node);
    let digits = literal.strip_prefix('-').unwrap_or(literal);
    let is_octal = digits.len() > 1 && digits.starts_with('0');
    match node.kind() {
        "true" | "false" => Some(Constant::Truth(literal == "true")),
        "int_literal" | "unary_expression" if !is_octal => {
            literal.parse().ok().map(Constant::Integer)
        }
        _ => None,
    }
}

pub fn has_items(source: &[u8], iterable: Node) -> Option<bool> {
    if iterable.kind() == "composite_literal" {
        let items = syntax::parts(iterable.child_by_field_name("body")?);
        // An array may be longer than its list.
        return (!items.is_empty()).then_some(true);
    }
    match constant_of(source, iterable)? {
        Constant::Integer(count) => Some(count > 0),
        Constant::Truth(_) => None,
    }
}
