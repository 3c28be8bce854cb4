//! Probes for statements, blocks and the arms of compound statements.
//!
//! `current` is a probe that has fired exactly when control is at this point, if there is one. A
//! statement shares it instead of getting its own, and anything that can raise or suspend ends it.

use covlens_model::{Arm, FunctionForm, Position, Probe};
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{
    ExceptHandler, Expr, Stmt, StmtClassDef, StmtFunctionDef, StmtIf, StmtMatch, StmtTry,
};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::plan::Step;
use super::syntax;
use super::walker::Walker;
use crate::builder::{FunctionHead, arm};

/// A statement that is being walked.
#[derive(Clone, Copy)]
pub struct Reached {
    pub start: Position,
    pub header: TextRange,
    pub probe: Probe,
}

impl Walker<'_> {
    pub(super) fn module_body(&mut self, body: &[Stmt]) {
        // Nothing may stand before a `__future__` import, so those share the probe after them.
        let body = syntax::without_docstring(body);
        let future_count = body.iter().take_while(syntax::is_future_import).count();
        let (futures, rest) = body.split_at(future_count);
        let current = futures.last().map(|last| self.probe_after(last));
        for future in futures {
            self.statement(future, current);
        }
        self.block(rest, current);
    }

    fn block(&mut self, body: &[Stmt], mut current: Option<Probe>) -> Option<Probe> {
        let owner = self.outline.current_statement();
        for statement in body {
            current = self.statement(statement, current);
        }
        self.outline.resume_statement(owner);
        current
    }

    /// Walks a block, and returns the probe that tells whether it was entered.
    fn entered_block(&mut self, body: &[Stmt]) -> Probe {
        let probe = self.probe_before(&body[0]);
        self.block(body, Some(probe));
        probe
    }

    fn probe_before(&mut self, statement: &Stmt) -> Probe {
        let start = self.start_of(statement);
        self.place(statement.start(), |probe| Step::Before(start, probe))
    }

    fn probe_after(&mut self, statement: &Stmt) -> Probe {
        let start = self.start_of(statement);
        self.place(statement.end(), |probe| Step::After(start, probe))
    }

    fn probe_otherwise(&mut self, start: Position, end: TextSize) -> Probe {
        self.place(end, |probe| Step::Otherwise(start, probe))
    }

    pub(super) fn header(&self, statement: &Stmt) -> TextRange {
        match syntax::first_block_start(statement) {
            Some(block) => TextRange::new(statement.start(), self.colon_before(block)),
            None => statement.range(),
        }
    }

    /// Returns what is `current` after the statement.
    fn statement(&mut self, statement: &Stmt, current: Option<Probe>) -> Option<Probe> {
        if syntax::runs_nothing(statement, self.in_function) {
            return current;
        }
        if let Stmt::If(chain) = statement {
            return self.if_chain(statement, chain, current);
        }
        let header = self.header(statement);
        if self.is_ignored(header) {
            if let Stmt::Try(attempt) = statement {
                self.clauses_after_try(attempt, None);
            }
            return None;
        }

        let probe = current.unwrap_or_else(|| self.probe_before(statement));
        let this = self.reach(self.start_of(statement), header, probe);
        match statement {
            Stmt::FunctionDef(function) => self.function(this, function),
            Stmt::ClassDef(class) => self.class(this, class),
            Stmt::Match(selection) => self.match_statement(this, selection),
            Stmt::Try(attempt) => {
                let after_body = self.block(&attempt.body, Some(probe));
                self.clauses_after_try(attempt, after_body);
            }
            Stmt::With(with) => {
                for item in &with.items {
                    self.expression(this, &item.context_expr);
                    self.expressions(this, item.optional_vars.as_deref());
                }
                self.block(&with.body, None);
            }
            Stmt::For(each) => {
                self.leading_expression(this, &each.iter);
                self.expression(this, &each.target);
                return self.loop_arms(this, &each.body, &each.orelse);
            }
            Stmt::While(repeat) if syntax::is_always_true(&repeat.test) => {
                self.outline.forks(1);
                self.block(&repeat.body, None);
                self.clause(TokenKind::Else, &repeat.orelse, None);
            }
            Stmt::While(repeat) => {
                self.leading_expression(this, &repeat.test);
                return self.loop_arms(this, &repeat.body, &repeat.orelse);
            }
            simple => {
                self.outline.forks(simple.is_assert_stmt().into());
                self.simple_statement(this, simple);
                return syntax::cannot_raise(simple, self.in_function).then_some(probe);
            }
        }
        None
    }

    fn reach(&mut self, start: Position, header: TextRange, probe: Probe) -> Reached {
        self.outline.statement(start.line, self.span(header), probe);
        Reached {
            start,
            header,
            probe,
        }
    }

    pub(super) fn decide(&mut self, header: TextRange, arms: Vec<Arm>) {
        if !self.has_no_branches(header) {
            self.outline.decision(self.span(header), arms);
        }
    }

    pub(super) fn is_clause_ignored(&self, keyword: TokenKind, body: &[Stmt]) -> bool {
        let first = body.first();
        first.is_some_and(|first| self.is_ignored(self.clause_header(keyword, first)))
    }

    fn clause(&mut self, keyword: TokenKind, body: &[Stmt], current: Option<Probe>) {
        if !self.is_clause_ignored(keyword, body) {
            self.block(body, current);
        }
    }

    /// Walks a block that a decision leads to. One that starts with ignored code is no arm.
    fn arm(&mut self, label: impl Into<String>, body: &[Stmt]) -> Option<Arm> {
        if self.is_ignored(self.header(&body[0])) {
            self.block(body, None);
            return None;
        }
        Some(arm(label, self.entered_block(body)))
    }

    fn if_chain(
        &mut self,
        statement: &Stmt,
        chain: &StmtIf,
        mut current: Option<Probe>,
    ) -> Option<Probe> {
        let mut clauses = vec![(chain.start(), Some(&*chain.test), &chain.body[..])];
        for clause in &chain.elif_else_clauses {
            clauses.push((clause.start(), clause.test.as_ref(), &clause.body[..]));
        }
        // The last test, with its true arm. The next clause, or the lack of one, is its false arm.
        let mut undecided: Option<(Reached, Option<Arm>)> = None;

        for &(offset, test, body) in &clauses {
            let header = TextRange::new(offset, self.colon_before(body[0].start()));
            let earlier = undecided.take();
            let shared = current.take();
            if self.is_ignored(header) || test.is_some_and(syntax::is_type_checking) {
                continue;
            }
            let Some(test) = test else {
                let false_arm = self.arm("false", body);
                self.decide_test(earlier, false_arm);
                return None;
            };
            let start = self.position(offset);
            let probe = shared.unwrap_or_else(|| self.place(offset, |it| Step::Before(start, it)));
            self.decide_test(earlier, Some(arm("false", probe)));
            let this = self.reach(start, header, probe);
            self.leading_expression(this, test);
            undecided = Some((this, self.arm("true", body)));
        }

        let (last, _) = undecided.as_ref()?;
        let probe = self.probe_otherwise(last.start, statement.end());
        self.decide_test(undecided, Some(arm("false", probe)));
        let only_way_on = clauses.iter().all(|(_, _, body)| syntax::jumps_away(body));
        only_way_on.then_some(probe)
    }

    fn decide_test(&mut self, test: Option<(Reached, Option<Arm>)>, false_arm: Option<Arm>) {
        if let Some((this, true_arm)) = test {
            self.decide(this.header, true_arm.into_iter().chain(false_arm).collect());
        }
    }

    fn loop_arms(&mut self, this: Reached, body: &[Stmt], orelse: &[Stmt]) -> Option<Probe> {
        let mut arms = Vec::from_iter(self.arm("entered", body));
        let mut current = None;
        if orelse.is_empty() {
            let probe = self.probe_otherwise(this.start, body[body.len() - 1].end());
            arms.push(arm("finished", probe));
            current = (!syntax::may_break(body)).then_some(probe);
        } else if !self.is_clause_ignored(TokenKind::Else, orelse) {
            arms.extend(self.arm("finished", orelse));
        }
        self.decide(this.header, arms);
        current
    }

    fn match_statement(&mut self, this: Reached, selection: &StmtMatch) {
        self.leading_expression(this, &selection.subject);
        let mut arms = Vec::new();
        for case in &selection.cases {
            let header = TextRange::new(case.start(), self.colon_before(case.body[0].start()));
            if !self.is_ignored(header) {
                self.expressions(this, case.guard.as_deref());
                let line = self.position(case.start()).line;
                arms.extend(self.arm(format!("matched the case at line {line}"), &case.body));
            }
        }
        if !syntax::matches_anything(selection) {
            let probe = self.probe_otherwise(this.start, selection.end());
            arms.push(arm("without a match", probe));
        }
        self.decide(this.header, arms);
    }

    fn clauses_after_try(&mut self, attempt: &StmtTry, after_body: Option<Probe>) {
        for ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
            let colon = self.colon_before(handler.body[0].start());
            if !self.is_ignored(TextRange::new(handler.start(), colon)) {
                self.outline.forks(1);
                self.block(&handler.body, None);
            }
        }
        self.clause(TokenKind::Else, &attempt.orelse, after_body);
        self.clause(TokenKind::Finally, &attempt.finalbody, None);
    }

    fn function(&mut self, this: Reached, function: &StmtFunctionDef) {
        self.expressions(
            this,
            function.decorator_list.iter().map(|it| &it.expression),
        );
        let parameters = function.parameters.iter_non_variadic_params();
        self.expressions(this, parameters.filter_map(|it| it.default()));
        if self.translated.includes(function) {
            return self.skip_compiled(this, &function.name);
        }
        let body = syntax::without_docstring(&function.body);
        if syntax::is_stub(body) {
            return;
        }

        let probe = match body.first() {
            Some(first) => self.probe_before(first),
            None => self.probe_after(&function.body[0]),
        };
        let head = FunctionHead {
            name: &function.name,
            form: FunctionForm::Block,
            body_hash: self.token_hash(function.range()),
            line: this.start.line,
            span: self.span(function.range()),
        };
        let outer = self.outline.enter_function(head, probe);
        self.scope_body(body, Some(probe), true);
        self.paths_of(
            function,
            if body.is_empty() {
                &function.body
            } else {
                body
            },
        );
        self.outline.leave(outer);
    }

    fn class(&mut self, this: Reached, class: &StmtClassDef) {
        let decorators = || class.decorator_list.iter().map(|it| &it.expression);
        self.expressions(this, decorators());
        self.expressions(this, class.bases());
        self.expressions(this, class.keywords().iter().map(|it| &it.value));
        if decorators().any(|it: &Expr| self.translated.is_compiler(it)) {
            return self.skip_compiled(this, &class.name);
        }
        let outer = self.outline.enter_class(&class.name);
        self.scope_body(syntax::without_docstring(&class.body), None, false);
        self.outline.leave(outer);
    }

    fn scope_body(&mut self, body: &[Stmt], current: Option<Probe>, is_function: bool) {
        let outer = std::mem::replace(&mut self.in_function, is_function);
        self.block(body, current);
        self.in_function = outer;
    }

    fn skip_compiled(&mut self, this: Reached, name: &str) {
        let reason = format!("Numba compiles `{name}` from its bytecode, where no probe can stand");
        self.outline.skip(this.start.line, reason);
    }
}
