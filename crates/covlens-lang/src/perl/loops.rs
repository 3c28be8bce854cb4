//! Probes on the ways out of loops.
//!
//! A loop that has finished is recorded after it, so that its head stays as Perl knows it. Its
//! value is that of the test which ended it, and nothing after a `last`.

use tree_sitter::Node;

use super::branches::{released, yielding};
use super::forms::{Jump, Loop, LoopTest};
use super::line_keeping::{after, around};
use super::paths::Site;
use super::statements::{Ending, Reached, header};
use super::syntax::{self, field};
use super::walker::{Steps, Walker};
use crate::builder::arm;

/// A loop or a bare block around the place at hand.
pub struct OpenLoop<'a> {
    pub labels: Vec<Node<'a>>,
    /// The variable that a `last` sets.
    pub left_flag: Option<String>,
    /// What a jump has to record besides, since nothing may follow the block that it leaves.
    pub after_leaving: Steps,
}

impl<'a> Walker<'a> {
    pub(super) fn repetition(&mut self, repetition: Loop<'a>, reached: &Reached<'a>) {
        let Loop {
            node, body, test, ..
        } = repetition;
        let is_last = |it: Node| matches!(self.file.jump(it), Some(Jump::Last(_)));
        let may_be_left = repetition.takes_jumps() && syntax::contains(node, is_last);
        let left_flag = may_be_left.then(|| self.declare(reached));
        let needs_value = reached.ending.has_value() && matches!(test, LoopTest::Condition(_));
        let value = needs_value.then(|| self.declare(reached));
        // Those in the text now stand on the probe, where `goto` finds them first.
        for &label in &reached.labels {
            self.insert(reached.start, format!("{}: ", self.file.text(label)));
        }

        let entered = self.outline.new_probe();
        let opening = Steps::hit(entered).then(&released(value.as_deref()));
        let is_modifier = field(node, "block").is_none();
        if !is_modifier {
            self.loop_head(repetition, reached, value.as_deref());
        }
        self.scope
            .loops
            .extend(repetition.takes_jumps().then(|| OpenLoop {
                labels: reached.labels.clone(),
                left_flag: left_flag.clone(),
                after_leaving: Steps::default(),
            }));
        let turning = self.path_steps(Site::End(body.id()));
        if body.kind() == "block" {
            let ending = Ending {
                steps: turning,
                ..Ending::default()
            };
            self.block(body, Some(entered), &opening, ending);
        } else {
            let range = around(body);
            self.insert(range.start, format!("{}and(", opening.term()));
            self.expression(body, Some(entered));
            let turning = (!turning.is_empty()).then(|| format!(",{}", turning.term()));
            self.insert(range.end, format!("){}", turning.unwrap_or_default()));
        }
        if let Some(block) = field(node, "continue") {
            self.statements(block, None, Ending::default());
        }
        self.scope.loops.pop_if(|_| repetition.takes_jumps());
        if is_modifier {
            self.loop_head(repetition, reached, value.as_deref());
        }

        let end = if is_modifier {
            after(node)
        } else {
            syntax::range(node).end
        };
        let afterwards = reached.ending.steps.statements();
        if matches!(test, LoopTest::Endless) {
            self.outline.forks(1);
            if !afterwards.is_empty() {
                self.insert(end, format!(";{afterwards}();"));
            }
            return;
        }
        let finished = self.outline.new_probe();
        let finishing = Steps::hit(finished).then(&self.path_steps(Site::Skipped(node.id())));
        let flag = left_flag.as_deref();
        let mut text = match flag {
            Some(flag) => format!(";{flag}||{};", finishing.term()),
            None => format!(";{}", finishing.statements()),
        };
        if reached.ending.has_value() {
            let unless_left = flag.map(|it| format!("{it}?():")).unwrap_or_default();
            let value = value.as_deref().map_or("!1".to_owned(), yielding);
            text += &format!("{afterwards}{unless_left}({value});");
        }
        self.insert(end, text);
        if !self.opens_ignored(node) {
            let arms = vec![arm("entered", entered), arm("finished", finished)];
            self.outline.decision(self.span(header(reached.node)), arms);
        }
    }

    fn loop_head(&mut self, repetition: Loop<'a>, reached: &Reached, value: Option<&str>) {
        let node = repetition.node;
        let current = Some(reached.probe).filter(|_| !repetition.tests_last);
        if let Some(initialiser) = field(node, "initialiser") {
            self.parts(initialiser, current);
        }
        match repetition.test {
            LoopTest::Endless => {}
            LoopTest::List(test) | LoopTest::Reading(test) => self.expression(test, current),
            LoopTest::Condition(test) => {
                let repeating = self.path_steps(Site::Repeats(node.id()));
                let range = around(test);
                if !repeating.is_empty() {
                    self.insert(range.start, " (");
                }
                self.keeping_value(test, value, |it| it.expression(test, current));
                if !repeating.is_empty() {
                    let operator = if repetition.is_negated { "||!" } else { "&&" };
                    self.insert(range.end, format!("){operator}{}", repeating.term()));
                }
            }
        }
        if let Some(iterator) = field(node, "iterator") {
            self.expression(iterator, None);
        }
    }

    pub(super) fn target_of(&self, jump: Jump) -> Option<&OpenLoop<'a>> {
        let (Jump::Last(label) | Jump::Next(label)) = jump else {
            return None;
        };
        let names = |open: &OpenLoop, label: Node| {
            let mut labels = open.labels.iter();
            labels.any(|&it| self.file.bytes(it) == self.file.bytes(label))
        };
        let mut loops = self.scope.loops.iter();
        loops.rfind(|open| label.is_none_or(|it| names(open, it)))
    }

    /// If the expression is a `last`, tells its loop that it has not finished.
    pub(super) fn leaving(&self, expression: Node<'a>) -> Steps {
        let last = (self.file.jump(expression)).filter(|it| matches!(it, Jump::Last(_)));
        let flag = last.and_then(|it| self.target_of(it)?.left_flag.as_ref());
        flag.map_or_else(Steps::default, |it| Steps::effect(format!("{it}=1")))
    }
}
