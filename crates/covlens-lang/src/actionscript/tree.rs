//! A file as the neutral tree. Each piece of markup is a statement of the top level.

use covlens_model::Block;

use super::lexer;
use super::syntax::{File, Find, Kind, Statement, text_at};
use crate::lines::LineIndex;
use crate::tree::{Role, TreeBuilder};

/// In a comment, they change what Royale compiles.
const OBEYED_TAGS: [&str; 4] = ["@royale", "@flexjs", "@extern", "<inject_"];

pub fn build(file: &File, source: &[u8], lines: &LineIndex) -> Block {
    let mut builder = TreeBuilder::default();
    add_statements(&mut builder, &file.statements, source);
    for comment in &file.comments {
        let lines = text_at(source, comment).split(|it| matches!(it, b'\n' | b'\r'));
        let is_obeyed = |line: &&[u8]| {
            OBEYED_TAGS
                .iter()
                .any(|it| lexer::find(line, 0, it).is_some())
        };
        for line in lines.filter(is_obeyed) {
            builder.token(comment.clone(), line.trim_ascii());
        }
    }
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

fn add_statements(builder: &mut TreeBuilder, statements: &[Statement], source: &[u8]) {
    for statement in statements {
        builder.part(statement.bytes.clone(), Role::PLAIN_STATEMENT);
        let own = match &statement.kind {
            Kind::Function(it) => it.name.clone(),
            // An included file may declare variables, and the others open names.
            Kind::Directive | Kind::Import => {
                Some(String::from_utf8_lossy(text_at(source, &statement.bytes)).replace(';', ""))
            }
            _ => None,
        };
        let declared = statement.finds.iter().filter_map(|it| match it {
            Find::Declaration(name) => Some(name.clone()),
            _ => None,
        });
        for name in declared.chain(own).filter(|it| !it.is_empty()) {
            builder.part(statement.bytes.clone(), Role::Binding(name));
        }
        statement.for_each_block(|bytes, statements, function| {
            let role = function.map_or(Role::Block, |_| Role::FunctionBody);
            builder.part(bytes.clone(), role);
            add_statements(builder, statements, source);
        });
    }
}
