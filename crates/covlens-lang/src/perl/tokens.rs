//! Perl's tokens, for finding copies.

use covlens_model::{Token, Tokens};
use tree_sitter::Node;

use super::parsing::File;
use super::syntax;
use crate::nodes::{descend, range};
use crate::tokens::Structure;

pub fn tokens(file: &File) -> Tokens {
    let mut structure = Structure::default();
    let mut tokens = Vec::new();
    // For each node on the way down to the current one, whether its children are statements.
    let mut lists: Vec<bool> = Vec::new();
    descend(file.root(), |node, depth| {
        let (kind, bytes) = (node.kind(), range(node));
        if matches!(
            kind,
            "comment" | "pod" | ";" | "eof_marker" | "data_section"
        ) {
            return false;
        }
        if depth == 1 || syntax::is_function(node) {
            structure.definition(bytes.clone());
        }
        lists.truncate(depth);
        if lists.last() == Some(&true) && node.is_named() {
            structure.statement(bytes.clone());
        }
        let is_dereference = || node.parent().is_some_and(|it| it.kind() == "varname");
        lists.push(match kind {
            "source_file" | "block_statement" => true,
            "block" => !is_dereference(),
            _ => false,
        });
        if is_import(node) {
            structure.omit(bytes.clone());
            tokens.push((bytes, Token::Name));
            return false;
        }
        let is_token = syntax::is_token(node) || is_plain_variable(node);
        if is_token && depth > 0 && !bytes.is_empty() {
            tokens.push((bytes, shape(node)));
        }
        !is_token
    });
    structure.cut(file.source, &file.lines, tokens)
}

/// `use overload` and its kin may hold code of their own.
fn is_import(node: Node) -> bool {
    match node.kind() {
        "use_statement" | "use_version_statement" | "package_statement" => {
            !syntax::contains(node, |it| it.kind() == "block" || syntax::is_function(it))
        }
        _ => false,
    }
}

fn is_plain_variable(node: Node) -> bool {
    matches!(
        node.kind(),
        "scalar" | "array" | "hash" | "container_variable"
    ) && node.named_child(0).is_some_and(|it| it.child_count() == 0)
}

fn shape(leaf: Node) -> Token {
    match leaf.kind() {
        "number" | "boolean" => Token::Literal,
        "match_regexp" | "substitution_regexp" | "transliteration_expression" => {
            Token::Action(leaf.kind_id())
        }
        _ if syntax::is_quoted(leaf) => Token::Literal,
        _ if leaf.is_named() => Token::Name,
        "(" | ")" | "[" | "]" | "{" | "}" | "," | "=>" | "->" | "=" | "\\" | "$" | "@" | "%"
        | "my" | "our" | "sub" | "undef" => Token::Mark(leaf.kind_id()),
        _ => Token::Action(leaf.kind_id()),
    }
}
