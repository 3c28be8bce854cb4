//! A Tonel file as the neutral tree. Comments and the protocols of methods are no part of it.

use covlens_model::Block;

use super::lexer::Token;
use super::tonel::{File, Method, bytes_of};
use crate::tree::{Role, TreeBuilder};

pub fn build(file: &File) -> Block {
    let mut builder = TreeBuilder::default();
    builder.part(bytes_of(&file.definition), Role::PLAIN_STATEMENT);
    add_tokens(&mut builder, &file.definition);
    for method in &file.methods {
        add_method(&mut builder, method);
    }
    builder.finish(&file.lines, file.text.len())
}

fn add_method<'a>(builder: &mut TreeBuilder<'a>, method: &'a Method) {
    let body = &method.body;
    let start = method.bytes.start;
    builder.part(method.bytes.clone(), Role::PLAIN_STATEMENT);
    builder.token(start..start + 1, method.name.as_bytes());
    add_tokens(builder, &method.pattern);

    // Code finds a method by its pragmas without running it, so they belong to its head.
    let declarations = &body.tokens[..body.first_statement];
    let body_start = match body.pragmas.last() {
        Some(pragma) => declarations[pragma.end - 1].end(),
        None => declarations[0].end(),
    };
    add_tokens(builder, declarations);
    builder.part(body_start..method.bytes.end, Role::FunctionBody);
    for statement in &body.statements {
        let tokens = &body.tokens[statement.clone()];
        builder.part(bytes_of(tokens), Role::PLAIN_STATEMENT);
    }
    let code = body.code();
    match code.split_last() {
        Some((last, before)) if last.text == "." => add_tokens(builder, before),
        _ => add_tokens(builder, code),
    }
}

fn add_tokens<'a>(builder: &mut TreeBuilder<'a>, tokens: &[Token<'a>]) {
    for token in tokens {
        builder.token(token.bytes(), token.text.as_bytes());
    }
}
