//! Turns nested statements into a row of starts and jumps.

use std::collections::HashMap;

use covlens_model::{JumpKind, StartKind};

use super::constants::{Known, Values};
use super::layout::{Label, Layout};
use super::{Body, Case, Clause, Condition, Constants, Part, Shape, Test};

struct LineUp<'a, S> {
    layout: Layout<S>,
    values: Values<'a>,
    /// The statements around the place at hand that a `break` may leave, outermost first.
    exits: Vec<Exit>,
    goto_labels: HashMap<String, Label>,
}

struct Exit {
    names: Vec<String>,
    /// Whether a `break` without a name means it.
    takes_break: bool,
    after: Label,
    next_turn: Option<Label>,
}

/// The statement that is being lined up.
#[derive(Clone, Copy)]
struct Owner {
    line: u32,
    is_ignored: bool,
    after: Label,
}

pub fn function<S>(line: u32, body: Body<S>, constants: &Constants) -> Layout<S> {
    let mut line_up = LineUp {
        layout: Layout::entered_at(line),
        values: Values {
            constants,
            assigned: HashMap::new(),
        },
        exits: Vec::new(),
        goto_labels: HashMap::new(),
    };
    line_up.body_then_jump(body, false, JumpKind::EndOfFunction, None);
    line_up.layout
}

impl<S> LineUp<'_, S> {
    fn parts(&mut self, parts: Vec<Part<S>>) {
        let declares = |part: &Part<S>| match part.shape {
            Shape::Assign { is_declaration, .. } => is_declaration,
            _ => false,
        };
        let has_own_names = parts.iter().any(declares);
        for part in parts {
            self.part(part);
        }
        if has_own_names {
            self.forget_values();
        }
    }

    fn forget_values(&mut self) {
        self.values.assigned = HashMap::new();
    }

    fn body_then_jump(
        &mut self,
        body: Body<S>,
        is_ignored: bool,
        kind: JumpKind,
        to: Option<Label>,
    ) {
        self.parts(body.parts);
        self.layout.block_end(body.end_line, is_ignored);
        self.layout.jump(kind, body.end_line, body.end, to);
    }

    /// A clause that is not its statement's last has to skip the others.
    fn clause_body(&mut self, owner: Owner, body: Body<S>, skips_to: Option<Label>) {
        match skips_to {
            Some(_) => self.body_then_jump(body, owner.is_ignored, JumpKind::Skip, skips_to),
            None => self.parts(body.parts),
        }
    }

    fn part(&mut self, part: Part<S>) {
        let owner = Owner {
            line: part.line,
            is_ignored: part.is_ignored,
            after: self.layout.new_label(),
        };
        if !matches!(part.shape, Shape::Label(_) | Shape::Block(_)) {
            self.layout.code(part.line, part.is_ignored);
        }
        let is_loop = matches!(part.shape, Shape::Loop { .. } | Shape::Repeat { .. });
        self.exits.push(Exit {
            names: part.labels,
            takes_break: is_loop
                || matches!(
                    part.shape,
                    Shape::Switch {
                        takes_break: true,
                        ..
                    }
                ),
            after: owner.after,
            next_turn: None,
        });
        self.shape(owner, part.shape);
        self.exits.pop();
        self.layout.place(owner.after, StartKind::Target);
    }

    fn shape(&mut self, owner: Owner, shape: Shape<S>) {
        let line = owner.line;
        match shape {
            Shape::Plain => self.forget_values(),
            Shape::Assign { values, .. } => {
                let start_limit = self.layout.starts.len();
                for (name, value) in values {
                    self.values
                        .assigned
                        .insert(name, Known { value, start_limit });
                }
            }
            Shape::Halt => self.layout.rule_out(usize::MAX),
            Shape::Return(site) => self.layout.jump(JumpKind::Return, line, site, None),
            Shape::Throw(site) => self.layout.jump(JumpKind::Throw, line, site, None),
            Shape::Break(name, site) => {
                let target = self.exit(name, |it| it.takes_break).map(|it| it.after);
                self.layout.jump(JumpKind::Break, line, site, target);
            }
            Shape::Continue(name, site) => {
                let exit = self.exit(name, |it| it.next_turn.is_some());
                let target = exit.and_then(|it| it.next_turn);
                self.layout.jump(JumpKind::Continue, line, site, target);
            }
            Shape::Goto(name, site) => {
                let target = self.goto_label(name);
                self.layout.jump(JumpKind::Goto, line, site, Some(target));
            }
            Shape::Label(name) => {
                let label = self.goto_label(name);
                self.layout.place_for_later_jumps(label, StartKind::Target);
            }
            Shape::Block(parts) => self.parts(parts),
            Shape::If {
                condition,
                then,
                otherwise,
            } => {
                let when_false = self.layout.new_label();
                self.decide(condition, JumpKind::IfFalse, line, when_false);
                let skips_to = (!otherwise.is_empty()).then_some(owner.after);
                self.clause_body(owner, then, skips_to);
                self.layout.place(when_false, StartKind::Target);
                self.parts(otherwise);
            }
            Shape::Loop {
                condition,
                body,
                otherwise,
            } => {
                let when_ended = self.layout.new_label();
                self.loop_turn(owner, condition, body, when_ended);
                self.layout.place(when_ended, StartKind::Target);
                self.outside_of_loop(otherwise);
            }
            Shape::Repeat {
                body,
                condition,
                test_line,
            } => {
                self.repeat(owner, body, condition, test_line);
            }
            Shape::Switch {
                cases, unmatched, ..
            } => self.switch(owner, cases, unmatched),
            Shape::Try {
                body,
                handlers,
                otherwise,
                finally,
            } => {
                self.attempt(owner, body, handlers, otherwise, finally);
            }
            Shape::Shield {
                body,
                resumed,
                is_meant_to_resume,
            } => {
                self.forget_values();
                let edge = self.layout.branch(None, resumed, Some(owner.after));
                if let Some(edge) = edge.filter(|_| !is_meant_to_resume) {
                    edge.rule_out(usize::MAX);
                }
                self.parts(body);
                self.forget_values();
            }
        }
    }

    fn exit(&self, name: Option<String>, fits: fn(&Exit) -> bool) -> Option<&Exit> {
        self.exits.iter().rfind(|exit| match &name {
            Some(name) => exit.names.contains(name),
            None => fits(exit),
        })
    }

    fn own_exit(&mut self) -> &mut Exit {
        self.exits.last_mut().expect("each statement has one")
    }

    fn goto_label(&mut self, name: String) -> Label {
        let entry = self.goto_labels.entry(name);
        *entry.or_insert_with(|| self.layout.new_label())
    }

    /// The jump is taken if the test fails.
    fn decide(&mut self, condition: Condition<S>, kind: JumpKind, line: u32, target: Label) {
        if condition.test.may_assign() {
            self.forget_values();
        }
        let truth = match condition.test {
            // That holds in the first turn, which begins at any start but the loop's own.
            Test::HasItems(has_items) => has_items.map(|value| Known {
                value,
                start_limit: self.layout.starts.len().saturating_sub(1),
            }),
            test => self.values.truth_of(&test),
        };
        let edge = self
            .layout
            .branch(Some((kind, line)), condition.site, Some(target));
        match (truth, edge) {
            (Some(truth), Some(edge)) if truth.value => edge.rule_out(truth.start_limit),
            (Some(truth), Some(_)) => self.layout.rule_out(truth.start_limit),
            _ => {}
        }
    }

    fn loop_head(&mut self) -> Label {
        let head = self.layout.new_label();
        if self.layout.is_live() {
            self.layout.place_for_later_jumps(head, StartKind::NextTurn);
        }
        head
    }

    fn loop_turn(
        &mut self,
        owner: Owner,
        condition: Option<Condition<S>>,
        body: Body<S>,
        when_ended: Label,
    ) {
        let head = self.loop_head();
        self.layout.code(owner.line, owner.is_ignored);
        if let Some(condition) = condition {
            self.decide(condition, JumpKind::LoopEnds, owner.line, when_ended);
        }
        self.own_exit().next_turn = Some(head);
        self.body_then_jump(body, owner.is_ignored, JumpKind::NextTurn, Some(head));
    }

    /// A `break` or `continue` in a loop's `else` means the loop around it.
    fn outside_of_loop(&mut self, parts: Vec<Part<S>>) {
        let exit = self.own_exit();
        (exit.takes_break, exit.next_turn) = (false, None);
        self.parts(parts);
    }

    fn repeat(
        &mut self,
        owner: Owner,
        body: Vec<Part<S>>,
        condition: Condition<S>,
        test_line: u32,
    ) {
        let head = self.loop_head();
        self.layout.code(owner.line, owner.is_ignored);
        let test = self.layout.new_label();
        self.own_exit().next_turn = Some(test);
        self.parts(body);
        self.layout.place(test, StartKind::Target);
        self.layout.code(test_line, owner.is_ignored);
        let inverse = Condition {
            test: Test::Not(condition.test.into()),
            site: condition.site,
        };
        self.decide(inverse, JumpKind::LoopRepeats, test_line, head);
    }

    fn switch(&mut self, owner: Owner, cases: Vec<Case<S>>, unmatched: Option<S>) {
        self.forget_values();
        let mut bodies = Vec::new();
        for Case {
            clause,
            falls_through,
        } in cases
        {
            let label = self.layout.new_label();
            let jump = (JumpKind::Case { line: clause.line }, owner.line);
            self.layout.branch(Some(jump), clause.entry, Some(label));
            bodies.push((label, clause.body, falls_through));
        }
        if let Some(site) = unmatched {
            self.layout
                .jump(JumpKind::NoCase, owner.line, site, Some(owner.after));
        }
        self.layout.close();
        let mut bodies = bodies.into_iter().peekable();
        while let Some((label, body, falls_through)) = bodies.next() {
            self.layout.place(label, StartKind::Target);
            let skips = !falls_through && bodies.peek().is_some();
            self.clause_body(owner, body, skips.then_some(owner.after));
        }
    }

    fn attempt(
        &mut self,
        owner: Owner,
        body: Body<S>,
        handlers: Vec<Clause<S>>,
        otherwise: Option<Body<S>>,
        finally: Option<Clause<S>>,
    ) {
        let handlers = Vec::from_iter(handlers.into_iter().map(|it| self.caught_by(it)));
        let finally = finally.map(|it| self.caught_by(it));
        let after_last = finally.is_some().then_some(owner.after);

        let when_passed = match otherwise {
            Some(_) => self.layout.new_label(),
            None => owner.after,
        };
        self.clause_body(owner, body, Some(when_passed));
        let mut handlers = handlers.into_iter().peekable();
        while let Some((label, body)) = handlers.next() {
            self.layout.place(label, StartKind::Handler);
            let is_last = handlers.peek().is_none() && otherwise.is_none();
            self.clause_body(
                owner,
                body,
                if is_last {
                    after_last
                } else {
                    Some(owner.after)
                },
            );
        }
        if let Some(body) = otherwise {
            self.layout.place(when_passed, StartKind::Target);
            self.clause_body(owner, body, after_last);
        }
        if let Some((label, body)) = finally {
            self.layout.variable += 1;
            self.layout.place(label, StartKind::Finally);
            self.body_then_jump(body, owner.is_ignored, JumpKind::EndOfFinally, None);
            self.layout.variable -= 1;
        }
    }

    /// Control may get to the clause from anywhere in the `try`.
    fn caught_by(&mut self, clause: Clause<S>) -> (Label, Body<S>) {
        let label = self.layout.new_label();
        self.layout.branch(None, clause.entry, Some(label));
        (label, clause.body)
    }
}
