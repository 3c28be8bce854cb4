//! Questions about the syntax tree.

use std::ops::Range;

use oxc_ast::ast::{
    Class, Declaration, ExportDefaultDeclarationKind, Expression, Statement, VariableDeclaration,
};
use oxc_span::{GetSpan, Span};

pub fn bytes_of(span: Span) -> Range<u32> {
    span.start..span.end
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

pub fn header_end(statement: &Statement) -> u32 {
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
pub fn first_expression<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Expression<'a>> {
    match statement {
        Statement::ExpressionStatement(it) => Some(&it.expression),
        Statement::IfStatement(it) => Some(&it.test),
        Statement::ReturnStatement(it) => it.argument.as_ref(),
        Statement::VariableDeclaration(it) => it.declarations.first()?.init.as_ref(),
        _ => None,
    }
}

pub fn takes_its_name_from_its_place(expression: &Expression) -> bool {
    let inner = expression.get_inner_expression();
    inner.is_anonymous_function_definition()
}

/// The `break` statements that leave the loop with this body and these labels, ignored or not.
/// Those in a `with` are passed over, since its object would see the names that we add.
pub fn breaks_out_of(body: &Statement, labels: &[&str]) -> Vec<Span> {
    let mut breaks = Vec::new();
    // Each with whether a `break` without a label means an inner loop or `switch` there.
    let mut waiting = vec![(body, false)];
    while let Some((statement, is_nested)) = waiting.pop() {
        if let Statement::BreakStatement(it) = statement {
            let leaves = match &it.label {
                Some(label) => labels.contains(&label.name.as_str()),
                None => !is_nested,
            };
            breaks.extend(leaves.then_some(it.span));
        }
        let is_nested = is_nested
            || statement.is_iteration_statement()
            || matches!(statement, Statement::SwitchStatement(_));
        if !is_nested || !labels.is_empty() {
            waiting.extend(
                inner_statements(statement)
                    .into_iter()
                    .map(|it| (it, is_nested)),
            );
        }
    }
    breaks
}

/// Those of its blocks, bodies and clauses, unless it is a `with` or defines something.
fn inner_statements<'s, 'a>(statement: &'s Statement<'a>) -> Vec<&'s Statement<'a>> {
    match statement {
        Statement::BlockStatement(it) => it.body.iter().collect(),
        Statement::LabeledStatement(it) => vec![&it.body],
        Statement::IfStatement(it) => [&it.consequent].into_iter().chain(&it.alternate).collect(),
        Statement::WhileStatement(it) => vec![&it.body],
        Statement::DoWhileStatement(it) => vec![&it.body],
        Statement::ForStatement(it) => vec![&it.body],
        Statement::ForInStatement(it) => vec![&it.body],
        Statement::ForOfStatement(it) => vec![&it.body],
        Statement::SwitchStatement(it) => it.cases.iter().flat_map(|it| &it.consequent).collect(),
        Statement::TryStatement(it) => {
            let handler = it.handler.as_ref().map(|it| &it.body);
            let blocks = [Some(&it.block), handler, it.finalizer.as_ref()];
            blocks
                .into_iter()
                .flatten()
                .flat_map(|it| &it.body)
                .collect()
        }
        _ => Vec::new(),
    }
}
