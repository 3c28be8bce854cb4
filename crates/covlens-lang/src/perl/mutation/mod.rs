//! Finds the edits that make mutants.

mod expressions;
mod statements;
#[cfg(test)]
mod tests;

use covlens_model::Mutator;
use tree_sitter::Node;

use super::forms::Jump;
use super::parsing::File;
use super::syntax::{self, field};
use super::tree;
use crate::markers::IgnoredLines;
use crate::mutation::{EditList, logging};
use crate::nodes::{all_of_kind, comments, descend, range};
use crate::unreadable::utf8;
use crate::{Edit, Unreadable};

pub fn edits(file: &File) -> Result<Vec<Edit>, Unreadable> {
    let text = utf8(file.source, &file.lines)?;
    let mut finder = Finder {
        file,
        list: EditList::new(text, &file.lines),
        ignored: comments::ignored_lines(file.source, &file.lines, file.root())?,
    };
    for comment in all_of_kind(file.root(), "comment") {
        finder.list.comment(range(comment));
    }
    finder.visit(file.root(), Place::default());
    finder.list.finish(&tree::build(file))
}

/// What is known of a node from those around it.
#[derive(Clone, Copy, Default)]
struct Place {
    is_in_function: bool,
    /// It is part of what `die` or `warn` says.
    is_in_message: bool,
}

struct Finder<'a> {
    file: &'a File<'a>,
    list: EditList<'a>,
    ignored: IgnoredLines,
}

impl<'a> Finder<'a> {
    fn visit(&mut self, node: Node<'a>, mut place: Place) {
        if self.is_not_worth_a_test(node) {
            return;
        }
        if node.kind().ends_with("_statement") || matches!(node.kind(), "elsif" | "else") {
            self.heed_marker(node);
        }
        self.statement(node, place);
        self.expression(node, place);
        if syntax::is_quoted(node) {
            return;
        }

        if syntax::is_function(node) {
            place = Place {
                is_in_function: true,
                is_in_message: false,
            };
        }
        place.is_in_message |= self.says_message(node);
        for part in syntax::parts(node) {
            if !self.is_name(part, node) {
                self.visit(part, place);
            }
        }
    }

    fn heed_marker(&mut self, statement: Node) {
        let first_line = self.file.line(statement);
        let last_line = match field(statement, "block").or_else(|| field(statement, "body")) {
            Some(block) => self.file.line(block),
            None => first_line,
        };
        if self.ignored.any_between(first_line, last_line) {
            self.list.ignore(range(statement));
        }
    }

    fn is_not_worth_a_test(&self, node: Node) -> bool {
        let text_of = |name| field(node, name).map_or("", |it| self.file.text(it));
        match node.kind() {
            "use_statement" => !matches!(text_of("module"), "constant" | "overload"),
            "use_version_statement" | "require_expression" | "require_version_expression" => true,
            "assignment_expression" => text_of("left").ends_with("VERSION"),
            "expression_statement" => syntax::parts(node).into_iter().any(|it| self.logs(it)),
            _ => false,
        }
    }

    fn logs(&self, node: Node) -> bool {
        if node.kind() == "postfix_conditional_expression" {
            return syntax::parts(node).first().is_some_and(|&it| self.logs(it));
        }
        let call = field(node, "invocant").zip(field(node, "method"));
        call.is_some_and(|(invocant, method)| {
            let receiver = self.file.text(invocant).trim_end_matches(['}', '(', ')']);
            let receiver = receiver.rsplit(['$', '{', '>']).next().unwrap_or_default();
            logging::is_logging(&format!("{receiver}.{}", self.file.text(method)))
        })
    }

    fn says_message(&self, node: Node) -> bool {
        self.file.jump(node) == Some(Jump::Throw)
            || matches!(self.file.callee(node), "warn" | "carp" | "Carp::carp")
    }

    /// Versions and the keys of hashes are written as values, but only name something.
    fn is_name(&self, part: Node, parent: Node) -> bool {
        let is_literal = matches!(
            part.kind(),
            "number" | "string_literal" | "interpolated_string_literal"
        );
        let rest = self.file.source[part.end_byte()..].trim_ascii_start();
        let is_field = |name| field(parent, name) == Some(part);
        is_literal && (is_field("version") || is_field("key") || rest.starts_with(b"=>"))
    }

    /// An edit must not part a here-document from its body.
    fn replace(&mut self, mutator: Mutator, node: Node, replacement: impl Into<String>) {
        let mut has_document = false;
        descend(node, |inner, _| {
            has_document |= inner.kind().contains("heredoc");
            !has_document
        });
        if !has_document {
            self.list.add(mutator, syntax::range(node), replacement);
        }
    }

    fn text(&self, node: Node) -> &'a str {
        self.list.text_of(&syntax::range(node))
    }
}
