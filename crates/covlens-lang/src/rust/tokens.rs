//! Rust's tokens, for finding copies.

use covlens_model::{Token, Tokens};
use ra_ap_syntax::SyntaxKind::{self, *};

use super::attributes;
use super::parsing::File;
use super::syntax::{self, range};
use crate::tokens::Structure;

pub fn tokens(file: &File) -> Tokens {
    let mut structure = Structure::default();
    syntax::descend(&file.root, |node| {
        let Some(around) = node.parent().map(|it| it.kind()) else {
            return true;
        };
        if matches!(
            around,
            SOURCE_FILE | ITEM_LIST | ASSOC_ITEM_LIST | STMT_LIST | MATCH_ARM_LIST
        ) {
            structure.statement(range(node));
        }
        if around == SOURCE_FILE || matches!(node.kind(), FN | IMPL) {
            structure.definition(range(node));
        }
        let is_left_out = match node.kind() {
            USE | EXTERN_CRATE | ATTR => true,
            MODULE => {
                syntax::child(node, ITEM_LIST).is_none() || attributes::is_only_for_tests(node)
            }
            _ => false,
        };
        if is_left_out {
            structure.omit(range(node));
        }
        !is_left_out
    });
    let tokens = syntax::code_tokens(&file.root).filter(|it| it.kind() != SEMICOLON);
    let tokens = tokens.map(|it| (syntax::token_range(&it), shape(it.kind())));
    structure.cut(file.source.as_bytes(), &file.lines, tokens)
}

fn shape(kind: SyntaxKind) -> Token {
    match kind {
        TRUE_KW | FALSE_KW => Token::Literal,
        _ if kind.is_literal() => Token::Literal,
        IDENT | LIFETIME_IDENT | SELF_KW | SELF_TYPE_KW | UNDERSCORE => Token::Name,
        L_PAREN | R_PAREN | L_BRACK | R_BRACK | L_CURLY | R_CURLY | COMMA | COLON | COLON2
        | DOT | EQ | FAT_ARROW | THIN_ARROW | L_ANGLE | R_ANGLE | AMP => Token::Mark(kind as u16),
        CONST_KW | STATIC_KW | LET_KW | TYPE_KW | FN_KW | STRUCT_KW | ENUM_KW | IMPL_KW
        | PUB_KW | MUT_KW => Token::Mark(kind as u16),
        _ => Token::Action(kind as u16),
    }
}
