//! Describes a function's statements in no language's terms.

use ruff_python_ast::{ElifElseClause, ExceptHandler, Expr, Stmt, StmtMatch, StmtTry, StmtWith};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::constants::{assigned_by, has_items, test_of};
use crate::MAX_NESTING;
use crate::paths::{Body, Case, Clause, Condition, Part, Shape, Test};
use crate::python::plan::{Moment, Site};
use crate::python::syntax;
use crate::python::walker::Walker;

const HALTING_CALLS: [&str; 5] = ["sys.exit", "os._exit", "os.abort", "exit", "quit"];

struct Describer<'w, 'a> {
    walker: &'w Walker<'a>,
    /// Each `elif` lies within the clause before it, which the parser's limit does not count.
    elif_depth: usize,
    is_too_deep: bool,
}

/// `None` if it is nested too deeply.
pub fn describe(walker: &Walker, statements: &[Stmt]) -> Option<Body<Site>> {
    let mut describer = Describer {
        walker,
        elif_depth: 0,
        is_too_deep: false,
    };
    let mut body = describer.body(statements);
    if syntax::docstring(statements).is_some_and(|it| !describer.is_measured(it.start())) {
        body.parts.remove(0);
    }
    (!describer.is_too_deep).then_some(body)
}

impl Describer<'_, '_> {
    fn line(&self, offset: TextSize) -> u32 {
        self.walker.position(offset).line
    }

    fn is_measured(&self, start: TextSize) -> bool {
        let outline = &self.walker.outline;
        outline.has_statement_at(self.walker.position(start))
    }

    fn site(&self, moment: Moment, statement: &Stmt) -> Site {
        let statement = self.walker.start_of(statement);
        Site { moment, statement }
    }

    fn body(&mut self, statements: &[Stmt]) -> Body<Site> {
        let last = statements.last().expect("a block is never empty");
        Body {
            parts: self.parts(statements),
            end: self.site(Moment::EndOfBlock, last),
            end_line: self.line(last.end()),
        }
    }

    fn clause(&mut self, start: TextSize, statements: &[Stmt]) -> Clause<Site> {
        Clause {
            line: self.line(start),
            entry: self.site(Moment::Before, &statements[0]),
            body: self.body(statements),
        }
    }

    fn parts(&mut self, statements: &[Stmt]) -> Vec<Part<Site>> {
        let mut parts = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            if !syntax::runs_nothing(statement, true) {
                let shape = self.shape(statement, index + 1 < statements.len());
                let line = self.walker.start_of(statement).line;
                parts.push(self.part(line, self.walker.header(statement), shape));
            }
        }
        parts
    }

    fn part(&self, line: u32, header: TextRange, shape: Shape<Site>) -> Part<Site> {
        let decides = matches!(
            shape,
            Shape::If { .. } | Shape::Loop { .. } | Shape::Switch { .. }
        );
        Part {
            is_ignored: !self.is_measured(header.start())
                || (decides && self.walker.has_no_branches(header)),
            ..Part::at(line, shape)
        }
    }

    fn shape(&mut self, statement: &Stmt, is_followed: bool) -> Shape<Site> {
        let before = self.site(Moment::Before, statement);
        let otherwise = self.site(Moment::Otherwise, statement);
        let evaluated = self.site(Moment::Evaluated, statement);
        let condition = |test| Condition {
            test,
            site: otherwise,
        };
        match statement {
            Stmt::Return(_) => Shape::Return(evaluated),
            Stmt::Raise(_) => Shape::Throw(evaluated),
            Stmt::Break(_) => Shape::Break(None, before),
            Stmt::Continue(_) => Shape::Continue(None, before),
            Stmt::If(it) => Shape::If {
                condition: condition(test_of(&it.test)),
                then: self.body(&it.body),
                otherwise: self.later_clauses(&it.elif_else_clauses),
            },
            Stmt::While(it) => Shape::Loop {
                condition: (!syntax::is_always_true(&it.test))
                    .then(|| condition(test_of(&it.test))),
                body: self.body(&it.body),
                otherwise: self.parts(&it.orelse),
            },
            Stmt::For(it) => Shape::Loop {
                condition: Some(condition(Test::HasItems(has_items(&it.iter)))),
                body: self.body(&it.body),
                otherwise: self.parts(&it.orelse),
            },
            Stmt::Match(it) => self.selection(it, otherwise),
            Stmt::Try(it) => self.attempt(it),
            Stmt::With(it) => Shape::Shield {
                body: self.parts(&it.body),
                resumed: self.site(Moment::Resumed, statement),
                is_meant_to_resume: self.suppresses(it)
                    || (is_followed && syntax::jumps_away(&it.body)),
            },
            Stmt::Assign(it) => assigned_by(it).map_or(Shape::Plain, |values| Shape::Assign {
                values,
                is_declaration: false,
            }),
            _ if self.halts(statement) => Shape::Halt,
            _ => Shape::Plain,
        }
    }

    fn later_clauses(&mut self, clauses: &[ElifElseClause]) -> Vec<Part<Site>> {
        let Some((clause, rest)) = clauses.split_first() else {
            return Vec::new();
        };
        let Some(test) = &clause.test else {
            return self.parts(&clause.body);
        };
        self.is_too_deep |= self.elif_depth >= MAX_NESTING;
        if self.is_too_deep {
            return Vec::new();
        }
        let start = self.walker.position(clause.start());
        let site = Site {
            moment: Moment::Otherwise,
            statement: start,
        };
        self.elif_depth += 1;
        let shape = Shape::If {
            condition: Condition {
                test: test_of(test),
                site,
            },
            then: self.body(&clause.body),
            otherwise: self.later_clauses(rest),
        };
        self.elif_depth -= 1;
        let colon = self.walker.colon_before(clause.body[0].start());
        vec![self.part(start.line, TextRange::new(clause.start(), colon), shape)]
    }

    fn selection(&mut self, selection: &StmtMatch, otherwise: Site) -> Shape<Site> {
        let cases = selection.cases.iter().map(|case| Case {
            clause: self.clause(case.start(), &case.body),
            falls_through: false,
        });
        Shape::Switch {
            cases: cases.collect(),
            unmatched: (!syntax::matches_anything(selection)).then_some(otherwise),
            takes_break: false,
        }
    }

    fn attempt(&mut self, attempt: &StmtTry) -> Shape<Site> {
        let handlers = attempt.handlers.iter();
        let handlers =
            handlers.map(|ExceptHandler::ExceptHandler(it)| self.clause(it.start(), &it.body));
        Shape::Try {
            handlers: handlers.collect(),
            body: self.body(&attempt.body),
            otherwise: attempt.orelse.first().map(|_| self.body(&attempt.orelse)),
            finally: (attempt.finalbody.first())
                .map(|first| self.clause(first.start(), &attempt.finalbody)),
        }
    }

    fn callee(&self, expression: &Expr) -> Option<&str> {
        Some(self.walker.text_of(expression.as_call_expr()?.func.range()))
    }

    fn suppresses(&self, with: &StmtWith) -> bool {
        let mut callees = with
            .items
            .iter()
            .filter_map(|it| self.callee(&it.context_expr));
        callees.any(|it| matches!(it, "suppress" | "contextlib.suppress"))
    }

    fn halts(&self, statement: &Stmt) -> bool {
        match statement {
            Stmt::Expr(it) => {
                (self.callee(&it.value)).is_some_and(|it| HALTING_CALLS.contains(&it))
            }
            Stmt::Assert(it) => test_of(&it.test).constant().is_some_and(|it| !it.is_true()),
            _ => false,
        }
    }
}
