//! Finds the edits that make mutants, and writes the code in which they can be switched on.

mod expressions;
mod filters;
mod infection;
mod names;
mod returns;
mod statements;
mod switches;
#[cfg(test)]
mod tests;
mod units;
mod values;

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::{syntax, tree};
use crate::lines::LineIndex;
use crate::markers::IgnoredLines;
use crate::mutation::EditList;
use crate::nodes::comments;
use crate::unreadable::{UNPARSED, utf8};
use crate::{Edit, Switched, Unreadable};
use names::Names;

pub fn edits(source: &[u8]) -> Result<Vec<Edit>, Unreadable> {
    let (text, tree, lines) = read(source)?;
    let root = tree.root_node();
    let mut finder = Finder {
        file: &File::new(text, &lines, root),
        list: EditList::new(text, &lines),
        ignored: comments::ignored_lines(source, &lines, root)?,
    };
    for comment in syntax::all_of_kind(root, "comment") {
        finder.list.comment(syntax::range(comment));
    }
    syntax::descend(root, |node, _| node.is_named() && finder.visit(node));
    finder.list.finish(&tree::build(source, &lines, root))
}

pub fn switched(source: &[u8], edits: &[(u32, &Edit)]) -> Switched {
    match read(source) {
        Ok((text, tree, lines)) => {
            switches::write(&File::new(text, &lines, tree.root_node()), edits)
        }
        Err(_) => Switched::default(),
    }
}

fn read(source: &[u8]) -> Result<(&str, Tree, LineIndex), Unreadable> {
    let (tree, lines) = super::read(source)?;
    let text = utf8(source, &lines)?;
    let mut first_error = None;
    syntax::descend(tree.root_node(), |node, _| {
        if node.is_error() || node.is_missing() {
            first_error.get_or_insert(node.start_byte());
        }
        node.has_error()
    });
    match first_error {
        Some(offset) => Err(Unreadable::at(lines.line(offset as u32), UNPARSED)),
        None => Ok((text, tree, lines)),
    }
}

struct File<'a> {
    source: &'a str,
    lines: &'a LineIndex,
    root: Node<'a>,
    names: Names<'a>,
}

impl<'a> File<'a> {
    fn new(source: &'a str, lines: &'a LineIndex, root: Node<'a>) -> Self {
        Self {
            source,
            lines,
            root,
            names: Names::resolve(source, root),
        }
    }

    fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    /// The text in `range`, with an edit that lies within it.
    fn edited(&self, range: Range<u32>, edit: &Edit) -> String {
        let before = &self.source[range.start as usize..edit.bytes.start as usize];
        let after = &self.source[edit.bytes.end as usize..range.end as usize];
        format!("{before}{}{after}", edit.replacement)
    }

    /// The text before the parenthesis, if the node is a call.
    fn callee(&self, node: Node) -> Option<&'a str> {
        Some(self.text(node.child_by_field_name("function")?))
    }
}

struct Finder<'a> {
    file: &'a File<'a>,
    list: EditList<'a>,
    ignored: IgnoredLines,
}

impl<'a> Finder<'a> {
    /// Returns whether there may be edits further down.
    fn visit(&mut self, node: Node<'a>) -> bool {
        if filters::is_left_alone(self.file, node) {
            return false;
        }
        if self.is_ignored(node) {
            self.list.ignore(syntax::range(node));
        }
        if is_condition(node) {
            self.invert(node);
        }
        match node.kind() {
            "statement_list" => self.remove_each(node),
            "return_statement" => self.change_results(node),
            "binary_expression" | "assignment_statement" | "inc_statement" | "dec_statement" => {
                self.change_operator(node);
            }
            "unary_expression" => self.drop_operator(node),
            _ => self.change_constant(node),
        }
        true
    }

    /// Whether a coverage comment points at the head of a statement, clause or function.
    fn is_ignored(&self, node: Node) -> bool {
        let can_be_marked = node.kind().ends_with("_statement")
            || node.kind().ends_with("_declaration")
            || node.kind() == "func_literal"
            || syntax::is_clause(node);
        if !can_be_marked || self.ignored.is_empty() {
            return false;
        }
        let opening = syntax::token(node, "{").or(syntax::token(node, ":"));
        let mut head_end = opening.map_or(node.end_byte(), |it| it.start_byte());
        syntax::descend(node, |inner, _| {
            if inner.kind() == "block" {
                head_end = head_end.min(inner.start_byte());
            }
            inner.start_byte() < head_end
        });
        let line = |offset: usize| self.file.lines.line(offset as u32);
        (self.ignored).any_between(line(node.start_byte()), line(head_end))
    }
}

/// From the node itself up to the root.
fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(node), Node::parent)
}

fn without_parentheses(mut node: Node) -> Node {
    while node.kind() == "parenthesized_expression" {
        node = syntax::parts(node)[0];
    }
    node
}

fn is_field(node: Node, name: &str) -> bool {
    node.parent().and_then(|it| it.child_by_field_name(name)) == Some(node)
}

/// Whether the expression decides an `if`, a `for`, or a case of a `switch` without a value.
fn is_condition(node: Node) -> bool {
    let Some(parent) = node.parent() else {
        return false;
    };
    match parent.kind() {
        "if_statement" | "for_clause" => is_field(node, "condition"),
        "for_statement" => !matches!(
            node.kind(),
            "for_clause" | "range_clause" | "block" | "comment"
        ),
        "expression_list" if node.kind() != "comment" => {
            let clause = parent.parent().filter(|it| it.kind() == "expression_case");
            let switch = clause.and_then(|it| it.parent());
            switch.is_some_and(|it| it.child_by_field_name("value").is_none())
        }
        _ => false,
    }
}

fn is_comparison(node: Node) -> bool {
    node.kind() == "binary_expression"
        && matches!(
            syntax::operator(node),
            Some("==" | "!=" | "<" | "<=" | ">" | ">=")
        )
}

fn is_string(node: Node) -> bool {
    matches!(
        node.kind(),
        "interpreted_string_literal" | "raw_string_literal"
    )
}

fn is_number(node: Node) -> bool {
    matches!(node.kind(), "int_literal" | "float_literal")
}

fn is_literal(node: Node) -> bool {
    is_string(node) || is_number(node) || matches!(node.kind(), "rune_literal" | "true" | "false")
}

/// Whether the node and all named nodes in it pass, but for comments and the insides of strings.
fn consists_of(top: Node, mut passes: impl FnMut(Node) -> bool) -> bool {
    let mut all_pass = true;
    syntax::descend(top, |node, _| {
        all_pass = all_pass && (!node.is_named() || node.kind() == "comment" || passes(node));
        all_pass && !is_string(node)
    });
    all_pass
}
