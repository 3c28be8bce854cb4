//! Questions about the syntax tree.

use std::ops::Range;

use tree_sitter::Node;

pub use crate::nodes::field;
use crate::nodes::{self, descend};

/// Without comments, POD and the bodies of here-documents.
pub fn children(node: Node) -> Vec<Node> {
    let mut cursor = node.walk();
    let children = node.children(&mut cursor);
    children.filter(|it| !it.is_extra()).collect()
}

/// The named ones of `children`.
pub fn parts(node: Node) -> Vec<Node> {
    let mut parts = children(node);
    parts.retain(Node::is_named);
    parts
}

/// Without the comments and here-documents that the parser leaves at the end of some nodes.
pub fn range(node: Node) -> Range<u32> {
    let mut last = node;
    let mut end = node.end_byte();
    while !is_quoted(last) && last.child_count() > 0 {
        let has_text = |it: &Node| !it.byte_range().is_empty();
        let Some(child) = children(last).into_iter().rfind(has_text) else {
            break;
        };
        let final_child = last.child(last.child_count() - 1);
        if final_child.is_some_and(|it| it != child) {
            end = child.end_byte();
        }
        if child.end_byte() < end {
            break;
        }
        last = child;
    }
    nodes::range(node).start..end as u32
}

pub fn statements(block: Node) -> Vec<Node> {
    let mut all = parts(block);
    all.retain(|it| !matches!(it.kind(), "eof_marker" | "data_section"));
    all
}

pub fn unlabelled(statement: Node) -> (Option<Node>, Vec<Node>) {
    crate::nodes::unlabelled(statement, "statement_label", parts)
}

pub fn unparenthesized(mut node: Node) -> Node {
    while node.kind() == "parenthesized_expression"
        && let [inner] = parts(node)[..]
    {
        node = inner;
    }
    node
}

pub fn first_token<'t>(node: Node<'t>) -> &'t str {
    node.child(0).map_or("", |it| it.kind())
}

pub fn operator<'t>(node: Node<'t>) -> &'t str {
    field(node, "operator").map_or("", |it| it.kind())
}

pub fn operands(node: Node) -> Option<(Node, Node)> {
    field(node, "left").zip(field(node, "right"))
}

pub fn is_short_circuit(node: Node) -> bool {
    matches!(
        node.kind(),
        "binary_expression" | "lowprec_logical_expression"
    ) && matches!(operator(node), "&&" | "||" | "//" | "and" | "or")
}

pub fn is_function(node: Node) -> bool {
    matches!(
        node.kind(),
        "subroutine_declaration_statement"
            | "method_declaration_statement"
            | "anonymous_subroutine_expression"
            | "anonymous_method_expression"
    )
}

pub fn is_call(node: Node) -> bool {
    matches!(
        node.kind(),
        "function_call_expression"
            | "ambiguous_function_call_expression"
            | "method_call_expression"
            | "coderef_call_expression"
            | "func0op_call_expression"
            | "func1op_call_expression"
    )
}

/// Text between delimiters, or up to a line that ends it.
pub fn is_quoted(node: Node) -> bool {
    matches!(
        node.kind(),
        "string_literal"
            | "interpolated_string_literal"
            | "quoted_word_list"
            | "command_string"
            | "quoted_regexp"
            | "match_regexp"
            | "substitution_regexp"
            | "transliteration_expression"
            | "fileglob_expression"
            | "heredoc_token"
            | "command_heredoc_token"
            | "heredoc_content"
            | "format_content"
    )
}

/// Whether a node within `top`, and outside of its subs and quoted text, is such.
pub fn contains(top: Node, is_wanted: impl Fn(Node) -> bool) -> bool {
    let mut found = false;
    descend(top, |node, _| {
        found = found || is_wanted(node);
        !(found || is_function(node) || is_quoted(node))
    });
    found
}

/// Visits each token. Quoted text is one.
pub fn tokens<'t>(top: Node<'t>, mut visit: impl FnMut(Node<'t>)) {
    descend(top, |node, _| {
        let is_token = is_token(node);
        if is_token && !matches!(node.kind(), "comment" | "pod" | ";" | "source_file") {
            visit(node);
        }
        !is_token
    });
}

/// The parser hides the text of some nodes' children, so those count as tokens too.
pub fn is_token(node: Node) -> bool {
    node.child_count() == 0
        || is_quoted(node)
        || matches!(
            node.kind(),
            "autoquoted_bareword" | "bareword" | "number" | "prototype" | "attribute"
        )
}
