//! Probes on the ways out of `if`, `match`, `while`, `for` and `let … else`.

use covlens_model::{Arm, Probe};
use ra_ap_syntax::SyntaxKind::*;
use ra_ap_syntax::SyntaxNode;

use super::syntax::{self, range};
use super::walker::{FILE, Walker, hit};
use crate::builder::arm;

/// These hide no `break`.
const PLAIN_MACROS: [&str; 14] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "debug_assert_eq",
    "format",
    "matches",
    "panic",
    "print",
    "println",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

impl Walker<'_> {
    pub(super) fn choice(&mut self, choice: &SyntaxNode, current: Option<Probe>) {
        let mut parts = syntax::operands(choice);
        let (Some(condition), Some(then)) = (parts.next(), parts.next()) else {
            return;
        };
        self.expression(&condition, current);
        let mut arms = Vec::from_iter(self.arm("true", &then));
        match parts.next() {
            Some(otherwise) => arms.extend(self.arm("false", &otherwise)),
            None => {
                let probe = self.outline.new_probe();
                self.wrap(range(&then), "", format!("else{{{}}}", hit(probe)));
                arms.push(arm("false", probe));
            }
        }
        self.decide(choice, arms);
    }

    pub(super) fn dispatch(&mut self, dispatch: &SyntaxNode) {
        for value in syntax::operands(dispatch) {
            self.expression(&value, None);
        }
        let mut arms = Vec::new();
        for clause in syntax::arms(dispatch) {
            let Some(body) = syntax::body(&clause).filter(|_| !self.is_left_out(&clause)) else {
                continue;
            };
            if let Some(guard) = syntax::child(&clause, MATCH_GUARD) {
                self.expression(&guard, None);
            }
            let label = format!("matched the arm at line {}", self.line(&clause));
            arms.extend(self.arm(&label, &body));
        }
        self.decide(dispatch, arms);
    }

    pub(super) fn repetition(&mut self, repetition: &SyntaxNode) {
        let mut parts = syntax::operands(repetition);
        let (Some(head), Some(body)) = (parts.next(), parts.next()) else {
            return;
        };
        let finished = self.outline.new_probe();
        if let Some(keyword) = syntax::token(repetition, WHILE_KW) {
            // This is how the compiler itself spells out a `while`.
            (self.edits).replace(syntax::token_range(&keyword), "loop{if".to_owned());
            self.wrap(
                range(&body),
                "",
                format!("else{{{}break}}}}", hit(finished)),
            );
        } else if may_break(&body) {
            let watch = format!(" covlens_runtime::watch({FILE},{finished},");
            self.wrap(range(&head), watch, ")");
        } else {
            let whole = syntax::without_attributes(repetition);
            // For paths, the loop may become the argument of a call.
            self.wrap(whole, "{", format!(";{}}}", hit(finished)));
        }
        self.expression(&head, None);
        let mut arms = Vec::from_iter(self.arm("entered", &body));
        arms.push(arm("finished", finished));
        self.decide(repetition, arms);
    }

    /// Returns the probe that fires after a match. `conditions` are the statement's attributes.
    pub(super) fn let_else(
        &mut self,
        statement: &SyntaxNode,
        otherwise: &SyntaxNode,
        conditions: &str,
    ) -> Probe {
        let matched = self.outline.new_probe();
        let text = format!("{conditions}{}", hit(matched));
        self.edits.insert(range(statement).end, text);
        let mut arms = vec![arm("matched", matched)];
        arms.extend(syntax::body(otherwise).and_then(|it| self.arm("did not match", &it)));
        let header = range(statement).start..range(otherwise).start;
        self.outline.decision(self.file.lines.span(header), arms);
        matched
    }

    /// Walks the code that a decision leads to. What starts with ignored code is no arm.
    fn arm(&mut self, label: &str, body: &SyntaxNode) -> Option<Arm> {
        let is_block = syntax::is_bare_block(body);
        let first = match is_block {
            true => syntax::statements(body).into_iter().next(),
            false => Some(body.clone()),
        };
        if first.is_some_and(|it| self.is_ignored(range(&it)) && self.is_left_out(&it)) {
            if is_block {
                self.block(body, None);
            }
            return None;
        }
        let around = self.outline.current_statement();
        let probe = self.place_in(body);
        self.statement(body, Some(probe));
        self.outline.resume_statement(around);
        Some(arm(label, probe))
    }

    fn decide(&mut self, decision: &SyntaxNode, arms: Vec<Arm>) {
        let header = syntax::without_attributes(decision).start..syntax::header(decision).end;
        self.outline.decision(self.file.lines.span(header), arms);
    }
}

fn may_break(body: &SyntaxNode) -> bool {
    let mut macros = body.descendants().filter_map(|it| syntax::macro_name(&it));
    syntax::code_tokens(body).any(|it| it.text() == "break")
        || macros.any(|name| !PLAIN_MACROS.contains(&&*name))
}
