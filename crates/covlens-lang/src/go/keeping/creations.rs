//! Finds where objects are created, since a test that has its own shares no cache inside of it.

use std::collections::HashMap;

use tree_sitter::Node;

use crate::go::syntax::{self, range};

pub struct Creations<'a> {
    source: &'a [u8],
    literals_by_type: HashMap<&'a [u8], Vec<Node<'a>>>,
}

impl<'a> Creations<'a> {
    pub fn new(source: &'a [u8]) -> Self {
        Self {
            source,
            literals_by_type: HashMap::new(),
        }
    }

    pub fn add(&mut self, literal: Node<'a>) {
        if let Some(name) = literal.child_by_field_name("type").and_then(type_name) {
            let literals = self.literals_by_type.entry(self.text(name));
            literals.or_default().push(literal);
        }
    }

    /// The offsets of the literals that give the method a receiver with nothing in this field yet.
    pub fn with_empty(&self, field: &str, method: Node) -> Vec<u32> {
        let receiver = method.child_by_field_name("receiver");
        let name = receiver.and_then(|it| type_name(it.named_child(0)?));
        let literals = name.and_then(|it| self.literals_by_type.get(self.text(it)));
        let literals = literals.into_iter().flatten();
        let fresh = literals.filter(|&&literal| self.leaves_empty(literal, field));
        fresh.map(|&literal| range(literal).start).collect()
    }

    fn leaves_empty(&self, literal: Node, field: &str) -> bool {
        let body = literal.child_by_field_name("body");
        let mut elements = body.into_iter().flat_map(syntax::parts);
        elements.all(|element| match syntax::parts(element)[..] {
            [key, value] => self.text(key) != field.as_bytes() || self.is_empty(value),
            // Without keys, any value may be the field's.
            _ => false,
        })
    }

    fn is_empty(&self, value: Node) -> bool {
        let text = self.text(value);
        text.starts_with(b"make(") || text.ends_with(b"{}")
    }

    fn text(&self, node: Node) -> &'a [u8] {
        self.source.get(node.byte_range()).unwrap_or_default()
    }
}

/// `T` for `T[K]`, and for the parameter `t *T`.
fn type_name(node: Node) -> Option<Node> {
    match node.kind() {
        "type_identifier" => Some(node),
        "pointer_type" => type_name(node.named_child(0)?),
        "generic_type" | "parameter_declaration" => type_name(node.child_by_field_name("type")?),
        _ => None,
    }
}
