//! Go.
//!
//! The instrumented code is the source with each insertion between two NUL bytes, which no Go file
//! may hold. Within an insertion, the toolchain fills in what depends on the file's place: `#12` is
//! the slot of probe 12, `@import` the runtime's import path, and `@file` the arguments that
//! announce the file to it. `@main` stands at the start of the function `main`.

mod branches;
mod directives;
mod embedding;
mod expressions;
mod facts;
mod imports;
mod keeping;
mod layout;
mod mutation;
mod paths;
mod statements;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod walker;

use std::path::Path;

use covlens_model::facts::Facts;
use covlens_model::{Block, ProjectPath, Tokens};
use tree_sitter::Tree;

use crate::highlighting::Lexicon;
use crate::lines::LineIndex;
use crate::{Edit, Instrumented, Language, Mode, Switched, Unreadable, nodes};

static LEXICON: Lexicon = Lexicon {
    keywords: "break case chan const continue default defer else fallthrough false for func go goto \
               if import interface iota map nil package range return select struct switch true \
               type var",
    long_quotes: &["`"],
    ..Lexicon::C_LIKE
};

pub(crate) struct Go;

impl Language for Go {
    fn name(&self) -> &'static str {
        "go"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["go"]
    }

    fn lexicon(&self) -> &'static Lexicon {
        &LEXICON
    }

    fn is_test_or_generated(&self, root: &Path, path: &ProjectPath) -> bool {
        layout::is_outside_of_builds(path) || layout::is_marked(&path.under(root))
    }

    fn is_own_package(&self, folder: &Path) -> bool {
        layout::holds_go_files(folder)
    }

    fn is_foreign_folder(&self, folder: &Path) -> bool {
        layout::is_module_cache(folder)
    }

    fn syntax(&self, _extension: &str, source: &[u8]) -> Option<Block> {
        let (tree, lines) = read(source).ok()?;
        let root = tree.root_node();
        (!root.has_error()).then(|| tree::build(source, &lines, root))
    }

    fn tokens(&self, _extension: &str, source: &[u8]) -> Result<Tokens, Unreadable> {
        tokens::tokens(source)
    }

    fn facts(&self, _extension: &str, source: &[u8]) -> Option<Result<Facts, Unreadable>> {
        Some(facts::of(source))
    }

    fn declares_tests(&self, path: &ProjectPath) -> bool {
        layout::declares_tests(path)
    }

    fn shares_names_in_folder(&self) -> bool {
        true
    }

    fn embeds(&self, source: &[u8], relative: &str) -> bool {
        embedding::embeds(source, relative)
    }

    fn instrument(
        &self,
        _extension: &str,
        source: &[u8],
        mode: Mode,
    ) -> Result<Instrumented, Unreadable> {
        let (tree, lines) = read(source)?;
        let root = tree.root_node();
        let mut instrumented = walker::Walker::new(source, &lines, root, mode)?.file(root)?;
        keeping::find(source, root).add_to(&mut instrumented.outline, &lines);
        Ok(instrumented)
    }

    fn edits(&self, _extension: &str, source: &[u8]) -> Result<Vec<Edit>, Unreadable> {
        mutation::edits(source)
    }

    fn switched(&self, _extension: &str, source: &[u8], edits: &[(u32, &Edit)]) -> Switched {
        mutation::switched(source, edits)
    }
}

/// The tree may have errors in it.
fn read(source: &[u8]) -> Result<(Tree, LineIndex), Unreadable> {
    let mut text = as_go_reads_it(source);
    let lines = LineIndex::new(&text);

    if let Some(offset) = text.iter().position(|&byte| byte == 0) {
        return Err(Unreadable::at(
            lines.line(offset as u32),
            "syntax error: a NUL byte",
        ));
    }

    let tree = parse_with_any_builtin_call(&mut text);
    if let Some(offset) = syntax::too_deep_at(tree.root_node()) {
        return Err(Unreadable::too_deep(lines.line(offset as u32)));
    }
    Ok((tree, lines))
}

/// Only LF ends a line in Go, and the last line needs none.
fn as_go_reads_it(source: &[u8]) -> Vec<u8> {
    let without_returns = source.iter().map(|&it| if it == b'\r' { b' ' } else { it });
    without_returns.chain([b'\n']).collect()
}

/// The grammar wants a type after `new(` and `make(`, but Go allows `new(f(x))` and shadowing.
/// Where that leads to an error, the parser is shown another name.
fn parse_with_any_builtin_call(text: &mut [u8]) -> Tree {
    let tree = parse(text);
    let calls = syntax::misread_builtin_calls(tree.root_node(), text);
    if calls.is_empty() {
        return tree;
    }
    for offset in calls {
        text[offset] = b'_';
    }
    parse(text)
}

fn parse(text: &[u8]) -> Tree {
    nodes::parse(tree_sitter_go::LANGUAGE.into(), text)
}
