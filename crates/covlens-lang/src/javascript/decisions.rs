//! The arms of `if`, loops and `switch`.
//!
//! A loop's end and a `switch` without a match are seen after the statement, by a flag. An added
//! `default` would keep TypeScript from seeing that the cases are exhaustive.

use covlens_model::Arm;
use oxc_ast::ast::{Expression, IfStatement, Statement, SwitchCase, SwitchStatement};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::syntax::breaks_out_of;
use super::walker::Walker;
use crate::builder::arm;

impl Walker<'_> {
    pub fn if_statement(&mut self, it: &IfStatement) {
        self.visit_expression(&it.test);
        let ignores_true = self.exclusions.true_arms.contains(&it.span.start);
        let ignores_false = self.exclusions.false_arms.contains(&it.span.start);

        let mut when_false = None;
        if it.alternate.is_none() && !ignores_false {
            // The braces keep this `else` from going to an inner `if`.
            let probe = self.outline.new_probe();
            let closing = format!("else{{{}}}", self.probes.statement(probe));
            self.wrap(it.span, String::new(), closing);
            self.wrap(it.consequent.span(), "{".to_owned(), "}");
            when_false = Some(probe);
        }
        let when_true = match ignores_true {
            true => None,
            false => self.body(&it.consequent),
        };
        if let Some(alternate) = it.alternate.as_ref().filter(|_| !ignores_false) {
            when_false = self.body(alternate);
        }
        let arms = [("true", when_true), ("false", when_false)].into_iter();
        let arms = arms.filter_map(|(label, probe)| Some(arm(label, probe?)));
        self.outline
            .decision(self.place(it.test.span()), arms.collect());
    }

    /// `span` includes the loop's labels.
    pub fn loop_statement(&mut self, statement: &Statement, span: Span, labels: &[&str]) {
        let Some((body, deciding)) = self.loop_header(statement) else {
            return;
        };
        let entered = self.body(body);
        let Some(deciding) = deciding else {
            return self.outline.forks(1);
        };

        let flag = self.probes.flag(span.start);
        let breaks = breaks_out_of(body, labels);
        for &jump in &breaks {
            self.wrap(jump, format!("{{{flag}=1;"), "}");
        }
        let finished = self.outline.new_probe();
        let (opening, condition) = match breaks.is_empty() {
            true => ("{".to_owned(), String::new()),
            false => (format!("{{var {flag}=0;"), format!("{flag}||")),
        };
        let probe = self.probes.extra_statement(&condition, finished);
        self.wrap(span, opening, format!(";{probe}}}"));
        if let Some(entered) = entered {
            let arms = vec![arm("entered", entered), arm("finished", finished)];
            self.outline.decision(self.place(deciding), arms);
        }
    }

    /// Walks a loop's header. Returns its body, and what decides its end unless it is endless.
    fn loop_header<'s, 'a>(
        &mut self,
        statement: &'s Statement<'a>,
    ) -> Option<(&'s Statement<'a>, Option<Span>)> {
        let (body, test) = match statement {
            Statement::WhileStatement(it) => (&it.body, Some(&it.test)),
            Statement::DoWhileStatement(it) => (&it.body, Some(&it.test)),
            Statement::ForStatement(it) => {
                if let Some(init) = &it.init {
                    self.visit_for_statement_init(init);
                }
                if let Some(update) = &it.update {
                    self.visit_expression(update);
                }
                (&it.body, it.test.as_ref())
            }
            Statement::ForInStatement(it) => {
                self.visit_for_statement_left(&it.left);
                self.visit_expression(&it.right);
                return Some((&it.body, Some(it.right.span())));
            }
            Statement::ForOfStatement(it) => {
                self.visit_for_statement_left(&it.left);
                self.visit_expression(&it.right);
                return Some((&it.body, Some(it.right.span())));
            }
            _ => return None,
        };
        if let Some(test) = test {
            self.visit_expression(test);
        }
        let deciding = test.filter(|test| !test.without_parentheses().is_literal());
        Some((body, deciding.map(Expression::span)))
    }

    /// `span` includes the statement's labels.
    pub fn switch(&mut self, it: &SwitchStatement, span: Span) {
        self.visit_expression(&it.discriminant);
        let Some(last_case) = it.cases.last() else {
            return;
        };
        let flag = self.probes.flag(span.start);
        let mut unmatched = None;
        let mut closing = "}".to_owned();
        if it.cases.iter().all(|case| case.test.is_some()) {
            let probe = self.outline.new_probe();
            closing = self.probes.extra_statement(&format!("{flag}||"), probe) + "}";
            unmatched = Some(arm("without a match", probe));
        }
        self.wrap(span, format!("{{var {flag}=0;"), closing);

        let owner = self.outline.current_statement();
        let mut arms = Vec::new();
        for case in &it.cases {
            if self.joins_next_case(case, it) {
                self.outline.forks(1);
            } else {
                arms.extend(self.case(case, &flag));
                self.outline.resume_statement(owner);
            }
        }

        if self.is_typescript && unmatched.is_some() {
            self.excuse_unreachable_probe(last_case.span.end, it.span.end);
        }
        arms.extend(unmatched);
        self.outline
            .decision(self.place(it.discriminant.span()), arms);
    }

    /// In TypeScript, a probe in an empty case would count as falling through.
    pub fn joins_next_case(&self, case: &SwitchCase, switch: &SwitchStatement) -> bool {
        let is_last = switch.cases.last().is_some_and(|it| it.span == case.span);
        self.is_typescript && case.consequent.is_empty() && !is_last
    }

    pub fn start_of_case(&self, case: &SwitchCase) -> u32 {
        (case.consequent.first()).map_or(case.span.end, |first| self.probe_offset(first))
    }

    /// The flag tells a match from falling through.
    fn case(&mut self, case: &SwitchCase, flag: &str) -> Option<Arm> {
        let start = self.start_of_case(case);
        if self.is_ignored(case.span) {
            self.edits.insert(start, format!("{flag}=1;"));
            return None;
        }
        if let Some(test) = &case.test {
            self.visit_expression(test);
        }
        let probe = self.outline.new_probe();
        let text = self.probes.extra_statement(&format!("{flag}++||"), probe);
        self.edits.insert(start, text);
        self.statements(&case.consequent, None);
        let line = self.lines.line(case.span.start);
        let label = format!("matched the case at line {line}");
        (!self.starts_ignored(&case.consequent)).then(|| arm(label, probe))
    }

    /// TypeScript may know that nothing runs after a statement. The comment is about the next line,
    /// which holds the closing brace and the probe.
    pub fn excuse_unreachable_probe(&mut self, last_end: u32, block_end: u32) {
        if self.lines.line(last_end) < self.lines.line(block_end) {
            self.edits.insert(last_end, "/*@ts-ignore*/".to_owned());
        }
    }
}
