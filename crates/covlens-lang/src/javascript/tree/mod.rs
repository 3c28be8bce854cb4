//! A file's statements as a language-neutral tree.

mod bindings;
mod names;
mod pragmas;
mod reach;
mod spelling;
#[cfg(test)]
mod tests;
mod titles;

use covlens_model::Block;
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, JSXChild, JSXExpression, PropertyKey, Statement};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::ParserReturn;
use oxc_span::{GetSpan, Span};

use self::spelling::Spellings;
use self::titles::Titles;
use super::functions::field_value_takes_a_probe;
use super::syntax::extent;
use crate::MAX_NESTING;
use crate::lines::LineIndex;
use crate::tree::{Role, TreeBuilder};

/// `None` if the file is nested too deeply.
pub fn build(text: &str, lines: &LineIndex, parsed: &ParserReturn) -> Option<Block> {
    let mut finder = PartFinder {
        tree: TreeBuilder::default(),
        spellings: Spellings::new(text, &parsed.tokens),
        titles: Titles::new(text, &parsed.tokens),
        has_root_hook: reach::has_root_hook(&parsed.program),
        depth: 0,
        is_too_deep: false,
    };
    finder.visit_program(&parsed.program);
    if finder.is_too_deep {
        return None;
    }
    let mut tree = finder.tree;
    finder.spellings.add_tokens_to(&mut tree);
    pragmas::add_to(&mut tree, text, &parsed.program.comments);
    Some(tree.finish(lines, text.len()))
}

struct PartFinder<'s> {
    tree: TreeBuilder<'s>,
    spellings: Spellings<'s>,
    titles: Titles,
    has_root_hook: bool,
    depth: usize,
    is_too_deep: bool,
}

impl PartFinder<'_> {
    fn part(&mut self, span: Span, role: Role) {
        self.tree.part(span.start..span.end, role);
    }

    fn descend(&mut self, step: impl FnOnce(&mut Self)) {
        self.is_too_deep |= self.depth >= MAX_NESTING;
        if !self.is_too_deep {
            self.depth += 1;
            step(self);
            self.depth -= 1;
        }
    }

    /// A node without text, so that a module that gains or loses an export has changed at its top
    /// level, and one whose export only takes other parameters has not.
    fn export(&mut self, offset: u32, name: &str) {
        self.tree.token(offset..offset, name.as_bytes().to_vec());
    }

    /// A body is a block with or without braces.
    fn body(&mut self, body: &Statement) {
        if !matches!(body, Statement::BlockStatement(_)) {
            self.part(body.span(), Role::Block);
        }
    }

    /// An expression that the outline counts as a statement.
    fn lone_statement(&mut self, expression: &Expression, block: Role) {
        self.part(expression.span(), block);
        self.part(expression.span(), Role::PLAIN_STATEMENT);
    }

    fn blocks_within(&mut self, kind: AstKind) {
        match kind {
            AstKind::IfStatement(it) => {
                self.body(&it.consequent);
                if let Some(alternate) = &it.alternate {
                    self.body(alternate);
                }
            }
            AstKind::WhileStatement(it) => self.body(&it.body),
            AstKind::DoWhileStatement(it) => self.body(&it.body),
            AstKind::ForStatement(it) => self.body(&it.body),
            AstKind::ForInStatement(it) => self.body(&it.body),
            AstKind::ForOfStatement(it) => self.body(&it.body),
            AstKind::WithStatement(it) => self.body(&it.body),
            AstKind::SwitchCase(it) => {
                // From the colon on, so that an empty case has a place too.
                let first = it.consequent.first();
                let colon = self
                    .spellings
                    .token_before(first.map_or(it.span.end, |it| extent(it).start));
                self.part(Span::new(colon, it.span.end), Role::Block);
            }
            AstKind::StaticBlock(it) => {
                let after_keyword = it.span.start + "static".len() as u32;
                self.part(Span::new(after_keyword, it.span.end), Role::Block);
            }
            AstKind::ArrowFunctionExpression(it) => {
                if let Some(body) = it.body.as_expression() {
                    self.lone_statement(body, Role::FunctionBody);
                }
            }
            AstKind::PropertyDefinition(it) => {
                if let Some(value) = it.value.as_ref().filter(|it| field_value_takes_a_probe(it)) {
                    self.lone_statement(value, Role::Block);
                }
            }
            _ => {}
        }
    }
}

impl<'a> Visit<'a> for PartFinder<'_> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        let span = kind.span();
        self.spellings.respell(kind);
        if let AstKind::Directive(_) = kind {
            self.part(span, Role::PLAIN_STATEMENT);
        }
        match kind {
            AstKind::BlockStatement(_) | AstKind::TSModuleBlock(_) => self.part(span, Role::Block),
            AstKind::FunctionBody(_) => self.part(span, Role::FunctionBody),
            AstKind::Program(_)
            | AstKind::ParenthesizedExpression(_)
            | AstKind::TSParenthesizedType(_) => {}
            _ => self.part(span, Role::Shape(kind.ty() as u32)),
        }
        self.blocks_within(kind);
        for (place, binding) in bindings::made_by(kind) {
            self.part(place, Role::Binding(binding));
        }
    }

    fn visit_statement(&mut self, it: &Statement<'a>) {
        if matches!(it, Statement::EmptyStatement(_)) {
            return;
        }
        let is_at_top = self.depth == 0;
        let name = names::known_by(it).filter(|_| is_at_top);
        let known_by = Vec::from_iter(name.map(str::to_owned));
        let title = self.titles.of(it);
        // A hook may use anything else at the top of its file.
        let may_serve_hook = self.has_root_hook && is_at_top && title.is_none();
        self.part(extent(it), Role::Statement { known_by, title });
        if may_serve_hook || reach::shuts_others_out(it) {
            self.part(extent(it), Role::ForAllTests);
        }
        self.descend(|finder| walk::walk_statement(finder, it));
        if let Some(name) = names::exported_function(it).filter(|_| is_at_top) {
            self.export(it.span().end, name);
        }
    }

    fn visit_expression(&mut self, it: &Expression<'a>) {
        self.descend(|finder| walk::walk_expression(finder, it));
    }

    /// A key means the same with and without quotes, so neither has a shape.
    fn visit_property_key(&mut self, it: &PropertyKey<'a>) {
        match it {
            PropertyKey::StaticIdentifier(_) => {}
            PropertyKey::StringLiteral(key) => self.spellings.string(key),
            _ => walk::walk_property_key(self, it),
        }
    }

    fn visit_jsx_child(&mut self, it: &JSXChild<'a>) {
        let means_something = match it {
            JSXChild::Text(text) => self.spellings.jsx_text(text.span),
            JSXChild::ExpressionContainer(it) => {
                !matches!(it.expression, JSXExpression::EmptyExpression(_))
            }
            _ => true,
        };
        if means_something {
            walk::walk_jsx_child(self, it);
        }
    }
}
