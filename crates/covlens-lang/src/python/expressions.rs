//! Probes inside expressions: conditions, ternaries and lambdas.
//!
//! Annotations and type parameters are left alone, since Python may keep them as text.

use std::collections::HashMap;

use covlens_model::{FunctionForm, Probe, Span};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Comprehension, Expr, ExprBoolOp, ExprIf, ExprLambda, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::plan::{Child, Parent, Step};
use super::statements::Reached;
use super::walker::Walker;
use super::{fstrings, syntax};
use crate::builder::{FunctionHead, arm};

impl<'a> Walker<'a> {
    pub(super) fn simple_statement(&mut self, this: Reached, statement: &Stmt) {
        let leading = match statement {
            Stmt::TypeAlias(_) => return,
            Stmt::Expr(it) => Some(&*it.value),
            Stmt::Assign(it) => Some(&*it.value),
            Stmt::Return(it) => it.value.as_deref(),
            _ => None,
        };
        let mut prober = self.prober(this);
        prober.current = leading.map(|expression| (expression.range(), this.probe));
        visitor::walk_stmt(&mut prober, statement);
    }

    /// For the expression that a statement evaluates before anything else.
    pub(super) fn leading_expression(&mut self, this: Reached, expression: &Expr) {
        self.prober(this).visit_after(this.probe, expression);
    }

    pub(super) fn expression(&mut self, this: Reached, expression: &Expr) {
        self.prober(this).visit_expr(expression);
    }

    pub(super) fn expressions<'e>(
        &mut self,
        this: Reached,
        all: impl IntoIterator<Item = &'e Expr>,
    ) {
        for expression in all {
            self.expression(this, expression);
        }
    }

    fn prober(&mut self, statement: Reached) -> Prober<'_, 'a> {
        Prober {
            walker: self,
            statement,
            current: None,
            string: None,
        }
    }
}

struct Prober<'w, 'a> {
    walker: &'w mut Walker<'a>,
    statement: Reached,
    /// An expression, and a probe that fires exactly when its evaluation starts.
    current: Option<(TextRange, Probe)>,
    /// The outermost f-string around the current place, and the ordinals of its nodes.
    string: Option<(Span, HashMap<TextRange, usize>)>,
}

impl Prober<'_, '_> {
    fn visit_after(&mut self, probe: Probe, expression: &Expr) {
        self.current = Some((expression.range(), probe));
        self.visit_expr(expression);
    }

    fn child(&self, parent: TextRange, index: usize) -> Child {
        let parent = match &self.string {
            Some((string, ordinals)) => Parent::InString {
                string: *string,
                ordinal: ordinals[&parent],
            },
            None => Parent::At(self.walker.span(parent)),
        };
        Child {
            statement: self.statement.start,
            parent,
            index,
        }
    }

    fn probe_child(&mut self, parent: TextRange, index: usize, expression: &Expr) -> Probe {
        let child = self.child(parent, index);
        (self.walker).place(expression.start(), |probe| Step::Operand(child, probe))
    }

    fn short_circuit(&mut self, operation: &ExprBoolOp, mut shared: Option<Probe>) {
        self.walker.outline.forks(operation.values.len() - 1);
        for (child, operand) in operation.values.iter().enumerate() {
            let probe = shared
                .take()
                .unwrap_or_else(|| self.probe_child(operation.range, child, operand));
            if !syntax::is_short_circuit(operand) {
                let span = self.walker.span(operand.range());
                self.walker.outline.condition(span, probe);
            }
            self.visit_after(probe, operand);
        }
    }

    fn ternary(&mut self, ternary: &ExprIf, shared: Option<Probe>) {
        self.current = shared.map(|probe| (ternary.test.range(), probe));
        self.visit_expr(&ternary.test);
        let mut arms = Vec::new();
        let choices = [("true", &ternary.body), ("false", &ternary.orelse)];
        for (child, (label, choice)) in choices.into_iter().enumerate() {
            let probe = self.probe_child(ternary.range, child, choice);
            arms.push(arm(label, probe));
            self.visit_after(probe, choice);
        }
        self.walker.decide(ternary.range, arms);
    }

    fn lambda(&mut self, lambda: &ExprLambda) {
        if let Some(parameters) = &lambda.parameters {
            self.visit_parameters(parameters);
        }
        let probe = self.probe_child(lambda.range, 0, &lambda.body);
        let span = self.walker.span(lambda.range);
        let head = FunctionHead {
            name: "<lambda>",
            form: FunctionForm::Expression,
            body_hash: self.walker.token_hash(lambda.range),
            line: span.start.line,
            span,
        };
        let outer = self.walker.outline.enter_function(head, probe);
        self.visit_after(probe, &lambda.body);
        if let Some(probe) = self.walker.path_of_lambda(lambda.body.range()) {
            let step = Step::Result(self.child(lambda.range, 0), probe);
            self.walker.add_step(lambda.end(), step);
        }
        self.walker.outline.leave(outer);
    }

    fn skip_translated(&mut self, expression: &Expr, library: &str) {
        if !fstrings::parents_in_field_order(expression).is_empty() {
            let line = self.walker.position(expression.start()).line;
            let reason =
                format!("{library} reads this expression's bytecode, where no probe can stand");
            self.walker.outline.skip(line, reason);
        }
    }
}

impl<'e> Visitor<'e> for Prober<'_, '_> {
    fn visit_annotation(&mut self, _annotation: &'e Expr) {}

    fn visit_comprehension(&mut self, clause: &'e Comprehension) {
        self.walker.outline.forks(1 + clause.ifs.len());
        visitor::walk_comprehension(self, clause);
    }

    fn visit_expr(&mut self, expression: &'e Expr) {
        let shared = self
            .current
            .filter(|(range, _)| *range == expression.range());
        let shared = shared.map(|(_, probe)| probe);
        let translated = &self.walker.translated;
        match expression {
            Expr::Lambda(_) | Expr::Generator(_) if translated.decompiles_expressions => {
                self.skip_translated(expression, "Pony ORM");
            }
            Expr::Call(call) if translated.is_compiler(&call.func) => {
                self.skip_translated(expression, "Numba");
            }
            Expr::BoolOp(operation) => self.short_circuit(operation, shared),
            Expr::If(ternary) => self.ternary(ternary, shared),
            Expr::Lambda(lambda) => self.lambda(lambda),
            Expr::FString(_) | Expr::TString(_) if self.string.is_none() => {
                let parents = fstrings::parents_in_field_order(expression);
                let span = self.walker.span(expression.range());
                self.string = Some((span, parents.into_iter().zip(0..).collect()));
                visitor::walk_expr(self, expression);
                self.string = None;
            }
            _ => {
                if let (Some(probe), Some(first)) = (shared, syntax::evaluated_first(expression)) {
                    self.current = Some((first.range(), probe));
                }
                visitor::walk_expr(self, expression);
            }
        }
    }
}
