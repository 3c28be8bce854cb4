//! Reports the conditions under which code runs only for want of a value.

use ruff_python_ast::{ExceptHandler, Expr, Stmt, StmtAssign, StmtIf, StmtTry};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::Scan;
use super::questions::{self, Question, asked_by, last_name};
use crate::python::syntax::bytes_of;

const LOOKUP_ERRORS: [&str; 4] = ["AttributeError", "KeyError", "LookupError", "NameError"];

impl<'a> Scan<'a> {
    /// With those about the places that its variables were read from.
    fn questions(&self, condition: &'a Expr) -> Vec<Question<'a>> {
        let mut questions = Vec::new();
        for question in asked_by(condition) {
            let origin = self
                .functions
                .last()
                .and_then(|it| it.origins.get(question.field));
            questions.extend(
                origin
                    .into_iter()
                    .flat_map(|it| asked_by(it))
                    .map(|it| Question {
                        is_true_without_value: question.is_true_without_value,
                        is_lookup: it.is_lookup || question.is_lookup,
                        ..it
                    }),
            );
            questions.push(question);
        }
        questions
    }

    /// `if_true` and `if_false` run only for that answer.
    fn ask(&mut self, condition: &'a Expr, if_true: TextRange, if_false: TextRange) {
        for question in self.questions(condition) {
            if question.is_lookup || question.root != "self" {
                self.finder
                    .check_at(question.field, self.statement.start().into());
            }
            if question.is_lookup || question.root == question.field {
                continue;
            }
            let without_value = if question.is_true_without_value {
                if_true
            } else {
                if_false
            };
            let start = self.statement.start().into();
            self.finder
                .lazy_fields
                .guard(question.field, start, bytes_of(without_value));
        }
    }

    pub(super) fn ask_within_statement(&mut self, condition: &'a Expr) {
        self.ask(condition, self.statement, self.statement);
    }

    fn rest_of_function(&self, start: TextSize) -> TextRange {
        TextRange::new(
            start,
            self.functions.last().map_or(start, |it| it.range.end()),
        )
    }

    pub(super) fn ask_in_if(&mut self, chain: &'a StmtIf) {
        let clauses = chain.elif_else_clauses.iter();
        let later = clauses.filter_map(|it| Some((it.test.as_ref()?, &it.body)));
        for (condition, body) in [(&*chain.test, &chain.body)].into_iter().chain(later) {
            let Some(last) = body.last() else { continue };
            for field in questions::own_fields_in(condition) {
                let body = TextRange::new(condition.end(), last.end());
                self.finder
                    .lazy_fields
                    .flag(field, chain.start().into(), bytes_of(body));
            }
            let if_false = match last.is_return_stmt() {
                true => self.rest_of_function(last.end()),
                false => TextRange::new(last.end(), chain.end()),
            };
            self.ask(
                condition,
                TextRange::new(condition.end(), last.end()),
                if_false,
            );
        }
    }

    /// As in `try: return table[key]` with `except KeyError`.
    pub(super) fn ask_by_trying(&mut self, attempt: &'a StmtTry) {
        let handlers = attempt.handlers.iter();
        let caught = handlers.filter_map(|ExceptHandler::ExceptHandler(it)| it.type_.as_deref());
        let caught = caught.flat_map(|it| {
            it.as_tuple_expr()
                .map_or(std::slice::from_ref(it), |all| &all.elts)
        });
        if !caught
            .filter_map(last_name)
            .any(|it| LOOKUP_ERRORS.contains(&it))
        {
            return;
        }
        for statement in &attempt.body {
            let value = match statement {
                Stmt::Return(it) => it.value.as_deref(),
                Stmt::Assign(it) => Some(&*it.value),
                Stmt::Expr(it) => Some(&*it.value),
                _ => None,
            };
            if let Some(value) = value {
                self.ask(
                    value,
                    TextRange::default(),
                    self.rest_of_function(statement.end()),
                );
            }
        }
    }

    pub(super) fn note_origin(&mut self, assignment: &'a StmtAssign) {
        if let (Some(function), [Expr::Name(name)]) =
            (self.functions.last_mut(), &assignment.targets[..])
        {
            function.origins.insert(&name.id, &assignment.value);
        }
    }
}
