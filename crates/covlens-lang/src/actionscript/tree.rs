//! A file as the neutral tree. Each piece of markup is a statement of the top level.

use covlens_model::Block;

use super::syntax::{File, Kind, Statement, text_at};
use crate::lines::LineIndex;
use crate::tree::{Role, TreeBuilder};

pub fn build(file: &File, source: &[u8], lines: &LineIndex) -> Block {
    let mut builder = TreeBuilder::default();
    add_statements(&mut builder, &file.statements);
    for bytes in file.tokens.iter().map(|it| &it.bytes).chain(&file.markup) {
        let text = text_at(source, bytes);
        if text.contains(&b'\r') {
            let without_returns = text.iter().copied().filter(|&byte| byte != b'\r');
            builder.token(bytes.clone(), Vec::from_iter(without_returns));
        } else if text != b";" {
            builder.token(bytes.clone(), text);
        }
    }
    builder.finish(lines, source.len())
}

fn add_statements(builder: &mut TreeBuilder, statements: &[Statement]) {
    for statement in statements {
        builder.part(statement.bytes.clone(), Role::PLAIN_STATEMENT);
        let names = match &statement.kind {
            Kind::Variables(it) => Vec::from_iter(
                it.declared
                    .iter()
                    .map(|it| it.name.clone() + &it.annotation),
            ),
            Kind::Function(it) => Vec::from_iter(it.name.clone()),
            _ => Vec::new(),
        };
        for name in names {
            builder.part(statement.bytes.clone(), Role::Binding(name));
        }
        statement.for_each_block(|bytes, statements, function| {
            let role = function.map_or(Role::Block, |_| Role::FunctionBody);
            builder.part(bytes.clone(), role);
            add_statements(builder, statements);
        });
    }
}
