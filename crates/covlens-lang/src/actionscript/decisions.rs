//! The arms of `if`, `?:`, loops and `switch`, and the operands of short circuits.
//!
//! A test goes through `Covlens.branch`. Where there is none, a local flag tells the ways apart.

use covlens_model::Probe;

use super::syntax::{Bytes, Case, Kind, Loop, Statement, Test};
use super::walker::{Walker, hit, slot};
use crate::builder::arm;

pub struct BreakTarget<'f> {
    labels: &'f [String],
    /// The variable that a `break` must set, if any.
    flag: Option<String>,
}

/// Included files share a function, so a slot makes the name unique.
fn flag_named_after(probe: Probe) -> String {
    format!("__covlens{}", slot(probe))
}

impl<'f> Walker<'f> {
    pub fn operand(&mut self, bytes: &Bytes) {
        let probe = self.outline.new_probe();
        self.probe_expression(bytes, probe);
        self.outline
            .condition(self.lines.span(bytes.clone()), probe);
    }

    /// Returns the probes for true and false. An arm that is not `wanted` is left out.
    pub fn branch(
        &mut self,
        test: &Test,
        labels: [&str; 2],
        wanted: [bool; 2],
    ) -> [Option<Probe>; 2] {
        let Some(bytes) = test else {
            self.outline.forks(1);
            return [None; 2];
        };
        let first = self.outline.new_probes(2);
        let opening = format!("Covlens.branch({},(", slot(first));
        self.edits.wrap_outside(bytes.clone(), opening, "))".into());
        let arms = (first..).zip(labels).zip(wanted).filter(|it| it.1);
        let arms = arms.map(|((probe, label), _)| arm(label, probe));
        self.outline
            .decision(self.lines.span(bytes.clone()), arms.collect());
        [Some(first), Some(first + 1)]
    }

    fn starts_ignored(&self, body: &Statement) -> bool {
        let first = match &body.kind {
            Kind::Block(it) => it.statements.first(),
            _ => None,
        };
        [Some(body), first]
            .into_iter()
            .flatten()
            .any(|it| self.ignores(it))
    }

    pub fn if_statement(
        &mut self,
        test: &Test,
        then: &'f Statement,
        otherwise: Option<&'f Statement>,
    ) {
        let wanted =
            [Some(then), otherwise].map(|it| !it.is_some_and(|it| self.starts_ignored(it)));
        let [when_true, when_false] = self.branch(test, ["true", "false"], wanted);
        self.body(then, when_true);
        otherwise
            .into_iter()
            .for_each(|it| self.body(it, when_false));
    }

    pub fn loop_statement(&mut self, statement: &'f Statement, head: &Loop, body: &'f Statement) {
        let wanted = [!self.starts_ignored(body), true];
        let (entry, flag) = match head {
            Loop::While(test) => (self.branch(test, ["entered", "finished"], wanted)[0], None),
            Loop::DoWhile(test) => {
                self.branch(test, ["repeated", "finished"], wanted);
                (None, None)
            }
            Loop::Over(collection) if self.place.is_in_function && wanted[0] => {
                let [entered, finished] = [(); 2].map(|()| self.outline.new_probe());
                let arms = vec![arm("entered", entered), arm("finished", finished)];
                self.outline
                    .decision(self.lines.span(collection.clone()), arms);
                self.edits.wrap(
                    body.bytes.clone(),
                    format!("{{{};", hit(entered)),
                    "}".into(),
                );
                let flag = flag_named_after(finished);
                self.wrap_with_flag(statement, &flag, Some(finished));
                (Some(entered), Some(flag))
            }
            Loop::Over(_) => {
                self.outline.forks(1);
                (None, None)
            }
        };
        let labels = &statement.labels;
        self.break_targets.push(BreakTarget { labels, flag });
        self.body(body, entry);
        self.break_targets.pop();
    }

    /// `unless_set` fires after the statement, if its flag is not set.
    fn wrap_with_flag(&mut self, statement: &Statement, flag: &str, unless_set: Option<Probe>) {
        let after = unless_set.map(|it| format!(";if(!{flag}){};", hit(it)));
        let opening = format!("{{var {flag}:Boolean=false;");
        self.edits.wrap(
            statement.bytes.clone(),
            opening,
            after.unwrap_or_default() + "}",
        );
    }

    pub fn break_statement(&mut self, statement: &Statement, label: Option<&str>) {
        let is_meant = |target: &&BreakTarget| {
            label.is_none_or(|it| target.labels.iter().any(|own| own == it))
        };
        let target = self.break_targets.iter().rev().find(is_meant);
        if let Some(flag) = target.and_then(|it| it.flag.as_ref()) {
            self.edits.wrap(
                statement.bytes.clone(),
                format!("{{{flag}=true;"),
                "}".into(),
            );
        }
    }

    /// It gets no probes, but its `break` statements still have to set their flags.
    pub fn pass_over(&mut self, statement: &'f Statement) {
        if let Kind::Break(label) = &statement.kind {
            return self.break_statement(statement, label.as_deref());
        }
        let is_target = matches!(statement.kind, Kind::Loop(..) | Kind::Switch(..));
        let (count, labels) = (self.break_targets.len(), &statement.labels);
        self.break_targets
            .extend(is_target.then_some(BreakTarget { labels, flag: None }));
        statement.for_each_block(|_, statements, function| {
            if function.is_none() {
                statements.iter().for_each(|it| self.pass_over(it));
            }
        });
        self.break_targets.truncate(count);
    }

    /// The flag tells a match from falling through.
    pub fn switch(&mut self, statement: &'f Statement, subject: &Bytes, cases: &'f [Case]) {
        let has_flag = self.place.is_in_function && !cases.is_empty();
        let lacks_default = !cases.iter().any(|it| it.is_default);
        let first = self.outline.new_probes(cases.len() as u32 + 1);
        let (flag, unmatched) = (flag_named_after(first), first + cases.len() as u32);
        if has_flag {
            self.wrap_with_flag(statement, &flag, lacks_default.then_some(unmatched));
        }

        let (owner, labels) = (self.outline.current_statement(), &statement.labels);
        self.break_targets.push(BreakTarget { labels, flag: None });
        let mut arms = Vec::new();
        for (probe, case) in (first..).zip(cases) {
            let (start, statements) = (case.body.bytes.start, &case.body.statements);
            if has_flag {
                self.edits
                    .insert(start, format!("if(!{flag}){};{flag}=true;", hit(probe)));
            }
            if self.is_ignored(&(case.start..start)) {
                statements.iter().for_each(|it| self.pass_over(it));
                continue;
            }
            self.statements(statements, None);
            self.outline.resume_statement(owner);
            if !statements.first().is_some_and(|it| self.starts_ignored(it)) {
                let line = self.lines.line(case.start);
                arms.push(arm(format!("matched the case at line {line}"), probe));
            }
        }
        self.break_targets.pop();
        arms.extend(lacks_default.then(|| arm("without a match", unmatched)));
        match has_flag {
            true => self
                .outline
                .decision(self.lines.span(subject.clone()), arms),
            false => self.outline.forks(arms.len().saturating_sub(1)),
        }
    }
}
