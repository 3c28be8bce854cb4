//! Edits to whole statements, and to what functions return.

use covlens_model::Mutator;
use oxc_ast::ast::{Expression, Statement};
use oxc_span::{GetSpan, Span};
use oxc_syntax::operator::{BinaryOperator, UnaryOperator};

use super::filters;
use super::finder::{Finder, Switch};

const PREDICATE_METHODS: [&str; 6] = [
    "endsWith",
    "every",
    "includes",
    "some",
    "startsWith",
    "test",
];
const PREDICATE_PREFIXES: [&str; 2] = ["is", "has"];

impl Finder<'_> {
    pub fn note_listed(&mut self, statement: &Statement) {
        let span = statement.span();
        self.listed.insert(span);
        let index = self.tokens.partition_point(|it| it.start() < span.start);
        let previous = self.tokens[..index].last();
        let previous = previous.map(|it| self.text_of(Span::new(it.start(), it.end())));
        let is_open = previous.is_some_and(|it| !matches!(it, ";" | "{" | ":"));
        if is_open && matches!(statement, Statement::ExpressionStatement(_)) {
            self.found.open_seams.insert(span.start);
        }
    }

    pub fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::IfStatement(it) => self.condition(&it.test),
            Statement::WhileStatement(it) => self.loop_statement(Some(&it.test), &it.body),
            Statement::DoWhileStatement(it) => self.loop_statement(Some(&it.test), &it.body),
            Statement::ForStatement(it) => self.loop_statement(it.test.as_ref(), &it.body),
            Statement::ForInStatement(it) => self.loop_statement(None, &it.body),
            Statement::ForOfStatement(it) => self.loop_statement(None, &it.body),
            Statement::SwitchStatement(it) => {
                if let Some(case) = it.cases.last() {
                    self.spare_last(&case.consequent, filters::is_plain_break);
                }
            }
            Statement::ReturnStatement(it) => match &it.argument {
                Some(value) => self.returned(value),
                None => self.remove(Mutator::RemovedStatement, statement),
            },
            Statement::ThrowStatement(_)
            | Statement::BreakStatement(_)
            | Statement::ContinueStatement(_) => self.remove(Mutator::RemovedStatement, statement),
            Statement::ExpressionStatement(it) => {
                self.expression_statement(statement, &it.expression);
            }
            _ => {}
        }
    }

    pub fn returned(&mut self, value: &Expression) {
        let inner = value.get_inner_expression();
        if filters::is_emptied_by_another_edit(inner)
            || filters::is_not_worth_a_test(inner, self.text)
        {
            return;
        }
        if self.returns_boolean || is_boolean(inner) {
            if !filters::is_inverted_by_another_edit(inner) {
                let (node, negated) = (value.span(), self.negated(value));
                self.add(
                    Mutator::NegatedReturn,
                    node,
                    &negated,
                    node,
                    Switch::Negation,
                );
            }
            return;
        }
        let (node, empty) = match inner {
            Expression::ArrayExpression(it) if !it.elements.is_empty() => (it.span, "[]"),
            Expression::ObjectExpression(it) if !it.properties.is_empty() => (it.span, "{}"),
            Expression::JSXElement(_) | Expression::JSXFragment(_) => (value.span(), "null"),
            _ if filters::is_text(inner) => (value.span(), "''"),
            _ => (value.span(), "undefined"),
        };
        let replacement = [empty, self.terminator_after(value.span())].concat();
        let switch = Switch::Alternative(empty.to_owned());
        self.add(Mutator::EmptiedReturn, node, &replacement, node, switch);
    }

    /// Spares the jumps that lead where the end of `statements` does.
    pub fn spare_last(&mut self, statements: &[Statement], is_jump: fn(&Statement) -> bool) {
        match statements.last() {
            Some(Statement::BlockStatement(it)) => self.spare_last(&it.body, is_jump),
            Some(Statement::IfStatement(it)) => {
                self.spare_last(std::slice::from_ref(&it.consequent), is_jump);
                self.spare_last(it.alternate.as_slice(), is_jump);
            }
            Some(last) if is_jump(last) => {
                self.spared.insert(last.span());
            }
            _ => {}
        }
    }

    fn loop_statement(&mut self, test: Option<&Expression>, body: &Statement) {
        self.found.loop_bodies.push(body.span());
        self.spare_last(std::slice::from_ref(body), filters::is_plain_continue);
        if let Some(test) = test {
            self.condition(test);
        }
    }

    fn expression_statement(&mut self, statement: &Statement, expression: &Expression) {
        let effect = match expression.get_inner_expression() {
            Expression::AwaitExpression(it) => it.argument.get_inner_expression(),
            other => other,
        };
        if filters::must_stay(effect, self.text) {
            return;
        }
        if matches!(
            effect,
            Expression::CallExpression(_) | Expression::ChainExpression(_)
        ) {
            self.remove(Mutator::RemovedCall, statement);
            self.spared.insert(effect.span());
        } else {
            self.remove(Mutator::RemovedStatement, statement);
        }
    }

    fn remove(&mut self, mutator: Mutator, statement: &Statement) {
        let node = statement.span();
        if !self.spared.contains(&node) {
            // TypeScript rejects an empty statement as the body of an `if`.
            let nothing = if self.listed.contains(&node) {
                ";"
            } else {
                "{}"
            };
            self.add(mutator, node, nothing, node, Switch::Removal);
        }
    }
}

fn is_boolean(expression: &Expression) -> bool {
    match expression.get_inner_expression() {
        Expression::BooleanLiteral(_) | Expression::PrivateInExpression(_) => true,
        Expression::UnaryExpression(it) => it.operator == UnaryOperator::LogicalNot,
        Expression::BinaryExpression(it) => {
            matches!(it.operator, BinaryOperator::In | BinaryOperator::Instanceof)
                || filters::is_comparison(it.operator)
        }
        Expression::LogicalExpression(it) => is_boolean(&it.left) && is_boolean(&it.right),
        Expression::CallExpression(it) => it.callee_name().is_some_and(names_a_predicate),
        _ => false,
    }
}

fn names_a_predicate(name: &str) -> bool {
    let has_prefix = |prefix: &&str| {
        let rest = name.strip_prefix(prefix);
        rest.is_some_and(|it| !it.starts_with(char::is_lowercase))
    };
    PREDICATE_METHODS.contains(&name) || PREDICATE_PREFIXES.iter().any(has_prefix)
}
