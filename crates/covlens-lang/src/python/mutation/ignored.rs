//! The code that comments leave out of coverage: a statement or a clause, with its block.

use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{ExceptHandler, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

use crate::python::walker::Walker;

pub fn find(walker: &Walker, module: &[Stmt]) -> Vec<TextRange> {
    let ranges = Vec::new();
    let mut search = Search { walker, ranges };
    search.visit_body(module);
    search.ranges
}

struct Search<'w, 'a> {
    walker: &'w Walker<'a>,
    ranges: Vec<TextRange>,
}

impl Search<'_, '_> {
    fn clause(&mut self, start: TextSize, body: &[Stmt]) {
        let header = TextRange::new(start, self.walker.colon_before(body[0].start()));
        if self.walker.is_ignored(header) {
            self.ranges.push(header.cover(body[body.len() - 1].range()));
        }
    }

    fn bare_clause(&mut self, keyword: TokenKind, body: &[Stmt]) {
        if self.walker.is_clause_ignored(keyword, body) {
            self.ranges.extend(body.iter().map(Ranged::range));
        }
    }
}

impl<'s> StatementVisitor<'s> for Search<'_, '_> {
    fn visit_stmt(&mut self, statement: &'s Stmt) {
        match statement {
            Stmt::If(chain) => {
                self.clause(chain.start(), &chain.body);
                for clause in &chain.elif_else_clauses {
                    self.clause(clause.start(), &clause.body);
                }
            }
            Stmt::Try(attempt) => {
                self.clause(attempt.start(), &attempt.body);
                for ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
                    self.clause(handler.start(), &handler.body);
                }
                self.bare_clause(TokenKind::Else, &attempt.orelse);
                self.bare_clause(TokenKind::Finally, &attempt.finalbody);
            }
            _ if self.walker.is_ignored(self.walker.header(statement)) => {
                return self.ranges.push(statement.range());
            }
            Stmt::For(each) => self.bare_clause(TokenKind::Else, &each.orelse),
            Stmt::While(repeat) => self.bare_clause(TokenKind::Else, &repeat.orelse),
            Stmt::Match(selection) => {
                for case in &selection.cases {
                    self.clause(case.start(), &case.body);
                }
            }
            _ => {}
        }
        statement_visitor::walk_stmt(self, statement);
    }
}
