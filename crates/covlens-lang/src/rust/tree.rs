//! Reports a file's statements and tokens, leaving out what rustfmt may change.

use covlens_model::Block;
use ra_ap_syntax::SyntaxKind::*;
use ra_ap_syntax::ast::{self, AstNode, AstToken};
use ra_ap_syntax::{NodeOrToken, SyntaxNode, SyntaxToken};

use super::attributes;
use super::parsing::File;
use super::syntax::{self, range, token_range};
use crate::tree::{Role, TreeBuilder};

/// With no other, a function does nothing until it is called by its name.
const HARMLESS_ATTRIBUTES: [&str; 6] = ["inline", "must_use", "allow", "expect", "cold", "doc"];

pub fn build(file: &File) -> Block {
    let mut reporter = Reporter {
        file,
        tree: TreeBuilder::default(),
        is_in_example: false,
    };
    reporter.members(&file.root);
    reporter.tree.finish(&file.lines, file.source.len())
}

struct Reporter<'a> {
    file: &'a File<'a>,
    tree: TreeBuilder<'a>,
    /// Between the fences of a doctest.
    is_in_example: bool,
}

impl Reporter<'_> {
    fn members(&mut self, list: &SyntaxNode) {
        for part in list.children_with_tokens() {
            match part {
                NodeOrToken::Node(member) => self.member(&member),
                NodeOrToken::Token(token) if token.kind() == COMMENT => self.comment(&token),
                NodeOrToken::Token(_) => {}
            }
        }
    }

    /// An item, a statement, or the value of an arm.
    fn member(&mut self, member: &SyntaxNode) {
        let role = Role::Statement {
            known_by: Vec::from_iter(inert_name(member)),
            title: title(member),
        };
        self.tree.part(range(member), role);
        if ast::Item::can_cast(member.kind()) {
            if member.parent().is_some_and(|it| it.kind() == STMT_LIST) {
                // It is in scope throughout its block, also where control never passes it.
                (self.tree).part(range(member), Role::Binding(syntax::compact(member)));
            }
            if member.kind() == IMPL {
                self.tree.part(range(member), Role::ForAllTests);
            }
        }
        self.node(member);
    }

    fn node(&mut self, node: &SyntaxNode) {
        match node.kind() {
            ITEM_LIST | ASSOC_ITEM_LIST | STMT_LIST => {
                self.tree.part(range(node), role_of(node));
                self.members(node);
            }
            kind => {
                self.tree.part(range(node), Role::Shape(kind as u32));
                for part in node.children_with_tokens() {
                    match part {
                        NodeOrToken::Node(inner) => self.inner(node, &inner),
                        NodeOrToken::Token(token) => self.token(&token),
                    }
                }
            }
        }
    }

    /// An `else if` and the value of an arm are statements, with no braces around them.
    fn inner(&mut self, outer: &SyntaxNode, inner: &SyntaxNode) {
        let is_statement = match outer.kind() {
            IF_EXPR => inner.kind() == IF_EXPR && inner.next_sibling().is_none(),
            MATCH_ARM => syntax::is_expression(inner),
            _ => false,
        };
        if !is_statement {
            return self.node(inner);
        }
        self.tree.part(range(inner), Role::Block);
        match syntax::child(inner, STMT_LIST).filter(|_| syntax::is_bare_block(inner)) {
            Some(list) => self.members(&list),
            None => self.member(inner),
        }
    }

    fn token(&mut self, token: &SyntaxToken) {
        match token.kind() {
            WHITESPACE => {}
            COMMENT => self.comment(token),
            // Outside of a macro's input, the nodes say all that a comma does.
            COMMA if token.parent().is_some_and(|it| it.kind() != TOKEN_TREE) => {}
            _ => self.spell(token),
        }
    }

    fn spell(&mut self, token: &SyntaxToken) {
        let text = self.file.spelling(token).replace("\r\n", "\n");
        self.tree.token(token_range(token), text.into_bytes());
    }

    /// Documentation counts where it is a doctest, or where a derive macro may read it.
    fn comment(&mut self, token: &SyntaxToken) {
        let Some(comment) = ast::Comment::cast(token.clone()).filter(ast::Comment::is_doc) else {
            return;
        };
        let text = &token.text()[comment.prefix().len()..];
        let fences = text.matches("```").count() + text.matches("~~~").count();
        let is_code = self.is_in_example || fences > 0 || text.starts_with("    ");
        self.is_in_example ^= fences % 2 == 1;
        let is_derived = |it: SyntaxNode| {
            matches!(it.kind(), STRUCT | ENUM) && attributes::names(&it).contains(&"derive".into())
        };
        if is_code || token.parent_ancestors().any(is_derived) {
            self.spell(token);
        }
    }
}

/// What a `const fn` does may show at compile time, where no probe fires.
fn role_of(list: &SyntaxNode) -> Role {
    let block = list.parent().filter(|_| list.kind() == STMT_LIST);
    let owner = block.and_then(|it| it.parent());
    let is_function = |it: &SyntaxNode| match it.kind() {
        FN => syntax::token(it, CONST_KW).is_none(),
        kind => kind == CLOSURE_EXPR,
    };
    match owner.filter(is_function) {
        Some(_) => Role::FunctionBody,
        None => Role::Block,
    }
}

/// Tests in other modules may use what a module of tests makes public.
fn title(item: &SyntaxNode) -> Option<String> {
    let is_closed_module = || {
        item.kind() == MODULE
            && attributes::is_only_for_tests(item)
            && syntax::child(item, VISIBILITY).is_none()
            && item
                .descendants()
                .any(|it| attributes::is_test_function(&it))
    };
    (attributes::is_test_function(item) || is_closed_module()).then(|| syntax::name(item))?
}

/// A trait's methods are called without their names, as by an operator.
fn inert_name(item: &SyntaxNode) -> Option<String> {
    let owner = item.parent()?.parent();
    let is_of_trait =
        owner.is_some_and(|it| it.kind() == TRAIT || syntax::token(&it, FOR_KW).is_some());
    let is_harmless = |name: &String| HARMLESS_ATTRIBUTES.contains(&&**name);
    let has_example = || {
        let mut comments = item.children_with_tokens().filter_map(|it| it.into_token());
        comments.any(|it| {
            ["```", "~~~", "///    "]
                .iter()
                .any(|mark| it.text().contains(mark))
        })
    };
    let is_inert = item.kind() == FN
        && !is_of_trait
        && syntax::token(item, CONST_KW).is_none()
        && attributes::names(item).iter().all(is_harmless)
        && !has_example();
    syntax::name(item).filter(|name| is_inert && name != "main")
}
