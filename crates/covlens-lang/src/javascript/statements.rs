//! Probes before statements, and at the start of blocks.

use covlens_model::Probe;
use oxc_ast::ast::{
    Class, Declaration, ExportDefaultDeclarationKind, Expression, Statement, VariableDeclaration,
};
use oxc_ast_visit::walk;
use oxc_span::{GetSpan, Span};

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
            labels.push(labeled.label.name.to_string());
            statement = &labeled.body;
        }
        match statement {
            Statement::IfStatement(it) => self.if_statement(it),
            Statement::SwitchStatement(it) => self.switch(it, span, labels),
            Statement::BreakStatement(it) => self.break_statement(it),
            Statement::WithStatement(it) => {
                let reason = "the body of a `with`, where the object would see probes' names";
                let line = self.lines.line(it.span.start);
                self.outline.skip(line, reason.to_owned());
            }
            _ if statement.is_iteration_statement() => self.loop_statement(statement, span, labels),
            _ => walk::walk_statement(self, statement),
        }
    }
}

/// A statement's span, with the decorators that stand before `export`.
pub fn extent(statement: &Statement) -> Span {
    let decorator = class_of(statement).and_then(|class| class.decorators.first());
    decorator.map_or(statement.span(), |it| it.span.merge(statement.span()))
}

pub fn declaration_of<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Declaration<'a>> {
    match statement {
        Statement::ExportDeclaration(export) => Some(&export.declaration),
        _ => statement.as_declaration(),
    }
}

fn class_of<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Class<'a>> {
    if let Statement::ExportDefaultDeclaration(export) = statement
        && let ExportDefaultDeclarationKind::ClassDeclaration(class) = &export.declaration
    {
        return Some(class);
    }
    match declaration_of(statement)? {
        Declaration::ClassDeclaration(class) => Some(class),
        _ => None,
    }
}

/// Whether it does something where it stands, unlike what is hoisted or only a type.
pub fn runs(statement: &Statement) -> bool {
    if let Some(class) = class_of(statement) {
        return !class.declare;
    }
    match (statement, declaration_of(statement)) {
        (_, Some(Declaration::VariableDeclaration(it))) => !it.declare && initializes(it),
        (_, Some(Declaration::TSEnumDeclaration(it))) => !it.declare && !it.r#const,
        (_, Some(_)) => false,
        (Statement::ExportDefaultDeclaration(it), _) => it.declaration.is_expression(),
        (Statement::TSExportAssignment(_), _) => true,
        (Statement::BlockStatement(_) | Statement::EmptyStatement(_), _) => false,
        _ => !statement.is_module_declaration(),
    }
}

fn initializes(declaration: &VariableDeclaration) -> bool {
    declaration.declarations.iter().any(|it| it.init.is_some())
}

fn header_end(statement: &Statement) -> u32 {
    match statement {
        Statement::IfStatement(it) => it.test.span().end,
        Statement::WhileStatement(it) => it.test.span().end,
        Statement::ForInStatement(it) => it.right.span().end,
        Statement::ForOfStatement(it) => it.right.span().end,
        Statement::ForStatement(it) => it.body.span().start,
        Statement::DoWhileStatement(it) => it.body.span().start,
        Statement::SwitchStatement(it) => it.discriminant.span().end,
        Statement::TryStatement(it) => it.block.span.start,
        Statement::WithStatement(it) => it.object.span().end,
        Statement::LabeledStatement(it) => it.label.span.end,
        _ => class_of(statement).map_or(statement.span().end, |class| class.body.span.start),
    }
}

/// The expression that a statement evaluates before anything else, and only once.
fn first_expression<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Expression<'a>> {
    match statement {
        Statement::ExpressionStatement(it) => Some(&it.expression),
        Statement::IfStatement(it) => Some(&it.test),
        Statement::ReturnStatement(it) => it.argument.as_ref(),
        Statement::VariableDeclaration(it) => it.declarations.first()?.init.as_ref(),
        _ => None,
    }
}
