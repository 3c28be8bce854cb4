//! Records a path once the value that ends it is there, so that an exception leaves it uncovered.
//!
//! No operator passes on each context and can then run more code. So a result is written twice:
//! for scalar context, and for the other two.

use tree_sitter::Node;

use crate::nodes::descend;
use crate::perl::forms::Jump;
use crate::perl::line_keeping::after;
use crate::perl::syntax::{self, field};
use crate::perl::walker::{Steps, Walker};

pub enum Postponed {
    Result(Steps),
    /// The arguments of `die`, which are always a list.
    Message(Steps),
}

impl<'a> Walker<'a> {
    /// Leaves the steps for when the expression is walked. Returns them if they have to go first.
    pub fn postpone(&mut self, expression: Node<'a>, steps: Steps) -> Steps {
        let jump = self.file.jump(expression);
        let operand = match jump {
            None => Some(expression),
            Some(Jump::Throw) => field(expression, "arguments"),
            Some(Jump::Return) if expression.kind() == "return_expression" => {
                syntax::parts(expression).pop()
            }
            Some(_) => None,
        };
        let is_worth_it = |&it: &Node| !steps.is_empty() && may_die(it);
        let operand = operand.filter(|&it| self.file.sets_line_at_once(it));
        let postponed = match operand.filter(is_worth_it) {
            Some(operand) if jump == Some(Jump::Throw) => (operand, Postponed::Message(steps)),
            Some(operand) if self.can_be_copied(last_item(operand)) => {
                (last_item(operand), Postponed::Result(steps))
            }
            _ => return steps,
        };
        self.scope.postponed.insert(postponed.0.id(), postponed.1);
        Steps::default()
    }

    pub fn conclude(&mut self, node: Node, postponed: Postponed, walk: impl FnOnce(&mut Self)) {
        let range = syntax::range(node);
        match postponed {
            Postponed::Message(steps) => {
                self.insert(range.start, " +(");
                walk(self);
                self.insert(after(node), format!("),{}&&()", steps.term()));
            }
            Postponed::Result(steps) => {
                let term = steps.term();
                self.insert_copy(range, walk, |copy| {
                    let copy = copy.replace(['\r', '\n'], " ");
                    format!(" !(CORE::wantarray()//1)?(scalar({copy}),{term})[0]:((")
                });
                self.insert(after(node), format!("),{term}&&())"));
            }
        }
    }

    /// Whether a copy on its first line means the same.
    fn can_be_copied(&self, top: Node) -> bool {
        let has_lines = |node: Node| self.file.bytes(node).contains(&b'\n');
        let text = self.file.text(top);
        let mut is_alike = !text.is_empty() && !text.starts_with('{') && !warns_as_scalar(top);
        descend(top, |node, _| {
            is_alike &= match node.kind() {
                "variable_declaration" | "__LINE__" | ".." | "..." => false,
                "heredoc_token" | "command_heredoc_token" => false,
                // Perl counts how often such a name is used.
                "varname" => !self.file.text(node).contains("::"),
                "block" | "indirect_object" => !has_lines(top),
                "match_regexp" if self.file.text(node).starts_with("m?") => false,
                _ => !(node.is_extra() || (syntax::is_quoted(node) && has_lines(node))),
            };
            is_alike
        });
        is_alike
    }
}

/// Each item of a list in a result gets the caller's context.
fn last_item(result: Node) -> Node {
    let inner = syntax::unparenthesized(result);
    let last = syntax::parts(inner).pop();
    last.filter(|_| inner.kind() == "list_expression")
        .map_or(result, last_item)
}

fn warns_as_scalar(node: Node) -> bool {
    match node.kind() {
        "list_expression" | "quoted_word_list" | "sort_expression" | "keyval_expression"
        | "do_expression" | "eval_expression" => true,
        "parenthesized_expression"
        | "conditional_expression"
        | "binary_expression"
        | "lowprec_logical_expression"
        | "unary_expression" => syntax::parts(node).into_iter().any(warns_as_scalar),
        _ => false,
    }
}

fn may_die(node: Node) -> bool {
    match node.kind() {
        "number" | "string_literal" | "undef_expression" | "stub_expression" => false,
        "scalar" | "array" | "hash" => syntax::contains(node, |it| it.kind() == "block"),
        "anonymous_subroutine_expression" => false,
        "refgen_expression" => syntax::parts(node).into_iter().any(may_die),
        _ => true,
    }
}
