//! Finds the edits that make mutants, and writes the code in which they can be switched on.

mod expressions;
mod filters;
mod returns;
mod statements;
mod switches;

use ra_ap_syntax::SyntaxKind::*;
use ra_ap_syntax::SyntaxNode;
use ra_ap_syntax::ast::{self, AstNode};

pub use switches::switched;

use super::parsing::File;
use super::syntax::{self, range};
use super::{comments, tree};
use crate::markers::IgnoredLines;
use crate::mutation::EditList;
use crate::{Edit, Unreadable};

pub fn edits(file: &File) -> Result<Vec<Edit>, Unreadable> {
    let mut finder = Finder {
        file,
        list: EditList::new(file.source, &file.lines),
        ignored: comments::ignored_lines(file)?,
    };
    for comment in syntax::all_tokens(&file.root).filter(|it| it.kind() == COMMENT) {
        finder.list.comment(syntax::token_range(&comment));
    }
    finder.visit(&file.root);
    finder.list.finish(&tree::build(file))
}

struct Finder<'a> {
    file: &'a File<'a>,
    list: EditList<'a>,
    ignored: IgnoredLines,
}

impl Finder<'_> {
    fn visit(&mut self, node: &SyntaxNode) {
        if filters::is_left_alone(node) {
            return;
        }
        if self.is_ignored(node) {
            self.list.ignore(range(node));
        }
        let around = self.list.runs_at_definition;
        match node.kind() {
            FN => self.list.runs_at_definition = syntax::token(node, CONST_KW).is_some(),
            CLOSURE_EXPR => self.list.runs_at_definition = false,
            CONST | STATIC => self.list.runs_at_definition = true,
            _ => {}
        }
        match node.kind() {
            FN | CLOSURE_EXPR => self.change_results(node),
            IF_EXPR | WHILE_EXPR | MATCH_GUARD => self.invert_condition_of(node),
            STMT_LIST => self.remove_each(node),
            BIN_EXPR => self.change_operator(node),
            PREFIX_EXPR => self.drop_operator(node),
            LITERAL => self.change_constant(node),
            _ => {}
        }
        node.children().for_each(|it| self.visit(&it));
        self.list.runs_at_definition = around;
    }

    /// Whether a coverage comment points at the head of an item, statement or arm.
    fn is_ignored(&self, node: &SyntaxNode) -> bool {
        if self.ignored.is_empty() {
            return false;
        }
        let head = match node.parent().map(|it| it.kind()) {
            _ if ast::Item::can_cast(node.kind()) && node.kind() != FN => {
                range(node).start..syntax::without_attributes(node).start
            }
            Some(STMT_LIST | MATCH_ARM_LIST) => syntax::up_to_first_block(node),
            _ if matches!(node.kind(), FN | CLOSURE_EXPR) => syntax::up_to_first_block(node),
            _ => return false,
        };
        self.ignored.touches(self.file.lines.span(head))
    }
}
