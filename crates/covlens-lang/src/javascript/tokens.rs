//! The tokens of JavaScript and TypeScript, for finding copies.

use covlens_model::{Token, Tokens};
use oxc_ast::ast::{
    ClassElement, Decorator, Directive, Expression, FunctionBody, IdentifierName, JSXChild,
    JSXIdentifier, Statement, TemplateLiteral,
};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{Kind, ParserReturn};
use oxc_span::GetSpan;

use super::syntax::bytes_of;
use crate::Unreadable;
use crate::lines::LineIndex;
use crate::tokens::Structure;

pub fn tokens(text: &str, lines: &LineIndex, parsed: &ParserReturn) -> Result<Tokens, Unreadable> {
    let mut structure = Structure::default();
    for statement in &parsed.program.body {
        structure.definition(bytes_of(statement.span()));
    }
    structure.visit_program(&parsed.program);
    let tokens = parsed.tokens.iter();
    let tokens = tokens.filter_map(|it| Some((bytes_of(it.span()), shape(it.kind())?)));
    Ok(structure.cut(text.as_bytes(), lines, tokens))
}

impl<'a> Visit<'a> for Structure {
    fn visit_statement(&mut self, it: &Statement<'a>) {
        // A block's opening brace belongs to the head of its statement.
        if !matches!(it, Statement::BlockStatement(_)) {
            self.statement(bytes_of(it.span()));
        }
        match only_imports(it) {
            true => self.omit(bytes_of(it.span())),
            false => walk::walk_statement(self, it),
        }
    }

    fn visit_directive(&mut self, it: &Directive<'a>) {
        self.omit(bytes_of(it.span));
    }

    fn visit_class_element(&mut self, it: &ClassElement<'a>) {
        self.statement(bytes_of(it.span()));
        self.definition(bytes_of(it.span()));
        walk::walk_class_element(self, it);
    }

    fn visit_function_body(&mut self, it: &FunctionBody<'a>) {
        self.definition(bytes_of(it.span));
        walk::walk_function_body(self, it);
    }

    fn visit_decorator(&mut self, it: &Decorator<'a>) {
        self.statement(bytes_of(it.span));
        walk::walk_decorator(self, it);
    }

    /// Markup is copied in parts, as statements are.
    fn visit_jsx_child(&mut self, it: &JSXChild<'a>) {
        match it {
            JSXChild::Text(text) => {
                let source = text.raw.unwrap_or(text.value);
                let words = source.trim();
                let start = text.span.start + (source.len() - source.trim_start().len()) as u32;
                if !words.is_empty() {
                    self.replace(start..start + words.len() as u32, Token::Literal);
                }
            }
            _ => {
                self.statement(bytes_of(it.span()));
                walk::walk_jsx_child(self, it);
            }
        }
    }

    fn visit_template_literal(&mut self, it: &TemplateLiteral<'a>) {
        self.replace(bytes_of(it.span), Token::Literal);
    }

    /// A property may be named like a keyword.
    fn visit_identifier_name(&mut self, it: &IdentifierName<'a>) {
        self.replace(bytes_of(it.span), Token::Name);
    }

    fn visit_jsx_identifier(&mut self, it: &JSXIdentifier<'a>) {
        self.replace(bytes_of(it.span), Token::Name);
    }
}

fn only_imports(statement: &Statement) -> bool {
    match statement {
        Statement::ImportDeclaration(_)
        | Statement::TSImportEqualsDeclaration(_)
        | Statement::ExportAllDeclaration(_)
        | Statement::ExportFromDeclaration(_)
        | Statement::ExportNamedDeclaration(_) => true,
        Statement::ExpressionStatement(it) => is_required(&it.expression),
        Statement::VariableDeclaration(it) => {
            let mut values = it.declarations.iter().map(|it| it.init.as_ref());
            values.all(|value| value.is_some_and(is_required))
        }
        _ => false,
    }
}

/// `require("a")`, a property of it, or an assignment of either.
fn is_required(expression: &Expression) -> bool {
    match expression {
        Expression::CallExpression(call) => call.is_require_call(),
        Expression::StaticMemberExpression(member) => is_required(&member.object),
        Expression::AssignmentExpression(assignment) => is_required(&assignment.right),
        _ => false,
    }
}

fn shape(kind: Kind) -> Option<Token> {
    Some(match kind {
        // Text in markup comes from the tree, without the white space around it.
        Kind::Semicolon | Kind::HashbangComment | Kind::Eof | Kind::JSXText => return None,
        // A function is often copied because it was not exported.
        Kind::Export => return None,
        Kind::Ident | Kind::PrivateIdentifier | Kind::This | Kind::Super => Token::Name,
        _ if kind.is_contextual_keyword() => Token::Name,
        _ if kind.is_literal() => Token::Literal,
        // Linters turn one of these into another.
        Kind::Var | Kind::Let | Kind::Const => Token::Mark(Kind::Var as u16),
        Kind::LParen | Kind::LBrack | Kind::LCurly => Token::Mark(kind as u16),
        Kind::RParen | Kind::RBrack | Kind::RCurly => Token::Mark(kind as u16),
        Kind::Comma | Kind::Colon | Kind::Dot | Kind::Eq => Token::Mark(kind as u16),
        Kind::Class | Kind::Enum | Kind::Function => Token::Mark(kind as u16),
        _ if kind.is_future_reserved_keyword() => Token::Mark(kind as u16),
        _ => Token::Action(kind as u16),
    })
}
