//! Finds the edits to statements, and walks into their expressions and blocks.

use covlens_model::Mutator;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{
    ExceptHandler, Expr, ParameterWithDefault, Stmt, StmtAugAssign, StmtClassDef, StmtFunctionDef,
    StmtIf, StmtTry,
};
use ruff_text_size::{Ranged, TextRange};

use super::finder::Finder;
use super::plan::Site;
use super::{filters, literals};
use crate::mutation::operators::substitutes;
use crate::python::syntax;

/// What comes to its end when a block does.
#[derive(Clone, Copy, PartialEq)]
pub enum Tail {
    None,
    Loop,
    Function,
}

impl<'a> Finder<'a> {
    pub fn block(&mut self, body: &'a [Stmt], tail: Tail) {
        self.block_with(None, body, tail);
    }

    /// `targets` are bound on the way into the block.
    fn block_with(
        &mut self,
        targets: impl IntoIterator<Item = &'a Expr>,
        body: &'a [Stmt],
        tail: Tail,
    ) {
        let outer_count = self.bound.as_ref().map_or(0, Vec::len);
        targets.into_iter().for_each(|it| self.bind(it));
        for (index, statement) in body.iter().enumerate() {
            let next = body.get(index + 1);
            let is_left_out = filters::only_declares(statement)
                || filters::marks_an_abstract_method(statement)
                || filters::only_words_an_exception(statement, next);
            if !is_left_out {
                self.statement(statement, next.map_or(tail, |_| Tail::None));
            }
        }
        if let Some(bound) = &mut self.bound {
            bound.truncate(outer_count);
        }
    }

    fn statement(&mut self, statement: &'a Stmt, tail: Tail) {
        match statement {
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::If(chain) => self.if_chain(chain, tail),
            Stmt::Try(attempt) => self.try_statement(attempt, tail),
            Stmt::While(repeat) => {
                self.condition(&repeat.test);
                self.block(&repeat.body, Tail::Loop);
                self.block(&repeat.orelse, tail);
            }
            Stmt::For(each) => {
                self.visit_expr(&each.iter);
                self.block_with([&*each.target], &each.body, Tail::Loop);
                self.block(&each.orelse, tail);
            }
            Stmt::With(with) => {
                with.items.iter().for_each(|it| self.visit_with_item(it));
                let targets = with.items.iter().map(|it| it.optional_vars.as_deref());
                self.block_with(targets.flatten(), &with.body, tail);
            }
            Stmt::Match(selection) => {
                self.visit_expr(&selection.subject);
                for case in &selection.cases {
                    case.guard.iter().for_each(|it| self.condition(it));
                    self.block(&case.body, tail);
                }
            }
            // An assertion is a test of its own.
            Stmt::Assert(_) => {}
            simple => {
                if let Some(mutator) = self.removal(simple, tail) {
                    let site = Site::Statement(simple.range());
                    self.add(mutator, simple.range(), "pass", site);
                }
                self.parts_of(simple);
            }
        }
    }

    fn removal(&self, statement: &Stmt, tail: Tail) -> Option<Mutator> {
        let is_worth_it = match statement {
            Stmt::Expr(it) => {
                let value = it.value.as_await_expr().map_or(&it.value, |it| &it.value);
                if value.is_call_expr() {
                    let logs = filters::only_logs(self.text, value);
                    return (!logs).then_some(Mutator::RemovedCall);
                }
                true
            }
            Stmt::Assign(it) => it.targets.iter().all(|it| self.can_do_without(it)),
            Stmt::AnnAssign(it) => it.value.is_some() && self.can_do_without(&it.target),
            Stmt::AugAssign(it) => !filters::changes_nothing(it.op, &it.value),
            Stmt::Delete(it) => !it.targets.iter().any(Expr::is_name_expr),
            Stmt::Return(it) => {
                tail != Tail::Function && it.value.as_deref().is_none_or(Expr::is_none_literal_expr)
            }
            Stmt::Continue(_) => tail != Tail::Loop,
            Stmt::Break(_) | Stmt::Raise(_) => true,
            _ => false,
        };
        is_worth_it.then_some(Mutator::RemovedStatement)
    }

    /// Without the first assignment to a name, its first use fails whatever the test asserts.
    fn can_do_without(&self, target: &Expr) -> bool {
        match target {
            Expr::Name(name) => self.bound.iter().flatten().any(|it| *it == name.id),
            Expr::Tuple(it) => it.iter().all(|it| self.can_do_without(it)),
            Expr::List(it) => it.iter().all(|it| self.can_do_without(it)),
            Expr::Starred(it) => self.can_do_without(&it.value),
            _ => true,
        }
    }

    fn bind(&mut self, target: &'a Expr) {
        match target {
            Expr::Name(name) => self.bind_names([name.id.as_str()]),
            Expr::Tuple(it) => it.iter().for_each(|it| self.bind(it)),
            Expr::List(it) => it.iter().for_each(|it| self.bind(it)),
            Expr::Starred(it) => self.bind(&it.value),
            _ => {}
        }
    }

    fn bind_names(&mut self, names: impl IntoIterator<Item = &'a str>) {
        if let Some(bound) = &mut self.bound {
            bound.extend(names);
        }
    }

    fn parts_of(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Return(it) => return it.value.iter().for_each(|it| self.returned(it)),
            Stmt::Raise(it) => return it.exc.iter().for_each(|it| self.raised(it)),
            Stmt::AugAssign(it) => self.augmented(it),
            Stmt::Assign(it) => it.targets.iter().for_each(|it| self.bind(it)),
            Stmt::AnnAssign(it) if it.value.is_some() => self.bind(&it.target),
            Stmt::Global(it) => self.bind_names(it.names.iter().map(|it| it.as_str())),
            Stmt::Nonlocal(it) => self.bind_names(it.names.iter().map(|it| it.as_str())),
            _ => {}
        }
        visitor::walk_stmt(self, statement);
    }

    fn augmented(&mut self, assignment: &StmtAugAssign) {
        let value = &*assignment.value;
        if filters::changes_nothing(assignment.op, value) || filters::is_no_number(value) {
            return;
        }
        let (range, operator) = self.operator_between(&*assignment.target, value);
        for (mutator, substitute) in substitutes(&operator) {
            self.add(
                mutator,
                range,
                substitute,
                Site::Statement(assignment.range),
            );
        }
    }

    fn if_chain(&mut self, chain: &'a StmtIf, tail: Tail) {
        if filters::only_decides_what_to_log(self.text, chain) {
            return;
        }
        let later = chain.elif_else_clauses.iter();
        let later = later.map(|it| (it.test.as_ref(), &it.body));
        for (test, body) in [(Some(&*chain.test), &chain.body)].into_iter().chain(later) {
            if !test.is_some_and(syntax::is_type_checking) {
                test.into_iter().for_each(|it| self.condition(it));
                self.block(body, tail);
            }
        }
    }

    fn try_statement(&mut self, attempt: &'a StmtTry, tail: Tail) {
        let is_last = attempt.orelse.is_empty();
        self.block(&attempt.body, if is_last { tail } else { Tail::None });
        for ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
            self.block(&handler.body, tail);
        }
        self.block(&attempt.orelse, tail);
        // A jump out of it swallows the exception.
        self.block(&attempt.finalbody, Tail::None);
    }

    fn function(&mut self, function: &'a StmtFunctionDef) {
        let mut decorators = function.decorator_list.iter().map(|it| &it.expression);
        let is_signature = decorators.any(|it| filters::last_name(it) == "overload")
            || syntax::is_stub(syntax::without_docstring(&function.body));
        if is_signature || self.walker.translated.includes(function) {
            return;
        }
        let first_decorator = function.decorator_list.first();
        let start = first_decorator.map_or(function.start(), |it| it.expression.start());
        self.at_definition(|this| {
            for decorator in &function.decorator_list {
                this.visit_decorator(decorator);
            }
            let line = this.walker.position(start).line;
            for parameter in function.parameters.iter_non_variadic_params() {
                this.default_value((line, function.name.as_str()), parameter);
            }
        });
        let range = TextRange::new(start, function.end());
        self.in_function(range, &function.name, |this| {
            this.returns_bool = function.returns.as_deref().map(filters::last_name) == Some("bool");
            this.bind_names(function.parameters.iter().map(|it| it.name().as_str()));
            this.block(&function.body, Tail::Function);
        });
    }

    fn default_value(&mut self, function: (u32, &'a str), parameter: &'a ParameterWithDefault) {
        let Some(default) = parameter.default() else {
            return;
        };
        let name = parameter.name().as_str();
        let may_be_mangled = name.starts_with("__");
        match literals::change(self.text, default) {
            Some(change) if self.functions.is_empty() && !may_be_mangled => {
                let site = Site::Default {
                    name,
                    original: &self.text[default.range()],
                    mutated: change.value,
                };
                self.functions.push(function);
                self.add(Mutator::Constant, change.range, &change.replacement, site);
                self.functions.pop();
            }
            _ => self.visit_expr(default),
        }
    }

    fn class(&mut self, class: &'a StmtClassDef) {
        let mut decorators = class.decorator_list.iter();
        if decorators.any(|it| self.walker.translated.is_compiler(&it.expression)) {
            return;
        }
        for decorator in &class.decorator_list {
            self.visit_decorator(decorator);
        }
        for keyword in class.keywords() {
            self.visit_keyword(keyword);
        }
        let outer = self.bound.take();
        self.block(&class.body, Tail::None);
        self.bound = outer;
    }
}
