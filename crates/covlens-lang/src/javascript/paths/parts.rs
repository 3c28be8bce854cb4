//! Describes a function's statements in no language's terms.

use oxc_ast::ast::{
    BlockStatement, Expression, ForStatement, ForStatementInit, FunctionBody, IfStatement,
    LabelIdentifier, ReturnStatement, Statement, SwitchStatement, TryStatement,
    VariableDeclaration,
};
use oxc_span::{GetSpan, Span};

use super::constants::{assigned_by, declared_by, has_items, test_of};
use super::sites::{Site, cannot_throw};
use crate::MAX_NESTING;
use crate::javascript::syntax::{extent, runs};
use crate::javascript::walker::Walker;
use crate::paths::{self, Body, Case, Clause, Condition, Part, Shape, Test};

struct Describer<'w, 's> {
    walker: &'w Walker<'s>,
    is_generator: bool,
    depth: usize,
    obstacle: Option<&'static str>,
}

/// An error says why its paths cannot be measured.
pub fn describe(
    walker: &Walker,
    body: &FunctionBody,
    is_generator: bool,
) -> Result<Body<Site>, &'static str> {
    let mut describer = Describer {
        walker,
        is_generator,
        depth: 0,
        obstacle: None,
    };
    let described = Body {
        parts: describer.parts(&body.statements),
        end: Site::EndOfFunction {
            body: body.span,
            last: body.statements.last().map(GetSpan::span),
        },
        end_line: describer.line(body.span.end - 1),
    };
    describer.obstacle.map_or(Ok(described), Err)
}

impl Describer<'_, '_> {
    fn line(&self, offset: u32) -> u32 {
        self.walker.lines.line(offset)
    }

    fn parts(&mut self, statements: &[Statement]) -> Vec<Part<Site>> {
        statements.iter().filter_map(|it| self.part(it)).collect()
    }

    fn body(&mut self, body: &Statement) -> Body<Site> {
        match body {
            Statement::BlockStatement(block) => self.block(block),
            single => self.ending(std::slice::from_ref(single), single.span()),
        }
    }

    fn block(&mut self, block: &BlockStatement) -> Body<Site> {
        self.ending(&block.body, block.span)
    }

    fn ending(&mut self, statements: &[Statement], body: Span) -> Body<Site> {
        let last = statements.last().map(GetSpan::span);
        Body {
            parts: self.parts(statements),
            end: Site::EndOfBody { body, last },
            end_line: self.line(last.unwrap_or(body).end - 1),
        }
    }

    fn clause(&mut self, block: &BlockStatement) -> Clause<Site> {
        Clause {
            line: self.line(block.span.start),
            entry: Site::StartOfBody(block.span),
            body: self.block(block),
        }
    }

    fn part(&mut self, labelled: &Statement) -> Option<Part<Site>> {
        let is_counted = runs(labelled);
        let may_matter = matches!(
            labelled,
            Statement::BlockStatement(_) | Statement::VariableDeclaration(_)
        );
        if self.depth >= MAX_NESTING {
            self.obstacle = Some(paths::TOO_DEEP);
        }
        if self.obstacle.is_some() || !(is_counted || may_matter) {
            return None;
        }
        let (mut statement, mut labels) = (labelled, Vec::new());
        while let Statement::LabeledStatement(it) = statement {
            labels.push(it.label.name.to_string());
            statement = &it.body;
        }
        let span = extent(labelled);
        let start = self.walker.lines.position(span.start);
        let is_ignored = (is_counted && !self.walker.outline.has_statement_at(start))
            || self.lacks_ignored_else(statement);

        self.depth += 1;
        let shape = self.shape(statement, span);
        self.depth -= 1;
        let part = Part {
            line: start.line,
            labels,
            is_ignored,
            shape,
        };
        Some(match statement {
            Statement::ForStatement(it) => part.preceded_by(initializer(it)),
            _ => part,
        })
    }

    fn lacks_ignored_else(&self, statement: &Statement) -> bool {
        let false_arms = &self.walker.exclusions.false_arms;
        matches!(statement, Statement::IfStatement(it)
            if it.alternate.is_none() && false_arms.contains(&it.span.start))
    }

    /// `span` includes the statement's labels.
    fn shape(&mut self, statement: &Statement, span: Span) -> Shape<Site> {
        let before = Site::BeforeStatement(statement.span());
        let name = |label: &Option<LabelIdentifier>| label.as_ref().map(|it| it.name.to_string());
        match statement {
            Statement::BlockStatement(it) => Shape::Block(self.parts(&it.body)),
            Statement::ReturnStatement(it) => Shape::Return(self.return_site(it)),
            Statement::ThrowStatement(it) => Shape::Throw(Site::AfterValue(it.argument.span())),
            Statement::BreakStatement(it) => Shape::Break(name(&it.label), before),
            Statement::ContinueStatement(it) => Shape::Continue(name(&it.label), before),
            Statement::IfStatement(it) => self.choice(it),
            Statement::WhileStatement(it) => {
                self.repetition(span, Some(test_of(&it.test)), &it.body)
            }
            Statement::ForStatement(it) => {
                self.repetition(span, it.test.as_ref().map(test_of), &it.body)
            }
            Statement::ForInStatement(it) => {
                self.repetition(span, Some(Test::HasItems(None)), &it.body)
            }
            Statement::ForOfStatement(it) => {
                self.repetition(span, Some(Test::HasItems(has_items(&it.right))), &it.body)
            }
            Statement::DoWhileStatement(it) => Shape::Repeat {
                body: self.body(&it.body).parts,
                condition: Condition {
                    test: test_of(&it.test),
                    site: Site::Repetition {
                        statement: span,
                        body: it.body.span(),
                    },
                },
                test_line: self.line(it.test.span().start),
            },
            Statement::SwitchStatement(it) => self.switch(it, span),
            Statement::TryStatement(it) => self.attempt(it),
            Statement::VariableDeclaration(it) => declaration(it),
            Statement::ExpressionStatement(it) => expression(&it.expression),
            Statement::WithStatement(_) => {
                self.obstacle = Some("no probe can stand in a `with`");
                Shape::Plain
            }
            _ => Shape::Plain,
        }
    }

    fn return_site(&self, statement: &ReturnStatement) -> Site {
        let Some(value) = statement.argument.as_ref().filter(|it| !cannot_throw(it)) else {
            return Site::BeforeStatement(statement.span);
        };
        // A generator that is closed at a `yield` runs its `finally` clauses too.
        let may_yield =
            self.is_generator && value.span().source_text(self.walker.text).contains("yield");
        match self.walker.is_typescript && !may_yield {
            true => Site::AfterReturn(statement.span),
            false => Site::AfterValue(value.span()),
        }
    }

    fn choice(&mut self, it: &IfStatement) -> Shape<Site> {
        let site = match &it.alternate {
            Some(alternate) => Site::StartOfBody(alternate.span()),
            None => Site::LackingElse {
                statement: it.span,
                consequent: it.consequent.span(),
            },
        };
        Shape::If {
            condition: Condition {
                test: test_of(&it.test),
                site,
            },
            then: self.body(&it.consequent),
            otherwise: self.parts(it.alternate.as_slice()),
        }
    }

    fn repetition(&mut self, span: Span, test: Option<Test>, body: &Statement) -> Shape<Site> {
        Shape::Loop {
            condition: test.filter(|it| !it.always_holds()).map(|test| Condition {
                test,
                site: Site::AfterStatement(span),
            }),
            body: self.body(body),
            otherwise: Vec::new(),
        }
    }

    fn switch(&mut self, it: &SwitchStatement, span: Span) -> Shape<Site> {
        let mut cases = Vec::new();
        for case in it
            .cases
            .iter()
            .filter(|case| !self.walker.joins_next_case(case, it))
        {
            cases.push(Case {
                clause: Clause {
                    line: self.line(case.span.start),
                    entry: Site::StartOfCase(self.walker.start_of_case(case)),
                    body: self.ending(&case.consequent, case.span),
                },
                falls_through: true,
            });
        }
        let lacks_default = it.cases.iter().all(|case| case.test.is_some());
        Shape::Switch {
            cases,
            unmatched: lacks_default.then_some(Site::AfterStatement(span)),
            takes_break: true,
        }
    }

    fn attempt(&mut self, it: &TryStatement) -> Shape<Site> {
        Shape::Try {
            body: self.block(&it.block),
            handlers: Vec::from_iter(it.handler.as_ref().map(|it| self.clause(&it.body))),
            otherwise: None,
            finally: it.finalizer.as_ref().map(|it| self.clause(it)),
        }
    }
}

fn initializer(statement: &ForStatement) -> Option<Shape<Site>> {
    Some(match statement.init.as_ref()? {
        ForStatementInit::VariableDeclaration(it) => declaration(it),
        other => expression(other.as_expression()?),
    })
}

fn declaration(declaration: &VariableDeclaration) -> Shape<Site> {
    declared_by(declaration).map_or(Shape::Plain, |values| Shape::Assign {
        values,
        is_declaration: true,
    })
}

fn expression(expression: &Expression) -> Shape<Site> {
    match expression {
        Expression::CallExpression(it)
            if it.callee.is_specific_member_access("process", "exit") =>
        {
            Shape::Halt
        }
        other => assigned_by(other).map_or(Shape::Plain, |values| Shape::Assign {
            values,
            is_declaration: false,
        }),
    }
}
