//! Keeps the line that Perl gives a statement, which `die` and `caller` report.
//!
//! It is that of the first variable, value or parenthesis after the statement's last `{`. So what
//! we insert stands right before a token of the text, and never at the end of the line above it.

use std::ops::Range;

use tree_sitter::Node;

use super::branches::last_clause;
use super::parsing::File;
use super::syntax::{self, field};
use crate::nodes::range;

/// It compiles to nothing, and has Perl look ahead for an `else`.
pub const LOOKING_AHEAD: &str = "if(0){}";

/// The start of the token that follows the node, or else the node's end.
pub fn after(node: Node) -> u32 {
    let is_code = |it: &Node| !it.is_extra() && !it.byte_range().is_empty();
    let next = std::iter::successors(Some(node), Node::parent).find_map(|around| {
        std::iter::successors(around.next_sibling(), Node::next_sibling).find(is_code)
    });
    next.map_or_else(|| syntax::range(node).end, |it| range(it).start)
}

/// Where the two ends of a wrap go.
pub fn around(node: Node) -> Range<u32> {
    range(node).start..after(node)
}

impl File<'_> {
    /// Whether a parenthesis before the node is on the line that its own tokens would give.
    pub fn sets_line_at_once(&self, node: Node) -> bool {
        let mut lines = self.bytes(node).split(|&byte| byte == b'\n');
        let first = lines.next().unwrap_or_default();
        lines.next().is_none() || first.iter().any(|byte| b"$'\"".contains(byte))
    }

    /// To see whether `previous` goes on, Perl reads the first token of `statement`, and then does
    /// not count it.
    pub fn loses_first_token(&self, previous: Node, statement: Node) -> bool {
        let may_go_on = syntax::unlabelled(previous)
            .0
            .is_some_and(|it| match it.kind() {
                "conditional_statement" => last_clause(it).kind() != "else",
                "loop_statement" | "for_statement" => field(it, "continue").is_none(),
                kind => kind == "block_statement",
            });
        may_go_on
            && statement.kind() == "expression_statement"
            && previous.next_sibling().is_none_or(|it| it.kind() != ";")
            && self.line(statement) != self.lines.line(after(statement))
    }
}
