//! Probes inside expressions.
//!
//! Only Perl knows where an operand starts and ends, since that depends on prototypes. So probes
//! go right after an operator, as further operands that decide nothing. That also leaves every
//! operand its context.
//!
//! `current` is the last probe before the place at hand, if control gets here from it unless
//! something dies.

use covlens_model::Probe;
use tree_sitter::Node;

use super::forms::{Form, is_list};
use super::line_keeping::after;
use super::statements::Usage;
use super::syntax::{self, field};
use super::walker::{Steps, Walker};
use crate::builder::arm;
use crate::nodes::{range, token};

/// An arm that is never taken. It is fit for any context, and for being changed.
const NEVER: &str = "Covlens::never()";

/// These take a file handle or a program in braces.
const TAKES_OBJECT: [&str; 5] = ["print", "printf", "say", "exec", "system"];

impl<'a> Walker<'a> {
    pub(super) fn expression(&mut self, node: Node<'a>, current: Option<Probe>) {
        if let Some(postponed) = self.scope.postponed.remove(&node.id()) {
            return self.conclude(node, postponed, |it| it.expression(node, current));
        }
        match node.kind() {
            _ if syntax::is_quoted(node) => {}
            _ if syntax::is_function(node) => self.function(node),
            _ if syntax::is_short_circuit(node) => self.short_circuit(node, current),
            "conditional_expression" => self.ternary(node, current, NEVER),
            "assignment_expression" => self.assignment(node, current),
            "localization_expression" => {
                for target in syntax::parts(node) {
                    self.target(target, current);
                }
            }
            "loopex_expression" => {
                let leaving = self.leaving(node);
                if !leaving.is_empty() {
                    self.insert(range(node).start, format!(" {}&&", leaving.term()));
                }
            }
            "do_expression" | "eval_expression" => match token(node, "block") {
                Some(block) if node.kind() == "do_expression" => {
                    self.plain_block(block, Usage::Value);
                }
                Some(block) => self.plain_block(block, Usage::Returned),
                None => self.parts(node, current),
            },
            "map_grep_expression" | "sort_expression" => {
                let callback = field(node, "callback");
                for part in syntax::parts(node) {
                    match part.kind() {
                        _ if Some(part) != callback => self.expression(part, current),
                        "block" => self.callback(part, node.kind() == "sort_expression"),
                        _ => self.expression(part, None),
                    }
                }
            }
            "indirect_object" => self.block_argument(node),
            // These are in braces that get no statement of ours, as in `@{…}`.
            "postfix_conditional_expression"
            | "postfix_loop_expression"
            | "postfix_for_expression" => self.parts(node, None),
            kind if kind.ends_with("_statement") && kind != "expression_statement" => {
                self.parts(node, None);
            }
            _ => self.parts(node, current),
        }
    }

    pub(super) fn parts(&mut self, node: Node<'a>, current: Option<Probe>) {
        for part in syntax::parts(node) {
            self.expression(part, current);
        }
    }

    fn short_circuit(&mut self, operation: Node<'a>, current: Option<Probe>) {
        match syntax::operands(operation) {
            Some((left, right)) if !self.skips_as_lvalue(operation) => {
                self.operand(left, current);
                self.second_operand(operation, right, &Steps::default());
            }
            _ => self.parts(operation, None),
        }
    }

    pub(super) fn second_operand(&mut self, operation: Node, operand: Node<'a>, steps: &Steps) {
        let Some(operator) = field(operation, "operator") else {
            return;
        };
        let probe = self.outline.new_probe();
        let term = Steps::hit(probe).then(steps).term();
        let text = match operator.kind() {
            "//" => format!("({term}&&undef)// "),
            word @ ("&&" | "and") => format!(" {term}{word} "),
            word => format!(" !{term}{word} "),
        };
        self.insert(after(operator), text);
        self.outline.forks(1);
        self.operand(operand, Some(probe));
    }

    pub(super) fn operand(&mut self, operand: Node<'a>, probe: Option<Probe>) {
        if let Some(probe) = probe
            && !syntax::is_short_circuit(syntax::unparenthesized(operand))
        {
            self.outline
                .condition(self.span(syntax::range(operand)), probe);
        }
        self.expression(operand, probe);
    }

    fn ternary(&mut self, node: Node<'a>, current: Option<Probe>, never: &str) {
        let (Some(question), Some(colon), &[condition, consequent, alternative]) =
            (token(node, "?"), token(node, ":"), &syntax::parts(node)[..])
        else {
            return self.parts(node, None);
        };
        self.expression(condition, current);
        let (holds, fails) = (self.outline.new_probe(), self.outline.new_probe());
        let walk = |walker: &mut Self, arm: Node<'a>, probe| match never {
            NEVER => walker.expression(arm, Some(probe)),
            _ => walker.target(arm, Some(probe)),
        };
        self.insert(after(question), format!("{}? ", Steps::hit(holds).term()));
        walk(self, consequent, holds);
        let failing = Steps::hit(fails).term();
        self.insert(after(colon), format!(" {never} :!{failing}? {never} : "));
        walk(self, alternative, fails);
        let arms = vec![arm("true", holds), arm("false", fails)];
        self.outline
            .decision(self.span(syntax::range(condition)), arms);
    }

    /// The arms of a ternary that is assigned to must all be lists, or all be scalars.
    fn target(&mut self, target: Node<'a>, current: Option<Probe>) {
        let inner = syntax::unparenthesized(target);
        match inner.kind() {
            "conditional_expression" if is_list(inner) => {
                self.ternary(inner, current, "@Covlens::never");
            }
            "conditional_expression" => self.ternary(inner, current, "$Covlens::never"),
            _ => self.expression(target, current),
        }
    }

    fn assignment(&mut self, node: Node<'a>, current: Option<Probe>) {
        let (Some((left, right)), Some(operator)) =
            (syntax::operands(node), field(node, "operator"))
        else {
            return self.parts(node, current);
        };
        self.target(left, current);
        if !matches!(operator.kind(), "||=" | "&&=" | "//=") {
            return self.expression(right, current);
        }
        self.outline.forks(1);
        // A further assignment would take our ternary for its target.
        if right.kind() == "assignment_expression" {
            return self.expression(right, None);
        }
        if let Some(probe) = current {
            self.outline
                .condition(self.span(syntax::range(left)), probe);
        }
        let probe = self.outline.new_probe();
        let term = Steps::hit(probe).term();
        self.insert(after(operator), format!(" !{term}? {NEVER} : "));
        self.operand(right, Some(probe));
    }

    /// The block of `map`, `grep` or `sort`.
    fn callback(&mut self, block: Node<'a>, is_comparison: bool) {
        // Perl replaces the usual comparisons by its own.
        let is_plain_comparison = is_comparison && syntax::statements(block).len() == 1;
        if is_plain_comparison || self.opens_with_brace(block) || self.file.looks_like_hash(block) {
            self.parts(block, None);
        } else {
            self.plain_block(block, Usage::Value);
        }
    }

    /// Perl reads such a brace in another way once a statement stands before it.
    fn opens_with_brace(&self, block: Node) -> bool {
        let first = syntax::statements(block).first().copied();
        first.is_some_and(|it| self.file.bytes(it).starts_with(b"{"))
    }

    /// Braces after a function's name hold a sub or a hash, as its prototype has it.
    fn block_argument(&mut self, argument: Node<'a>) {
        let block = token(argument, "block").unwrap_or(argument);
        let function = argument.parent().map_or("", |it| self.file.callee(it));
        if syntax::first_token(block) != "{"
            || TAKES_OBJECT.contains(&function.trim_start_matches("CORE::"))
            || self.opens_with_brace(block)
        {
            return self.parts(block, None);
        }
        let may_be_hash = |statement: Node| {
            token(block, ";").is_none() && matches!(self.file.form(statement), Form::Simple(_))
        };
        match syntax::statements(block)[..] {
            [only] if self.is_left_out(only) || self.file.text(only) == "..." => {}
            [only] if may_be_hash(only) => {
                let around = self.outline.current_statement();
                let probe = self.outline.new_probe();
                self.insert(
                    range(only).start,
                    format!("{}and ", Steps::hit(probe).term()),
                );
                self.reach(only, probe);
                self.expression(only, Some(probe));
                self.outline.resume_statement(around);
            }
            _ => self.plain_block(block, Usage::Value),
        }
    }
}
