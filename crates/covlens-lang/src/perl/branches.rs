//! Probes on the ways out of `if` and `unless`, as statements and as modifiers.
//!
//! Where no arm runs, the statement's value is that of its last condition. If that is wanted, a
//! variable carries it past the probe.

use covlens_model::Probe;
use tree_sitter::Node;

use super::forms::Guard;
use super::line_keeping::around;
use super::paths::Site;
use super::statements::{Ending, Reached, Usage, header};
use super::syntax::{self, field};
use super::walker::{Steps, Walker};
use crate::builder::arm;
use crate::nodes::range;

/// The `elsif` or `else` that follows a clause.
pub fn next_clause(clause: Node) -> Option<Node> {
    let last = syntax::parts(clause).pop();
    last.filter(|it| matches!(it.kind(), "elsif" | "else"))
}

pub fn last_clause(statement: Node) -> Node {
    let clauses = std::iter::successors(Some(statement), |&it| next_clause(it));
    clauses.last().unwrap_or(statement)
}

impl<'a> Walker<'a> {
    pub(super) fn if_statement(&mut self, reached: &Reached<'a>) {
        let ending = &reached.ending;
        let needs_value = ending.has_value() && last_clause(reached.node).kind() != "else";
        let value = needs_value.then(|| self.declare(reached));
        self.clause(reached.node, reached.probe, ending, value.as_deref());
    }

    /// Whether the way past the statement's last condition can have no probe.
    pub(super) fn hides_last_way(&self, statement: Node) -> bool {
        let clause = last_clause(statement);
        let parts = field(clause, "condition").zip(field(clause, "block"));
        parts.is_some_and(|(condition, block)| self.file.must_stay_constant(condition, block))
    }

    fn clause(&mut self, clause: Node<'a>, probe: Probe, ending: &Ending, value: Option<&str>) {
        let (Some(condition), Some(block)) = (field(clause, "condition"), field(clause, "block"))
        else {
            return;
        };
        let this = self.outline.current_statement();
        let next = next_clause(clause);
        let own_value = value.filter(|_| next.is_none());
        if own_value.is_some() && (self.hides_last_way(clause) || self.skips_as_lvalue(clause)) {
            self.expression(condition, Some(probe));
            return self.plain_block(block, ending.usage);
        }
        self.keeping_value(condition, own_value, |it| {
            it.expression(condition, Some(probe));
        });

        let entered = self.outline.new_probe();
        let opening = Steps::hit(entered).then(&released(own_value));
        let block_ending = Ending {
            usage: ending.usage,
            steps: self.path_steps(Site::End(block.id())).then(&ending.steps),
        };
        self.block(block, Some(entered), &opening, block_ending);

        let skipped = self.outline.new_probe();
        let skipping = Steps::hit(skipped).then(&self.path_steps(Site::Skipped(clause.id())));
        match next {
            None => {
                let steps = skipping.then(&ending.steps).statements();
                let value = own_value.map(yielding).unwrap_or_default();
                self.insert(range(block).end, format!("else{{{steps}{value}}}"));
            }
            Some(next) if next.kind() == "elsif" => {
                self.insert(
                    range(next).start,
                    format!("elsif(!{}){{}}", skipping.term()),
                );
                if !self.is_left_out(next) {
                    self.reach(next, skipped);
                    self.clause(next, skipped, ending, value);
                }
            }
            Some(next) => self.otherwise(next, skipped, &skipping, ending),
        }

        self.outline.resume_statement(this);
        let is_way_ignored = next.is_some_and(|it| self.is_left_out(it) || self.opens_ignored(it));
        if !is_way_ignored && !self.opens_ignored(clause) {
            let is_negated = syntax::first_token(clause) == "unless";
            self.decide(clause, is_negated, entered, skipped);
        }
    }

    fn otherwise(&mut self, clause: Node<'a>, probe: Probe, opening: &Steps, ending: &Ending) {
        if let Some(block) = field(clause, "block").filter(|_| !self.is_left_out(clause)) {
            self.block(block, Some(probe), opening, ending.clone());
        }
    }

    /// A block that starts with ignored code is no arm.
    pub(super) fn opens_ignored(&self, clause: Node) -> bool {
        let block = field(clause, "block").filter(|_| clause.kind() != "elsif");
        let first = block.and_then(|it| syntax::statements(it).first().copied());
        first.is_some_and(|it| self.is_left_out(it))
    }

    pub(super) fn guarded(&mut self, guard: Guard<'a>, reached: &Reached) {
        let (body, condition, ending) = (guard.body, guard.condition, &reached.ending);
        if self.file.must_stay_constant(condition, body)
            || (ending.has_value() && self.skips_as_lvalue(body))
        {
            self.precede(reached, ending.steps.statements());
            self.expression(body, None);
            return self.expression(condition, Some(reached.probe));
        }
        let (entered, skipped) = (self.outline.new_probe(), self.outline.new_probe());
        let entering = Steps::hit(entered).then(&self.steps_before(body, ending));
        let site = Site::Skipped(reached.node.id());
        let skipping = Steps::hit(skipped).then(&self.path_steps(site));
        let (body_range, test) = (around(body), around(condition));
        let choice = |entering: &Steps, skipping: &Steps| match guard.is_negated {
            true => format!("?{}:!{}", skipping.term(), entering.term()),
            false => format!("?{}:!{}", entering.term(), skipping.term()),
        };

        match ending.usage {
            Usage::Void => {
                let leaving = self.leaving(body);
                if leaving.is_empty() {
                    self.expression(body, Some(entered));
                }
                let entering = entering.then(&leaving);
                self.insert(test.start, " (");
                self.expression(condition, Some(reached.probe));
                self.insert(test.end, format!("){}", choice(&entering, &skipping)));
            }
            Usage::Returned => {
                let value = self.declare(reached);
                self.insert(body_range.start, "return(");
                self.expression(body, Some(entered));
                self.insert(body_range.end, ")");
                self.keeping_value(condition, Some(&value), |it| {
                    it.expression(condition, Some(reached.probe));
                });
                let choice = choice(&released(Some(&value)).then(&entering), &Steps::default());
                let steps = skipping.then(&ending.steps).statements();
                self.insert(test.end, format!("{choice};{steps}{}", yielding(&value)));
            }
            Usage::Value => {
                self.insert(body_range.start, format!("{}and ", entering.term()));
                self.expression(body, Some(entered));
                let truth = u8::from(guard.is_negated);
                let call = format!(" Covlens::hit_if(COVLENS_FILE,{skipped},{truth},scalar(");
                self.insert(test.start, call);
                self.expression(condition, Some(reached.probe));
                self.insert(test.end, "))");
            }
        }
        self.decide(reached.node, guard.is_negated, entered, skipped);
    }

    fn decide(&mut self, statement: Node, is_negated: bool, entered: Probe, skipped: Probe) {
        let (holds, fails) = match is_negated {
            true => (skipped, entered),
            false => (entered, skipped),
        };
        let arms = vec![arm("true", holds), arm("false", fails)];
        self.outline.decision(self.span(header(statement)), arms);
    }
}

/// A copy of a reference must not keep its object alive.
pub fn released(variable: Option<&str>) -> Steps {
    variable.map_or_else(Steps::default, |it| Steps::effect(format!("undef({it})")))
}

/// An expression with the variable's value, of which Perl does not warn in void context.
pub fn yielding(variable: &str) -> String {
    format!("{variable}={variable}")
}
