//! Edits to decisions, returns and whole statements.

use covlens_model::Mutator;
use tree_sitter::Node;

use super::expressions::has_negated_operator;
use super::{Finder, Place};
use crate::nodes::{range, token};
use crate::perl::forms::{Form, Jump, LoopTest};
use crate::perl::syntax::{self, field};

/// An empty list, which is a statement, and has the value of none.
const NOTHING: &str = "()";

impl<'a> Finder<'a> {
    pub(super) fn statement(&mut self, node: Node<'a>, place: Place) {
        match node.kind() {
            "conditional_statement" | "postfix_conditional_expression" => self.swap_keyword(node),
            "elsif" => {
                if let Some(condition) = field(node, "condition") {
                    self.invert(condition);
                }
            }
            "return_expression" => {
                if let Some(value) = syntax::parts(node).pop() {
                    self.result(value);
                }
            }
            _ => {}
        }
        if !node.kind().ends_with("_statement") {
            return;
        }
        match self.file.form(node) {
            Form::Loop(repetition) => {
                if let LoopTest::Condition(condition) = repetition.test {
                    self.invert(condition);
                }
            }
            Form::Guarded(guard) if place.is_in_function => self.remove(guard.body),
            Form::Simple(expression) if is_result(node) => {
                if self.file.jump(expression).is_none() {
                    self.implicit_result(expression);
                } else if expression.kind() != "return_expression" {
                    self.remove(expression);
                }
            }
            Form::Simple(expression) if place.is_in_function && !ends_callback(node) => {
                self.remove(expression);
            }
            _ => {}
        }
    }

    fn swap_keyword(&mut self, decision: Node) {
        if field(decision, "condition").is_some_and(has_negated_operator) {
            return;
        }
        for (keyword, opposite) in [("if", "unless"), ("unless", "if")] {
            if let Some(keyword) = token(decision, keyword) {
                (self.list).add(Mutator::InvertedCondition, range(keyword), opposite);
            }
        }
    }

    fn result(&mut self, value: Node) {
        if is_truth_value(self.file.callee(value), value) {
            if !has_negated_operator(value) {
                let inverse = self.inverse(value);
                self.replace(Mutator::NegatedReturn, value, inverse);
            }
        } else if !matches!(value.kind(), "undef_expression" | "stub_expression") {
            let before = self.file.source[..value.start_byte()].last();
            let space = if before.is_some_and(u8::is_ascii_alphabetic) {
                " "
            } else {
                ""
            };
            self.replace(Mutator::EmptiedReturn, value, format!("{space}undef"));
        }
    }

    /// The last statement of a sub may be there for its value or for its effect.
    fn implicit_result(&mut self, expression: Node) {
        if expression.kind() != "yadayada" && !declares(expression) {
            self.result(expression);
        }
    }

    fn remove(&mut self, expression: Node) {
        let mutator = match (expression.kind(), self.file.jump(expression)) {
            _ if declares(expression) => return,
            ("return_expression", _) if !syntax::parts(expression).is_empty() => return,
            (_, Some(Jump::Throw | Jump::Exit)) => Mutator::RemovedStatement,
            _ if syntax::is_call(expression) => Mutator::RemovedCall,
            (_, Some(_)) => Mutator::RemovedStatement,
            ("assignment_expression" | "preinc_expression" | "postinc_expression", _)
            | ("substitution_regexp" | "transliteration_expression", _) => {
                Mutator::RemovedStatement
            }
            _ if syntax::operator(expression) == "=~" => Mutator::RemovedStatement,
            _ => return,
        };
        self.replace(mutator, expression, NOTHING);
    }
}

/// Later code needs the names that it declares.
fn declares(expression: Node) -> bool {
    syntax::contains(expression, |it| it.kind() == "variable_declaration")
}

fn is_truth_value(function: &str, value: Node) -> bool {
    has_negated_operator(value)
        || matches!(syntax::operator(value), "!" | "not")
        || matches!(function, "defined" | "exists")
}

/// The block that the statement is the last of.
fn ended_block(statement: Node) -> Option<Node> {
    let mut later = std::iter::successors(statement.next_named_sibling(), Node::next_named_sibling);
    statement.parent().filter(|_| later.all(|it| it.is_extra()))
}

fn is_result(statement: Node) -> bool {
    let owner = ended_block(statement).and_then(|it| it.parent());
    owner.is_some_and(syntax::is_function)
}

/// Such a statement is the value of a `map`, `grep`, `sort` or dereference.
fn ends_callback(statement: Node) -> bool {
    let owner = ended_block(statement).and_then(|it| it.parent());
    owner.is_some_and(|it| {
        !it.kind().ends_with("_statement")
            && !matches!(
                it.kind(),
                "else" | "elsif" | "do_expression" | "eval_expression"
            )
    })
}
