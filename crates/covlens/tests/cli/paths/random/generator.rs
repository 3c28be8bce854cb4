//! Makes up functions from all the statements that jump.

use fastrand::Rng;

use super::dialects::Language::{Go, JavaScript, Perl, Python, Rust};
use super::machine::{Action, Function, Label};
use super::writer::{Frame, Writer};

const MAX_DEPTH: usize = 3;

pub struct Generator {
    pub out: Writer,
    pub rng: Rng,
    pub depth: usize,
    pub has_result: bool,
}

impl Generator {
    pub fn function(&mut self, name: &str) -> Function {
        self.has_result = self.rng.bool();
        let head = self.out.dialect.functions[usize::from(!self.has_result)];
        self.out
            .statement(&head.replace('$', name), Action::Nothing);
        self.block();
        if self.has_result {
            self.indented(Self::leave);
        }
        self.out.close();
        self.out.emit(Action::Jump(self.out.route(0, None)));
        std::mem::take(&mut self.out.function)
    }

    fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.out.indent += 2;
        write(self);
        self.out.indent -= 2;
    }

    fn block(&mut self) {
        self.indented(|it| {
            it.depth += 1;
            for _ in 0..it.rng.usize(1..=3) {
                it.statement();
            }
            it.depth -= 1;
            if it.depth > 0 && it.rng.u8(..3) == 0 {
                it.jump();
            }
        });
    }

    fn block_within(&mut self, frame: Frame) {
        self.out.frames.push(frame);
        self.block();
        self.out.frames.pop();
    }

    fn statement(&mut self) {
        let kind = if self.depth > MAX_DEPTH {
            0
        } else {
            self.rng.u8(..12)
        };
        match (kind, self.out.dialect.language) {
            (4..=6, _) => self.choice(),
            (7 | 8, _) => self.repetition(),
            (9, Perl) => self.modifier(),
            (9, _) => self.switch(),
            (10, Python | JavaScript) => self.attempt(),
            (11, Python) => self.suppression(),
            (11, JavaScript) if self.rng.bool() => self.repetition_with_last_test(),
            (11, JavaScript) => self.named_block(),
            (10, Perl) => self.repetition_without_jumps(),
            (10, Rust) => self.named_block(),
            (10 | 11, Go) => self.gotos(),
            _ => self.out.statement("step()", Action::Step),
        }
    }

    fn leave(&mut self) {
        match self.has_result {
            true => self.out.statement("return step()", Action::Step),
            false => self.out.row("return"),
        }
        self.out.emit(Action::Jump(self.out.route(0, None)));
    }

    fn jump(&mut self) {
        let is_break = self.rng.bool();
        let frames = self.out.frames.iter().enumerate().rev();
        let mut candidates = Vec::from_iter(frames.filter(|(_, frame)| match frame {
            Frame::Loop { .. } | Frame::Named { .. } => true,
            Frame::Switch { .. } => {
                is_break && matches!(self.out.dialect.language, JavaScript | Go)
            }
            Frame::Catch(_) | Frame::Finally(_) => false,
        }));
        if self.out.dialect.language == Python {
            candidates.truncate(1);
        }
        let choice = self.rng.usize(..candidates.len() + 2);
        let keyword = self.out.dialect.loop_jumps[usize::from(!is_break)];
        let (text, kept, label) = match candidates.get(choice) {
            Some(&(kept, &Frame::Loop { head, after, row })) => {
                let name = if choice > 0 {
                    self.out.name_of_loop(row)
                } else {
                    String::new()
                };
                (
                    format!("{keyword} {name}"),
                    kept,
                    if is_break { after } else { head },
                )
            }
            Some(&(kept, &Frame::Switch { after })) if choice == 0 => (keyword.into(), kept, after),
            Some(&(kept, Frame::Named { jump, label })) => (jump.clone(), kept, *label),
            _ if is_break => return self.leave(),
            _ => {
                let has_operand = self.out.dialect.throw.contains("step");
                let action = if has_operand {
                    Action::Step
                } else {
                    Action::Nothing
                };
                self.out.statement(self.out.dialect.throw, action);
                return self.out.emit(Action::Throw);
            }
        };
        self.out
            .statement(&text, Action::Jump(self.out.route(kept, Some(label))));
    }

    fn choice(&mut self) {
        let dialect = self.out.dialect;
        let after = self.out.label();
        let mut head = dialect.choice;
        loop {
            let when_false = self.out.label();
            self.out.statement(head, Action::JumpIf(false, when_false));
            self.block();
            let sequel = self.rng.u8(..4);
            if sequel < 2 {
                self.out.jump(after);
            }
            self.out.place(when_false);
            head = dialect.next_choice;
            if sequel == 1 {
                self.out.row(dialect.otherwise);
                self.block();
            }
            if sequel > 0 {
                break;
            }
        }
        self.out.close();
        self.out.place(after);
    }

    /// `if ask() { jump }`, within a block.
    fn maybe(&mut self, jump: &str, label: Label) {
        let when_false = self.out.label();
        self.out
            .statement(self.out.dialect.choice, Action::JumpIf(false, when_false));
        self.indented(|it| it.out.row(jump));
        self.out.jump(label);
        self.out.close();
        self.out.place(when_false);
    }

    /// Entering a loop is one start, and the head of its later turns another.
    fn loop_head(&mut self, text: &str) -> (Label, usize) {
        let head = self.out.label();
        self.out.statement(text, Action::Nothing);
        self.out.place(head);
        self.out.emit(Action::Nothing);
        (head, self.out.rows.len() - 1)
    }

    fn repetition(&mut self) {
        let dialect = self.out.dialect;
        let test = dialect.loops.get(self.rng.usize(..3));
        let (head, row) = self.loop_head(test.unwrap_or(&dialect.endless_loop));
        let (ended, after) = (self.out.label(), self.out.label());
        match test {
            Some(_) => self.out.emit(Action::JumpIf(false, ended)),
            None => self.indented(|it| it.maybe(dialect.loop_jumps[0], after)),
        }
        self.block_within(Frame::Loop { head, after, row });
        self.out.jump(head);
        self.out.close();
        self.out.place(ended);
        if dialect.language == Python && self.rng.u8(..3) == 0 {
            self.out.row(dialect.otherwise);
            self.block();
        }
        self.out.place(after);
    }

    fn repetition_with_last_test(&mut self) {
        let (top, row) = self.loop_head("do {");
        let (head, after) = (self.out.label(), self.out.label());
        self.block_within(Frame::Loop { head, after, row });
        self.out.place(head);
        self.out
            .statement("} while (ask())", Action::JumpIf(true, top));
        self.out.place(after);
    }

    /// Perl's `do` is no loop to `next` and `last`, so its body gets none.
    fn repetition_without_jumps(&mut self) {
        let (top, _) = self.loop_head("do {");
        self.indented(|it| it.out.statement("step()", Action::Step));
        self.out
            .statement("} until (!ask());", Action::JumpIf(true, top));
    }

    fn modifier(&mut self) {
        let forms = [
            ("step() if ask();", false),
            ("step() unless ask();", true),
            ("return step() if ask();", false),
            ("ask() or return step();", true),
        ];
        let (text, skips_if) = forms[self.rng.usize(..forms.len())];
        let after = self.out.label();
        self.out.statement(text, Action::JumpIf(skips_if, after));
        self.out.emit(Action::Step);
        if text.contains("return") {
            self.out.emit(Action::Jump(self.out.route(0, None)));
        }
        self.out.place(after);
    }

    fn switch(&mut self) {
        let dialect = self.out.dialect;
        let after = self.out.label();
        let cases = Vec::from_iter((0..self.rng.usize(1..=3)).map(|_| self.out.label()));
        let default = match (self.rng.bool(), dialect.language) {
            (_, Rust) | (true, Python) => Some(cases.len() - 1),
            (false, _) => None,
            (true, _) => Some(self.rng.usize(..cases.len())),
        };
        let mut table = cases.clone();
        table.resize(4, default.map_or(after, |it| cases[it]));
        self.out.statement(dialect.switch, Action::Dispatch(table));
        self.out.indent += 1;
        for (number, &label) in cases.iter().enumerate() {
            let head = if default == Some(number) {
                dialect.default
            } else {
                dialect.case
            };
            self.out.row(&head.replace('$', &number.to_string()));
            self.out.place(label);
            self.block_within(Frame::Switch { after });
            match dialect.language {
                _ if number + 1 == cases.len() => {}
                JavaScript => {}
                Go if self.rng.u8(..3) == 0 => self.out.statement("fallthrough", Action::Nothing),
                Go | Python | Perl | Rust => self.out.jump(after),
            }
            if dialect.language == Rust {
                self.out.close();
            }
        }
        self.out.indent -= 1;
        self.out.close();
        self.out.place(after);
    }

    fn attempt(&mut self) {
        let dialect = self.out.dialect;
        let clauses = self.rng.u8(..3);
        let catch = (clauses != 0).then(|| self.out.label());
        let finally = (clauses != 1).then(|| self.out.label());
        let after = self.out.label();
        let handlers = catch.into_iter().chain(finally).collect();
        self.out.statement(dialect.attempt, Action::Guard(handlers));

        let outside = self.out.frames.len();
        let go_after = |out: &mut Writer| out.emit(Action::Jump(out.route(outside, Some(after))));
        self.out.frames.extend(finally.map(Frame::Finally));
        self.out.frames.extend(catch.map(Frame::Catch));
        self.block();
        let has_else = catch.is_some() && dialect.language == Python && self.rng.bool();
        let when_passed = self.out.label();
        match has_else {
            true => self.out.jump(when_passed),
            false => go_after(&mut self.out),
        }
        if let Some(catch) = catch {
            self.out.frames.pop();
            self.clause(dialect.catch, catch);
            if has_else {
                go_after(&mut self.out);
                self.clause(dialect.otherwise, when_passed);
            }
        }
        if let Some(finally) = finally {
            if catch.is_some() {
                go_after(&mut self.out);
            }
            self.out.frames.pop();
            self.clause(dialect.finally, finally);
            self.out.emit(Action::EndOfFinally(finally));
        }
        self.out.close();
        self.out.place(after);
    }

    fn clause(&mut self, head: &str, label: Label) {
        self.out.row(head);
        self.out.place(label);
        self.block();
    }

    fn suppression(&mut self) {
        let after = self.out.label();
        self.out
            .statement("with suppress(ValueError):", Action::Guard(vec![after]));
        self.block_within(Frame::Catch(after));
        self.out.place(after);
    }

    fn named_block(&mut self) {
        let label = self.out.label();
        let name = format!("{}block{label}", self.out.label_mark());
        self.out.row(&format!("{name}: {{"));
        let jump = format!("break {name}");
        self.block_within(Frame::Named { jump, label });
        self.out.close();
        self.out.place(label);
    }

    /// A block between two labels, with a way over it and a way back.
    fn gotos(&mut self) {
        let (back, label) = (self.out.label(), self.out.label());
        let jump = format!("goto label{label}");
        self.out.statement("step()", Action::Step);
        self.out.place(back);
        self.out.row(&format!("label{back}:"));
        self.maybe(&jump, label);
        self.block_within(Frame::Named { jump, label });
        self.maybe(&format!("goto label{back}"), back);
        self.out.place(label);
        self.out
            .statement(&format!("label{label}: step()"), Action::Step);
    }
}
