//! The state of one walk over a file, its items, and the text that it inserts.

use std::collections::HashSet;
use std::ops::Range;

use covlens_model::{ContentHash, FunctionForm, Probe};
use ra_ap_syntax::SyntaxKind::*;
use ra_ap_syntax::SyntaxNode;
use ra_ap_syntax::ast::{self, AstNode};

use super::parsing::File;
use super::syntax::{self, range};
use super::{attributes, comments, paths};
use crate::builder::{FunctionHead, OutlineBuilder};
use crate::markers::IgnoredLines;
use crate::paths::Constants;
use crate::splice::Edits;
use crate::{Instrumented, Mode, Unreadable};

/// The toolchain puts the file's number in its place.
pub const FILE: &str = "\0file\0";

pub struct Walker<'a> {
    pub(super) file: &'a File<'a>,
    ignored: IgnoredLines,
    pub(super) edits: Edits<String>,
    pub(super) outline: OutlineBuilder,
    pub(super) constants: Constants,
    /// The file's own macros that hold a `break` or `continue`.
    pub(super) jumping_macros: HashSet<String>,
}

/// A statement that fires a probe.
pub fn hit(probe: Probe) -> String {
    format!("covlens_runtime::hit({FILE},{probe});")
}

impl<'a> Walker<'a> {
    pub fn new(file: &'a File<'a>, mode: Mode) -> Result<Self, Unreadable> {
        let rules = file
            .root
            .descendants()
            .filter(|it| it.kind() == MACRO_RULES);
        let jumping = rules.filter(paths::has_jump_token);
        Ok(Self {
            file,
            ignored: comments::ignored_lines(file)?,
            edits: Edits::default(),
            outline: OutlineBuilder::new(mode),
            constants: paths::constants_of(&file.root),
            jumping_macros: jumping.filter_map(|it| syntax::name(&it)).collect(),
        })
    }

    pub fn finish(mut self) -> Instrumented {
        let root = &self.file.root;
        if !attributes::is_only_for_tests(root) {
            root.children().for_each(|it| self.item(&it));
        }
        let mut outline = self.outline.finish();
        // Only a file with a probe announces itself, and tests depend on mere declarations too.
        outline.probe_count = outline.probe_count.max(1);
        Instrumented {
            outline,
            code: self.edits.apply(self.file.source.as_bytes()),
        }
    }

    pub(super) fn item(&mut self, item: &SyntaxNode) {
        if attributes::is_only_for_tests(item) || self.is_item_ignored(item) {
            return;
        }
        match item.kind() {
            FN if attributes::is_naked(item) => {}
            FN => self.function(item),
            MODULE | IMPL | TRAIT => {
                let outer = self.outline.enter_class(&scope_name(item));
                let list = item.last_child().into_iter();
                list.flat_map(|it| it.children())
                    .for_each(|it| self.item(&it));
                self.outline.leave(outer);
            }
            CONST | STATIC => {
                let outer = self.outline.enter_class(&scope_name(item));
                self.functions_in_constant(item);
                self.outline.leave(outer);
            }
            MACRO_RULES | MACRO_CALL => self.list_if_it_has_functions(item),
            _ => {}
        }
    }

    /// What a macro makes of its input is not known, so that is left as it is.
    fn list_if_it_has_functions(&mut self, item: &SyntaxNode) {
        let words = Vec::from_iter(syntax::code_tokens(item).map(|it| it.text().to_owned()));
        let has = |word: &str| words.iter().any(|it| it == word);
        if has("fn") && has("{") && !has("test") {
            let name = syntax::macro_name(item).or_else(|| syntax::name(item));
            let reason = format!("the functions in the macro `{}!`", name.unwrap_or_default());
            self.outline.skip(self.line(item), reason);
        }
    }

    pub(super) fn functions_in_constant(&mut self, constant: &SyntaxNode) {
        syntax::descend(constant, |node| {
            match node.kind() {
                ATTR => {}
                CLOSURE_EXPR => self.function(node),
                kind if ast::Item::can_cast(kind) && node != constant => self.item(node),
                _ => return true,
            }
            false
        });
    }

    /// A `fn` or a closure.
    pub(super) fn function(&mut self, function: &SyntaxNode) {
        let Some(body) = syntax::body(function) else {
            return;
        };
        if self.is_ignored(range(function).start..range(&body).start) {
            return;
        }
        let has_block = syntax::is_bare_block(&body);
        let probe = self.place_in(&body);
        let code = syntax::code_tokens(function).map(|it| self.file.spelling(&it).as_bytes());
        let head = FunctionHead {
            name: &syntax::name(function).unwrap_or_else(|| "<closure>".to_owned()),
            form: match has_block {
                true => FunctionForm::Block,
                false => FunctionForm::Expression,
            },
            body_hash: ContentHash::of_parts(code),
            line: self.line(function),
            span: self.file.lines.span(syntax::without_attributes(function)),
        };
        let outer = self.outline.enter_function(head, probe);
        match has_block {
            true => self.block(&body, Some(probe)),
            false => self.expression(&body, Some(probe)),
        }
        self.paths_of(&body);
        self.outline.leave(outer);
    }

    /// Makes a probe that fires as a block, or an expression that may become one, starts to run.
    pub(super) fn place_in(&mut self, body: &SyntaxNode) -> Probe {
        let probe = self.outline.new_probe();
        self.begin_with(body, &hit(probe));
        probe
    }

    pub(super) fn begin_with(&mut self, body: &SyntaxNode, statement: &str) {
        match syntax::is_bare_block(body) {
            true => self.edits.insert(syntax::entry(body), statement.to_owned()),
            false => self.wrap(range(body), format!("{{{statement}"), "}"),
        }
    }

    pub(super) fn wrap(
        &mut self,
        bytes: Range<u32>,
        before: impl Into<String>,
        after: impl Into<String>,
    ) {
        self.edits.wrap(bytes, before.into(), after.into());
    }

    pub(super) fn line(&self, node: &SyntaxNode) -> u32 {
        self.file.lines.line(syntax::without_attributes(node).start)
    }

    pub(super) fn is_ignored(&self, header: Range<u32>) -> bool {
        self.ignored.touches(self.file.lines.span(header))
    }

    fn is_item_ignored(&self, item: &SyntaxNode) -> bool {
        self.is_ignored(range(item).start..syntax::without_attributes(item).start)
    }
}

/// A trait's methods are named after the type that implements it.
fn scope_name(item: &SyntaxNode) -> String {
    let Some(own_type) = ast::Impl::cast(item.clone()).and_then(|it| it.self_ty()) else {
        return syntax::name(item).unwrap_or_else(|| "_".to_owned());
    };
    let path = own_type.syntax().descendants().find_map(ast::Path::cast);
    let name = path.and_then(|it| it.segment()?.name_ref());
    name.map_or_else(|| syntax::compact(own_type.syntax()), |it| it.to_string())
}
