//! Names the places that expressions stand for.

use tree_sitter::Node;

use super::Scan;
use crate::keepers::Target;

impl<'a> Scan<'a> {
    pub(super) fn origin_of(&self, variable: &str) -> Option<Target<'a>> {
        self.target(*self.copies.get(variable)?)
    }

    pub(super) fn target(&self, place: Node<'a>) -> Option<Target<'a>> {
        let mut field = None;
        let mut part = place;
        while !matches!(part.kind(), "identifier" | "field_identifier") {
            field = field.or(part.child_by_field_name("field"));
            part = match part.kind() {
                "parenthesized_expression" => part.named_child(0)?,
                // What a call returns may well be shared, as in `registry().table[key] = value`.
                "call_expression" if part != place => part.child_by_field_name("function")?,
                _ => part.child_by_field_name("operand")?,
            };
        }
        let root = self.text(part);
        (root != "_").then(|| Target {
            root,
            field: field.map_or(root, |it| self.text(it)),
            is_receiver: root == self.receiver && part != place,
            // Single values are found by their guards.
            is_entry: true,
        })
    }

    /// `Value` for `a.b.Value[T]`.
    pub(super) fn last_name(&self, callee: Node) -> &'a str {
        match callee.kind() {
            "identifier" => self.text(callee),
            _ => ["field", "name", "type", "operand"]
                .into_iter()
                .find_map(|it| callee.child_by_field_name(it))
                .map_or_else(|| self.text(callee), |it| self.last_name(it)),
        }
    }

    pub(super) fn text(&self, node: Node) -> &'a str {
        let bytes = self.source.get(node.byte_range()).unwrap_or_default();
        str::from_utf8(bytes).unwrap_or_default()
    }
}

/// As `a.b.c` is, and `a.b[key].c` is not.
pub fn is_plain_field(place: Node) -> bool {
    let owner = place.child_by_field_name("operand");
    place.kind() == "selector_expression"
        && owner.is_some_and(|it| it.kind() == "identifier" || is_plain_field(it))
}
