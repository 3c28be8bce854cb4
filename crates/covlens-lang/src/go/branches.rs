//! Probes on the ways out of `if`, `for`, `switch` and `select`.
//!
//! An `else` or a `default` is added only where one is lacking. Such a statement was not a
//! terminating one before, so no function comes to need another `return`.

use covlens_model::{Arm, Probe};
use tree_sitter::Node;

use super::statements::header;
use super::syntax;
use super::walker::{Walker, hit, neutral_operand};
use crate::builder::arm;

impl<'a> Walker<'a> {
    /// Returns the probe that is current after the statement.
    pub(super) fn if_statement(&mut self, statement: Node<'a>, probe: Probe) -> Option<Probe> {
        let this = self.outline.current_statement();
        let condition = statement.child_by_field_name("condition")?;
        let consequence = statement.child_by_field_name("consequence")?;
        let initializer = statement.child_by_field_name("initializer");
        if let Some(initializer) = initializer {
            self.expression(initializer, Some(probe));
        }
        self.expression(condition, initializer.is_none().then_some(probe));

        let mut arms = Vec::from_iter(self.block_arm("true", consequence));
        let mut afterwards = None;
        match statement.child_by_field_name("alternative") {
            None => {
                let otherwise = self.outline.new_probe();
                let end = syntax::range(statement).end;
                self.insert(end, format!("else{{{}}}", hit(otherwise)));
                arms.push(arm("false", otherwise));
                afterwards = syntax::jumps_away(consequence).then_some(otherwise);
            }
            Some(alternative) if self.is_left_out(alternative) => {}
            Some(block) if block.kind() == "block" => arms.extend(self.block_arm("false", block)),
            Some(next) => arms.push(arm("false", self.else_if(next))),
        }
        self.outline.resume_statement(this);
        self.decide(statement, arms);
        afterwards
    }

    fn else_if(&mut self, statement: Node<'a>) -> Probe {
        let range = syntax::range(statement);
        self.insert(range.start, "{");
        let probe = self.place(range.start);
        self.reach(statement, probe);
        self.if_statement(statement, probe);
        self.insert(range.end, "}");
        probe
    }

    /// Returns the probe that is current after the statement.
    pub(super) fn for_statement(&mut self, statement: Node<'a>, labels: &[Node]) -> Option<Probe> {
        let body = statement.child_by_field_name("body")?;
        let clause = syntax::parts(statement).into_iter().find(|&it| it != body);
        if let Some(clause) = clause {
            self.expression(clause, None);
        }
        let Some(test) = syntax::loop_test(statement) else {
            self.outline.forks(1);
            self.block(body, None);
            return None;
        };

        let mut arms = Vec::from_iter(self.block_arm("entered", body));
        let finished = self.outline.new_probe();
        let mut breaks = syntax::plain_breaks(body);
        breaks.extend(self.jumps_to(labels, "break_statement"));
        if test.kind() == "range_clause" || breaks.is_empty() {
            let check = self.hit_unless_after(finished, &breaks);
            self.insert(syntax::range(statement).end, format!(";{check}"));
        } else {
            let operand = neutral_operand(finished, "||");
            self.insert(syntax::range(test).end, format!("||{operand}"));
        }
        arms.push(arm("finished", finished));
        self.decide(statement, arms);
        breaks.is_empty().then_some(finished)
    }

    /// A `switch` of either kind, or a `select`.
    pub(super) fn clauses(&mut self, statement: Node<'a>) {
        let mut arms = Vec::new();
        let mut needs_default = statement.kind() != "select_statement";
        let waits = !needs_default && syntax::token(statement, "default_case").is_none();
        self.outline.forks(waits.into());
        let mut fallthrough = None;
        for part in syntax::parts(statement) {
            if !syntax::is_clause(part) {
                self.expression(part, None);
                continue;
            }
            needs_default &= part.kind() != "default_case";
            arms.extend(self.clause(part, fallthrough));
            let last = syntax::last_statement(part);
            fallthrough = last.filter(|it| it.kind() == "fallthrough_statement");
        }
        if needs_default {
            let probe = self.outline.new_probe();
            self.insert(header(statement).end, format!("default:{}", hit(probe)));
            arms.push(arm("without a match", probe));
        }
        self.decide(statement, arms);
    }

    /// Falling through into a clause runs its statements, but is not the way out that it stands for.
    fn clause(&mut self, clause: Node<'a>, fallthrough: Option<Node>) -> Option<Arm> {
        let start = syntax::range(syntax::token(clause, ":")?).end;
        if self.is_ignored(syntax::range(clause).start..start) {
            return None;
        }
        for part in syntax::parts(clause) {
            if part.kind() != "statement_list" {
                self.expression(part, None);
            }
        }
        let label = format!("matched the case at line {}", self.line(clause));
        self.arm(&label, clause, start, fallthrough)
    }

    fn block_arm(&mut self, label: &str, block: Node<'a>) -> Option<Arm> {
        self.arm(label, block, syntax::range(block).start + 1, None)
    }

    /// Walks a block that a decision leads to. One that starts with ignored code is no arm.
    fn arm(
        &mut self,
        label: &str,
        block: Node<'a>,
        start: u32,
        fallthrough: Option<Node>,
    ) -> Option<Arm> {
        let first = syntax::statements(block).into_iter().next();
        if first.is_some_and(|first| self.is_left_out(first)) {
            self.block(block, None);
            return None;
        }
        let probe = self.outline.new_probe();
        let check = self.hit_unless_after(probe, fallthrough.as_slice());
        self.insert(start, check);
        self.block(block, fallthrough.is_none().then_some(probe));
        Some(arm(label, probe))
    }

    fn decide(&mut self, statement: Node, arms: Vec<Arm>) {
        self.outline.decision(self.span(header(statement)), arms);
    }
}
