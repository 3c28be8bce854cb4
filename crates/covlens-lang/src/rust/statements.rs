//! Probes before statements.
//!
//! `current` is a probe that fires exactly when control gets to the place at hand, if there is one.

use covlens_model::Probe;
use ra_ap_syntax::SyntaxKind::{EXPR_STMT, LET_ELSE, LET_STMT};
use ra_ap_syntax::SyntaxNode;

use super::attributes;
use super::syntax::{self, range};
use super::walker::{Walker, hit};

impl Walker<'_> {
    pub(super) fn block(&mut self, block: &SyntaxNode, mut current: Option<Probe>) {
        let around = self.outline.current_statement();
        for statement in syntax::statements(block) {
            if syntax::is_expression(&statement) || matches!(statement.kind(), EXPR_STMT | LET_STMT)
            {
                current = self.statement(&statement, current);
            } else {
                self.outline.resume_statement(None);
                self.item(&statement);
            }
        }
        self.outline.resume_statement(around);
    }

    /// Returns the probe that is current after the statement.
    pub(super) fn statement(
        &mut self,
        statement: &SyntaxNode,
        current: Option<Probe>,
    ) -> Option<Probe> {
        if self.is_left_out(statement) {
            return None;
        }
        // A probe has to come and go with its statement, since that may be a block's last.
        let conditions = attributes::conditions(statement);
        let current = current.filter(|_| conditions.is_empty());
        let core = syntax::core(statement);
        if syntax::is_inline_block(&core) {
            self.block(&core, current);
            return None;
        }

        let probe = current.unwrap_or_else(|| {
            let probe = self.outline.new_probe();
            let text = format!("{conditions}{}", hit(probe));
            self.edits.insert(range(statement).start, text);
            probe
        });
        let span = self.file.lines.span(syntax::header(statement));
        self.outline.statement(self.line(statement), span, probe);
        self.expression(&core, Some(probe));
        let otherwise = syntax::child(statement, LET_ELSE)?;
        let matched = self.let_else(statement, &otherwise, &conditions);
        conditions.is_empty().then_some(matched)
    }

    pub(super) fn is_left_out(&self, statement: &SyntaxNode) -> bool {
        (self.is_ignored(range(statement)) && self.is_ignored(syntax::up_to_first_block(statement)))
            || attributes::is_only_for_tests(statement)
    }
}
