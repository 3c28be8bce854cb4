//! What the languages that tree-sitter parses have in common.

pub mod comments;

use std::ops::Range;

use tree_sitter::{Language, Node, Parser, Tree};

use crate::MAX_NESTING;

/// The tree may have errors in it.
pub fn parse(grammar: Language, text: &[u8]) -> Tree {
    let mut parser = Parser::new();
    parser
        .set_language(&grammar)
        .expect("the grammar fits the pinned tree-sitter");
    parser
        .parse(text, None)
        .expect("nothing cancels the parser")
}

pub fn range(node: Node) -> Range<u32> {
    node.start_byte() as u32..node.end_byte() as u32
}

pub fn field<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    node.child_by_field_name(name)
}

/// The named nodes of a field that holds several.
pub fn fields<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    let mut cursor = node.walk();
    let children = node.children_by_field_name(name, &mut cursor);
    children.filter(Node::is_named).collect()
}

pub fn token<'t>(parent: Node<'t>, kind: &str) -> Option<Node<'t>> {
    let mut cursor = parent.walk();
    parent.children(&mut cursor).find(|it| it.kind() == kind)
}

/// Visits a node and, wherever `visit` returns true, its children with their depth. Needs no stack.
pub fn descend<'t>(top: Node<'t>, mut visit: impl FnMut(Node<'t>, usize) -> bool) {
    let mut cursor = top.walk();
    let mut depth = 0;
    loop {
        if visit(cursor.node(), depth) && cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
            depth -= 1;
        }
    }
}

/// The nodes of one kind, in the order of the text.
pub fn all_of_kind<'t>(top: Node<'t>, kind: &str) -> Vec<Node<'t>> {
    let mut found = Vec::new();
    descend(top, |node, _| {
        found.extend((node.kind() == kind).then_some(node));
        true
    });
    found
}

/// The offset of the first node that lies deeper than the limit.
pub fn too_deep_at(root: Node) -> Option<usize> {
    let mut found = None;
    descend(root, |node, depth| {
        if depth > MAX_NESTING {
            found.get_or_insert(node.start_byte());
        }
        found.is_none() && depth + node.descendant_count() > MAX_NESTING
    });
    found
}

/// A statement without its labels, unless it has only labels, and those labels. A node of the kind
/// `labelled` has a label and perhaps a statement as its `parts`.
pub fn unlabelled<'t>(
    mut statement: Node<'t>,
    labelled: &str,
    parts: fn(Node<'t>) -> Vec<Node<'t>>,
) -> (Option<Node<'t>>, Vec<Node<'t>>) {
    let mut labels = Vec::new();
    while statement.kind() == labelled {
        let parts = parts(statement);
        labels.extend(parts.first());
        match parts.get(1) {
            Some(&inner) => statement = inner,
            None => return (None, labels),
        }
    }
    (Some(statement), labels)
}
