//! Smalltalk's tokens, for finding copies. The class before a method's pattern is left out, so
//! that a method is the same in any class.

use covlens_model::{Token as Shape, Tokens};

use super::lexer::{Kind, Token};
use super::tonel::{File, bytes_of};
use crate::tokens::{Structure, number_of};

/// Selectors are names, which a copy may change.
const UNARY_MESSAGE: Shape = Shape::Action(0);
const KEYWORD: Shape = Shape::Action(1);

pub fn tokens(file: &File) -> Tokens {
    let mut structure = Structure::default();
    structure.omit(bytes_of(&file.definition));
    let mut shapes = vec![(bytes_of(&file.definition), Shape::Name)];
    for method in &file.methods {
        let body = &method.body;
        structure.definition(method.bytes.clone());
        structure.statement(method.bytes.clone());
        structure.statement(body.tokens[0].end()..method.bytes.end - 1);
        for statement in body.pragmas.iter().chain(&body.statements) {
            structure.statement(bytes_of(&body.tokens[statement.clone()]));
        }
        let mut follows_value = false;
        for token in method.pattern.iter().chain(&body.tokens) {
            if token.text != "." {
                shapes.push((token.bytes(), shape_of(token, follows_value)));
            }
            follows_value = matches!(token.kind, Kind::Name | Kind::Literal)
                || matches!(token.text, ")" | "]" | "}" | ";");
        }
    }
    structure.cut(file.text.as_bytes(), &file.lines, shapes)
}

fn shape_of(token: &Token, follows_value: bool) -> Shape {
    let number = number_of(token.text.as_bytes());
    match (token.kind, token.text) {
        (Kind::Literal, _) | (_, "nil" | "true" | "false") => Shape::Literal,
        (Kind::Name, _) if follows_value => UNARY_MESSAGE,
        (Kind::Name, _) => Shape::Name,
        (Kind::Keyword, _) => KEYWORD,
        (_, "|") => Shape::Mark(number),
        (Kind::Operator, _) | (_, "^") => Shape::Action(number),
        (Kind::Mark, _) => Shape::Mark(number),
    }
}
