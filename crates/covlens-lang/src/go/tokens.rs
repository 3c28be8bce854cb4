//! Go's tokens, for finding copies.

use covlens_model::{Token, Tokens};
use tree_sitter::Node;

use super::{read, syntax};
use crate::Unreadable;
use crate::tokens::Structure;

pub fn tokens(source: &[u8]) -> Result<Tokens, Unreadable> {
    let (tree, lines) = read(source)?;
    let mut structure = Structure::default();
    let mut tokens = Vec::new();
    let mut error = None;
    // For each node on the way down to the current one, whether its children are statements.
    let mut lists: Vec<bool> = Vec::new();
    syntax::descend(tree.root_node(), |node, depth| {
        let (kind, bytes) = (node.kind(), syntax::range(node));
        if node.is_error() || node.is_missing() {
            error.get_or_insert(bytes.start);
        }
        if matches!(kind, "comment" | ";" | "\n" | "\0") {
            return false;
        }

        if depth == 1 || kind == "func_literal" {
            structure.definition(bytes.clone());
        }
        lists.truncate(depth);
        if lists.last() == Some(&true) {
            structure.statement(bytes.clone());
        }
        lists.push(matches!(kind, "source_file" | "statement_list"));
        if matches!(kind, "package_clause" | "import_declaration") {
            structure.omit(bytes.clone());
        }

        let is_token = is_literal(kind) || node.child_count() == 0;
        if is_token && depth > 0 && bytes.end as usize <= source.len() {
            tokens.push((bytes, shape(node)));
        }
        !is_token
    });
    match error {
        None => Ok(structure.cut(source, &lines, tokens)),
        Some(offset) => Err(Unreadable {
            line: lines.line(offset),
            reason: "syntax error".to_owned(),
        }),
    }
}

fn is_literal(kind: &str) -> bool {
    matches!(
        kind,
        "int_literal"
            | "float_literal"
            | "imaginary_literal"
            | "rune_literal"
            | "interpreted_string_literal"
            | "raw_string_literal"
            | "true"
            | "false"
    )
}

fn shape(leaf: Node) -> Token {
    match leaf.kind() {
        kind if is_literal(kind) => Token::Literal,
        _ if leaf.is_named() => Token::Name,
        "(" | ")" | "[" | "]" | "{" | "}" | "," | ":" | "." | "=" => Token::Mark(leaf.kind_id()),
        "const" | "var" | "type" | "func" | "struct" | "interface" | "map" => {
            Token::Mark(leaf.kind_id())
        }
        _ => Token::Action(leaf.kind_id()),
    }
}
