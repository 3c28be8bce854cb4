//! Python's tokens, for finding copies.

use covlens_model::{Token, Tokens};
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::token::{Token as Lexeme, TokenKind};
use ruff_python_ast::{Decorator, Stmt};
use ruff_text_size::Ranged;

use super::syntax::bytes_of;
use super::{encoding, parse};
use crate::Unreadable;
use crate::lines::LineIndex;
use crate::tokens::Structure;

pub fn tokens(source: &[u8]) -> Result<Tokens, Unreadable> {
    let text = encoding::decode(source)?.0;
    let lines = LineIndex::new(text.as_bytes());
    let parsed = parse(&text, &lines)?;
    let mut structure = Structure::default();
    for statement in parsed.suite() {
        structure.definition(bytes_of(statement));
        structure.visit_stmt(statement);
    }

    let mut lexemes = parsed.tokens().iter();
    let tokens = std::iter::from_fn(|| {
        let (lexeme, token) = lexemes.find_map(|it| Some((it, shape(it.kind())?)))?;
        let last = match starts_interpolation(lexeme.kind()) {
            true => end_of_interpolation(&mut lexemes)?,
            false => lexeme,
        };
        Some((lexeme.start().into()..last.end().into(), token))
    });
    Ok(structure.cut(text.as_bytes(), &lines, tokens))
}

impl StatementVisitor<'_> for Structure {
    fn visit_stmt(&mut self, statement: &Stmt) {
        self.statement(bytes_of(statement));
        if let Some(decorators) = decorators(statement) {
            self.definition(bytes_of(statement));
            decorators
                .iter()
                .for_each(|it| self.statement(bytes_of(it)));
        }
        match statement {
            Stmt::Import(_) | Stmt::ImportFrom(_) => self.omit(bytes_of(statement)),
            Stmt::Expr(it) if it.value.is_string_literal_expr() => {
                self.docstring(bytes_of(statement))
            }
            _ => walk_stmt(self, statement),
        }
    }
}

/// `None` unless it defines a function or a class.
fn decorators(statement: &Stmt) -> Option<&[Decorator]> {
    match statement {
        Stmt::FunctionDef(it) => Some(&it.decorator_list),
        Stmt::ClassDef(it) => Some(&it.decorator_list),
        _ => None,
    }
}

fn starts_interpolation(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::FStringStart | TokenKind::TStringStart)
}

/// An f-string is one literal, with all that is nested in it.
fn end_of_interpolation<'a>(lexemes: &mut impl Iterator<Item = &'a Lexeme>) -> Option<&'a Lexeme> {
    let mut open = 1;
    lexemes.find(|it| {
        open += u32::from(starts_interpolation(it.kind()));
        open -= u32::from(it.kind().is_interpolated_string_end());
        open == 0
    })
}

fn shape(kind: TokenKind) -> Option<Token> {
    use TokenKind as Kind;
    Some(match kind {
        Kind::Comment | Kind::Newline | Kind::NonLogicalNewline | Kind::Semi => return None,
        Kind::Indent | Kind::Dedent | Kind::EndOfFile => return None,
        Kind::Name => Token::Name,
        Kind::Int | Kind::Float | Kind::Complex | Kind::True | Kind::False => Token::Literal,
        Kind::String | Kind::FStringStart | Kind::TStringStart | Kind::None => Token::Literal,
        Kind::Lpar | Kind::Lsqb | Kind::Lbrace => Token::Mark(kind as u16),
        Kind::Rpar | Kind::Rsqb | Kind::Rbrace => Token::Mark(kind as u16),
        Kind::Comma | Kind::Colon | Kind::Dot | Kind::Equal => Token::Mark(kind as u16),
        Kind::Class | Kind::Def | Kind::Pass | Kind::Ellipsis => Token::Mark(kind as u16),
        _ => Token::Action(kind as u16),
    })
}
