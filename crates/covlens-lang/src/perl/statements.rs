//! Probes before statements.
//!
//! `current` is a probe that fires exactly when control gets to the place at hand, if there is one.
//! A block's value is that of the last statement that ran, so nothing is added after that one
//! unless it yields the same value.

use std::ops::Range;

use covlens_model::Probe;
use tree_sitter::Node;

use super::branches::yielding;
use super::forms::Form;
use super::line_keeping::{LOOKING_AHEAD, after, around};
use super::loops::OpenLoop;
use super::paths::{Site, shortcut};
use super::syntax::{self, field};
use super::walker::{Steps, Walker};
use crate::nodes::{descend, range};

/// What becomes of a statement's value.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Usage {
    #[default]
    Void,
    /// `return` would do the same with it.
    Returned,
    Value,
}

#[derive(Clone, Default)]
pub struct Ending {
    pub usage: Usage,
    /// What to record if control runs off the end.
    pub steps: Steps,
}

impl Ending {
    pub fn of(usage: Usage) -> Self {
        let steps = Steps::default();
        Self { usage, steps }
    }

    pub fn has_value(&self) -> bool {
        self.usage != Usage::Void
    }
}

/// A statement whose probe is in place.
pub struct Reached<'a> {
    pub node: Node<'a>,
    pub labels: Vec<Node<'a>>,
    /// Where further statements may go before it.
    pub start: u32,
    pub loses_first_token: bool,
    pub probe: Probe,
    /// It has steps only if it has a value.
    pub ending: Ending,
}

impl<'a> Walker<'a> {
    /// `opening` is recorded on entry.
    pub(super) fn block(
        &mut self,
        block: Node<'a>,
        current: Option<Probe>,
        opening: &Steps,
        ending: Ending,
    ) {
        let Range { start, end } = range(block);
        self.insert(start + 1, opening.statements());
        let is_empty = self.last_to_run(block).is_none();
        if is_empty || !ending.has_value() {
            let closing = ending.steps.statements();
            self.statements(block, current, Ending::default());
            if is_empty {
                self.insert(end - 1, format!(";{closing}()"));
            } else if !closing.is_empty() {
                self.insert(end - 1, format!(";{closing}"));
            }
        } else {
            self.statements(block, current, ending);
        }
    }

    pub(super) fn plain_block(&mut self, block: Node<'a>, usage: Usage) {
        self.statements(block, None, Ending::of(usage));
    }

    pub(super) fn statements(
        &mut self,
        block: Node<'a>,
        mut current: Option<Probe>,
        mut ending: Ending,
    ) {
        let outer = self.outline.current_statement();
        let last = self.last_to_run(block);
        let mut previous = None;
        for statement in syntax::statements(block) {
            let own_ending = match Some(statement) == last {
                true => std::mem::take(&mut ending),
                false => Ending::default(),
            };
            self.statement(
                statement,
                previous.replace(statement),
                current.take(),
                own_ending,
            );
            self.outline.resume_statement(outer);
        }
    }

    pub(super) fn last_to_run(&self, block: Node<'a>) -> Option<Node<'a>> {
        syntax::statements(block).into_iter().rfind(|&labelled| {
            let statement = syntax::unlabelled(labelled).0;
            statement.is_some_and(|it| self.file.form(it).runs_in_place())
        })
    }

    fn statement(
        &mut self,
        labelled: Node<'a>,
        previous: Option<Node>,
        current: Option<Probe>,
        ending: Ending,
    ) {
        let (Some(node), labels) = syntax::unlabelled(labelled) else {
            return;
        };
        if syntax::is_function(node) {
            return self.function(node);
        }
        if self.is_left_out(node) {
            return;
        }
        let current = current.filter(|_| labels.is_empty());
        let form = self.file.form(node);
        match form {
            Form::Declaration => return,
            Form::Import => return self.import(node),
            Form::Phase(block) => return self.plain_block(block, Usage::Value),
            Form::Block(block) => return self.bare_block(block, labels, current, ending),
            Form::Simple(expression) if self.sets_version(expression) => return,
            _ => {}
        }
        let reached = Reached {
            node,
            labels,
            start: range(node).start,
            loses_first_token: previous.is_some_and(|it| self.file.loses_first_token(it, labelled)),
            probe: current.unwrap_or_else(|| self.outline.new_probe()),
            ending,
        };
        if current.is_none() {
            self.precede(&reached, Steps::hit(reached.probe).statements());
        }
        self.reach(node, reached.probe);
        match form {
            Form::If => self.if_statement(&reached),
            Form::Guarded(guard) => self.guarded(guard, &reached),
            Form::Loop(repetition) => self.repetition(repetition, &reached),
            Form::Simple(expression) => self.simple(expression, &reached),
            _ => {
                self.precede(&reached, reached.ending.steps.statements());
                for block in syntax::parts(node) {
                    if block.kind() == "block" {
                        self.plain_block(block, Usage::Value);
                    }
                }
                self.outline.forks(field(node, "catch_block").iter().len());
            }
        }
    }

    /// Puts statements of our own before one of the text.
    pub(super) fn precede(&mut self, reached: &Reached, mut statements: String) {
        if reached.loses_first_token && !statements.is_empty() {
            statements += LOOKING_AHEAD;
        }
        self.insert(reached.start, statements);
    }

    pub(super) fn reach(&mut self, statement: Node, probe: Probe) {
        let span = self.span(header(statement));
        self.outline.statement(span.start.line, span, probe);
    }

    /// It runs while the file is compiled, and so says nothing about a sub around it.
    fn import(&mut self, statement: Node<'a>) {
        let probe = (!self.scope.is_function).then(|| {
            let probe = self.outline.new_probe();
            let hit = Steps::hit(probe).statements();
            self.insert(range(statement).start, format!("BEGIN{{{hit}}}"));
            self.reach(statement, probe);
            probe
        });
        self.parts(statement, probe);
    }

    fn bare_block(
        &mut self,
        block: Node<'a>,
        labels: Vec<Node<'a>>,
        current: Option<Probe>,
        ending: Ending,
    ) {
        self.scope.loops.push(OpenLoop {
            labels,
            left_flag: None,
            after_leaving: ending.steps.clone(),
        });
        if ending.steps.is_empty() {
            self.statements(block, current, ending);
        } else {
            self.block(block, current, &Steps::default(), ending);
        }
        self.scope.loops.pop();
    }

    fn simple(&mut self, expression: Node<'a>, reached: &Reached) {
        let passed = self.path_steps(Site::Skipped(expression.id()));
        if let Some((test, jump)) = shortcut(self.file, expression).filter(|_| !passed.is_empty()) {
            return self.shortcut(expression, (test, jump), passed, reached);
        }
        let steps = match self.file.jump(expression) {
            None if reached.loses_first_token => reached.ending.steps.clone(),
            _ => self.steps_before(expression, &reached.ending),
        };
        self.precede(reached, steps.statements());
        if self.is_final_exec(expression, reached.node) {
            self.insert(reached.start, "$$ and ");
        }
        self.expression(expression, Some(reached.probe));
    }

    /// `test or jump`, in a function whose paths are recorded.
    fn shortcut(
        &mut self,
        expression: Node<'a>,
        (test, jump): (Node<'a>, Node<'a>),
        passed: Steps,
        reached: &Reached,
    ) {
        let value = (reached.ending.has_value()).then(|| self.declare(reached));
        self.keeping_value(test, value.as_deref(), |it| {
            it.operand(test, Some(reached.probe));
        });
        let steps = self.steps_before(jump, &Ending::default());
        self.second_operand(expression, jump, &steps);
        let steps = passed.then(&reached.ending.steps).statements();
        let value = value.as_deref().map(yielding).unwrap_or_default();
        self.insert(after(expression), format!(";{steps}{value}"));
    }

    /// Arranges to record a path that ends with this expression. Returns what has to go before it.
    pub(super) fn steps_before(&mut self, expression: Node<'a>, ending: &Ending) -> Steps {
        let Some(jump) = self.file.jump(expression) else {
            return self.postpone(expression, ending.steps.clone());
        };
        let steps = self.path_steps(Site::Jump(expression.id()));
        match self.target_of(jump) {
            Some(target) if !steps.is_empty() => steps.then(&target.after_leaving),
            _ => self.postpone(expression, steps),
        }
    }

    /// Has `walk` go through a condition. If there is a `variable`, that gets its value.
    pub(super) fn keeping_value(
        &mut self,
        condition: Node<'a>,
        variable: Option<&str>,
        walk: impl FnOnce(&mut Self),
    ) {
        let Some(variable) = variable else {
            return walk(self);
        };
        let Range { start, end } = around(condition);
        self.insert(start, format!(" scalar({variable}=("));
        walk(self);
        self.insert(end, format!("),{variable})"));
    }

    /// Perl would warn of a probe that follows a bare `exec`, as it does of all but these.
    fn is_final_exec(&self, expression: Node, statement: Node) -> bool {
        let is_excused = |next: Node| {
            let call = syntax::parts(next).pop();
            call.is_some_and(|it| matches!(self.file.callee(it), "die" | "warn" | "exit"))
        };
        let mut later = std::iter::successors(Some(statement), Node::next_named_sibling).skip(1);
        self.file.callee(expression).trim_start_matches("CORE::") == "exec"
            && later.find(|it| !it.is_extra()).is_none_or(is_excused)
    }

    /// Build tools cut such a line out of the file, and run it alone.
    fn sets_version(&self, expression: Node) -> bool {
        let target = field(expression, "left").map_or("", |it| self.file.text(it));
        !self.scope.is_function && (target.ends_with("$VERSION") || target.ends_with("::VERSION"))
    }

    /// Whether a marker stands between its start and its first block.
    pub(super) fn is_left_out(&self, statement: Node) -> bool {
        let Range { start, mut end } = range(statement);
        if !self.is_ignored(start..end) {
            return false;
        }
        end = syntax::range(statement).end;
        descend(statement, |node, _| {
            if matches!(node.kind(), "block" | "block_statement") {
                end = end.min(range(node).start);
            }
            range(node).start < end
        });
        self.is_ignored(start..end)
    }
}

/// A compound statement up to its opening brace, or all of a simple one.
pub fn header(statement: Node) -> Range<u32> {
    match field(statement, "block").or_else(|| field(statement, "try_block")) {
        Some(block) => range(statement).start..range(block).start + 1,
        None => syntax::range(statement),
    }
}
