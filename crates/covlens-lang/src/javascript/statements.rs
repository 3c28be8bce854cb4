//! Probes before statements, and at the start of blocks.

use covlens_model::Probe;
use oxc_ast::ast::Statement;
use oxc_ast_visit::walk;
use oxc_span::{GetSpan, Span};

use super::syntax::{extent, first_expression, header_end, runs};
use super::walker::Walker;

impl Walker<'_> {
    /// `entry` is a probe that comes right before the first statement.
    pub fn statements(&mut self, statements: &[Statement], mut entry: Option<Probe>) {
        for statement in statements {
            self.statement(statement, entry.take());
        }
    }

    /// Probes the start of a block that ends at `end`, and walks it.
    pub fn entered_block(&mut self, statements: &[Statement], end: u32, probe: Probe) {
        let text = self.probes.statement(probe);
        match statements.first() {
            Some(first) => self.edits.insert(self.probe_offset(first), text),
            // A directive may lack its semicolon.
            None => self.edits.insert(end, format!(";{text}")),
        }
        self.statements(statements, Some(probe));
    }

    /// Walks the body of an `if` or a loop, and returns a probe for its start unless it is ignored.
    pub fn body(&mut self, body: &Statement) -> Option<Probe> {
        if self.is_ignored(body.span()) {
            return None;
        }
        let owner = self.outline.current_statement();
        let probe = self.outline.new_probe();
        let mut starts_ignored = false;
        if let Statement::BlockStatement(block) = body {
            starts_ignored = self.starts_ignored(&block.body);
            self.entered_block(&block.body, block.span.end - 1, probe);
        } else {
            let opening = format!("{{{}", self.probes.statement(probe));
            self.wrap(body.span(), opening, "}");
            self.statement(body, Some(probe));
        }
        self.outline.resume_statement(owner);
        (!starts_ignored).then_some(probe)
    }

    /// A probe goes before a statement, and before another tool's comment about it.
    pub fn probe_offset(&self, statement: &Statement) -> u32 {
        let start = extent(statement).start;
        *self.exclusions.hint_offsets.get(&start).unwrap_or(&start)
    }

    pub fn starts_ignored(&self, statements: &[Statement]) -> bool {
        (statements.first()).is_some_and(|first| self.is_ignored(extent(first)))
    }

    pub fn statement(&mut self, statement: &Statement, entry: Option<Probe>) {
        let span = extent(statement);
        if self.is_ignored(span) {
            // The line before may now end in a parenthesis, which this one must not continue.
            if self.text[span.start as usize..].starts_with(['(', '[', '`', '+', '-', '/', '<']) {
                self.edits.insert(span.start, ";".to_owned());
            }
            self.else_beyond_ignored_lines(statement);
            return;
        }
        if runs(statement) {
            let probe = entry.unwrap_or_else(|| {
                let probe = self.outline.new_probe();
                self.edits
                    .insert(self.probe_offset(statement), self.probes.statement(probe));
                probe
            });
            self.add_statement(Span::new(span.start, header_end(statement)), probe);
            self.probed_expression = first_expression(statement).map(|it| (it.span().start, probe));
        } else {
            self.outline.resume_statement(None);
        }
        self.descend(span, |walker| walker.parts_of(statement, span));
    }

    /// Comments about lines may take in the first clauses of an `if`, and leave the rest.
    fn else_beyond_ignored_lines(&mut self, mut statement: &Statement) {
        while let Statement::IfStatement(it) = statement
            && !self.exclusions.nodes.contains(&it.span.start)
            && let Some(alternate) = &it.alternate
            && self.body(alternate).is_none()
            && self.is_ignored(alternate.span())
        {
            statement = alternate;
        }
    }

    fn parts_of(&mut self, mut statement: &Statement, span: Span) {
        let mut labels = Vec::new();
        while let Statement::LabeledStatement(labeled) = statement {
            labels.push(labeled.label.name.as_str());
            statement = &labeled.body;
        }
        match statement {
            Statement::IfStatement(it) => self.if_statement(it),
            Statement::SwitchStatement(it) => self.switch(it, span),

            Statement::WithStatement(it) => {
                let reason = "the body of a `with`, where the object would see probes' names";
                let line = self.lines.line(it.span.start);
                self.outline.skip(line, reason.to_owned());
            }
            _ if statement.is_iteration_statement() => {
                self.loop_statement(statement, span, &labels)
            }
            _ => walk::walk_statement(self, statement),
        }
    }
}
