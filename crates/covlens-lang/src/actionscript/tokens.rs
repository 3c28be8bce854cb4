//! The tokens of ActionScript, for finding copies. Markup is left out.

use covlens_model::{Token as Shape, Tokens};

use super::LEXICON;
use super::syntax::{File, Kind, Statement, TokenKind, text_at};
use crate::lines::LineIndex;
use crate::tokens::{Structure, number_of};

const ONLY_DECLARING: &str =
    "( ) [ ] { } , : . = .< const var static public private protected internal";

pub fn tokens(file: &File, source: &[u8], lines: &LineIndex) -> Tokens {
    let mut structure = Structure::default();
    describe(&mut structure, &file.statements);
    let shapes = file.tokens.iter().filter_map(|token| {
        let spelling = text_at(source, &token.bytes);
        (spelling != b";").then(|| (token.bytes.clone(), shape_of(token.kind, spelling)))
    });
    structure.cut(source, lines, shapes)
}

fn describe(structure: &mut Structure, statements: &[Statement]) {
    for statement in statements {
        structure.statement(statement.bytes.clone());
        match statement.kind {
            Kind::Import => structure.omit(statement.bytes.clone()),
            Kind::Class(_) => structure.definition(statement.bytes.clone()),
            _ => {}
        }
        statement.for_each_block(|_, statements, function| {
            function
                .into_iter()
                .for_each(|it| structure.definition(it.bytes.clone()));
            describe(structure, statements);
        });
    }
}

fn shape_of(kind: TokenKind, spelling: &[u8]) -> Shape {
    let is_among = |words: &str| words.split(' ').any(|it| it.as_bytes() == spelling);

    match kind {
        TokenKind::Literal => Shape::Literal,
        _ if is_among("true false null") => Shape::Literal,
        _ if is_among(ONLY_DECLARING) => Shape::Mark(number_of(spelling)),
        TokenKind::Word if spelling == b"this" || !is_among(LEXICON.keywords) => Shape::Name,
        _ => Shape::Action(number_of(spelling)),
    }
}
