//! Edits to what a function returns. Its signature gives the types.

use covlens_model::Mutator;
use tree_sitter::Node;

use super::{File, Finder, ancestors, is_literal, syntax};

pub const INTEGER_TYPES: [&str; 13] = [
    "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64",
    "uintptr", "byte", "rune",
];

impl<'a> Finder<'a> {
    pub(super) fn change_results(&mut self, statement: Node<'a>) {
        for (value, result_type) in results(statement) {
            if self.file.text(result_type) == "bool" {
                self.negate(Mutator::NegatedReturn, value);
            } else if !is_literal(value) && !is_empty(value) {
                self.empty(statement, value, &zero_of(self.file, result_type, value));
            }
        }
    }

    fn empty(&mut self, statement: Node, value: Node, zero: &str) {
        let zero = self.apart_from_keyword(value, zero);
        let keeper = self.keep_names_in_use(statement, value);
        if keeper.is_empty() {
            return self
                .list
                .add(Mutator::EmptiedReturn, syntax::range(value), zero);
        }
        let before = &self.file.source[statement.start_byte()..value.start_byte()];
        let bytes = syntax::range(statement).start..syntax::range(value).end;
        self.list.add(
            Mutator::EmptiedReturn,
            bytes,
            format!("{keeper}; {before}{zero}"),
        );
    }
}

/// Each returned value with its type. There are none if one call gives several.
pub fn results(statement: Node) -> Vec<(Node, Node)> {
    let function = ancestors(statement).find(|&it| syntax::is_function(it));
    let types = function.and_then(|it| it.child_by_field_name("result"));
    let types = types.map_or(Vec::new(), listed_types);
    let values = syntax::token(statement, "expression_list").map_or(Vec::new(), syntax::parts);
    match values.len() == types.len() {
        true => values.into_iter().zip(types).collect(),
        false => Vec::new(),
    }
}

fn listed_types(result: Node) -> Vec<Node> {
    if result.kind() != "parameter_list" {
        return vec![result];
    }
    let mut types = Vec::new();
    for declaration in syntax::parts(result) {
        let parts = syntax::parts(declaration);
        if let Some((&last, names)) = parts.split_last() {
            types.extend(vec![last; names.len().max(1)]);
        }
    }
    types
}

fn is_empty(value: Node) -> bool {
    let body = value.child_by_field_name("body");
    let has_no_elements = body.is_some_and(|it| syntax::parts(it).is_empty());
    value.kind() == "nil" || value.kind() == "composite_literal" && has_no_elements
}

pub fn can_be_nil(file: &File, result_type: Node) -> bool {
    matches!(file.text(result_type), "error" | "any")
        || matches!(
            result_type.kind(),
            "pointer_type"
                | "slice_type"
                | "map_type"
                | "channel_type"
                | "function_type"
                | "interface_type"
        )
}

fn zero_of(file: &File, result_type: Node, value: Node) -> String {
    let name = file.text(result_type);
    let is_address = value.kind() == "unary_expression" && syntax::operator(value) == Some("&");
    match name {
        _ if can_be_nil(file, result_type) || is_address => "nil".to_owned(),
        _ if INTEGER_TYPES.contains(&name) => "0".to_owned(),
        "float32" | "float64" => "0".to_owned(),
        "string" => "\"\"".to_owned(),
        _ => match value.child_by_field_name("type") {
            Some(own) if value.kind() == "composite_literal" => format!("{}{{}}", file.text(own)),
            _ => format!("*new({name})"),
        },
    }
}
