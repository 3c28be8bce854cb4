//! Python 3.9 to 3.14.
//!
//! The instrumented code is not text but a plan: a list of probes, each with the node of
//! CPython's own syntax tree that it goes at. The runtime splices them into that tree, so every
//! line and column stays as it was, and an `if` or a loop can gain the `else` that it lacks.

mod comments;
mod compiled;
mod definitions;
mod encoding;
mod expressions;
mod facts;
mod fstrings;
mod keeping;
mod layout;
mod mutation;
mod nesting;
mod paths;
mod plan;
mod statements;
mod syntax;
mod tokens;
mod tree;
mod walker;

use std::borrow::Cow;
use std::path::Path;

use covlens_model::facts::Facts;
use covlens_model::{Block, ProjectPath, Tokens};
use ruff_python_ast::{ModModule, PySourceType};
use ruff_python_parser::Parsed;

use crate::highlighting::Lexicon;
use crate::lines::LineIndex;
use crate::{Edit, Instrumented, Language, Mode, Switched, Unreadable};

static LEXICON: Lexicon = Lexicon {
    keywords: "False None True and as assert async await break case class continue def del elif \
               else except finally for from global if import in is lambda match nonlocal not or \
               pass raise return try while with yield",
    long_quotes: &["\"\"\"", "'''"],
    ..Lexicon::SHELL_LIKE
};

pub(crate) struct Python;

impl Language for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["py"]
    }

    fn lexicon(&self) -> &'static Lexicon {
        &LEXICON
    }

    fn interpreter(&self) -> Option<&'static str> {
        Some("python")
    }

    fn is_test_or_generated(&self, root: &Path, path: &ProjectPath) -> bool {
        layout::is_test(root, path)
            || layout::is_generated(path)
            || layout::is_settings_of_docs(path)
    }

    fn is_own_package(&self, folder: &Path) -> bool {
        layout::is_package(folder)
    }

    fn is_foreign_folder(&self, folder: &Path) -> bool {
        layout::is_foreign_folder(folder)
    }

    fn syntax(&self, _extension: &str, source: &[u8]) -> Option<Block> {
        // Python reads any line end as LF, also inside a string.
        let text = encoding::decode(source).ok()?.0.replace("\r\n", "\n");
        let parsed = parse(&text, &LineIndex::new(text.as_bytes())).ok()?;
        Some(tree::build(&text, &parsed))
    }

    fn has_tests_in_sources(&self) -> bool {
        true
    }

    fn tokens(&self, _extension: &str, source: &[u8]) -> Result<Tokens, Unreadable> {
        tokens::tokens(source)
    }

    fn facts(&self, _extension: &str, source: &[u8]) -> Option<Result<Facts, Unreadable>> {
        Some(facts::of(source))
    }

    fn declares_tests(&self, path: &ProjectPath) -> bool {
        layout::declares_tests(path.file_name())
    }

    fn instrument(
        &self,
        _extension: &str,
        source: &[u8],
        mode: Mode,
    ) -> Result<Instrumented, Unreadable> {
        let (text, encoding) = encoding::decode(source)?;
        let lines = LineIndex::new(text.as_bytes());
        let parsed = parse(&text, &lines)?;
        let mut instrumented =
            walker::Walker::new(&text, &lines, &parsed, mode)?.module(parsed.suite());
        instrumented.outline.encoding = encoding;
        keeping::find(parsed.suite()).add_to(&mut instrumented.outline, &lines);
        Ok(instrumented)
    }

    fn text<'s>(&self, source: &'s [u8]) -> Cow<'s, str> {
        encoding::decode(source).map_or_else(|_| String::from_utf8_lossy(source), |it| it.0)
    }

    fn edits(&self, _extension: &str, source: &[u8]) -> Result<Vec<Edit>, Unreadable> {
        mutation::edits(source)
    }

    fn edited(&self, source: &[u8], edit: &Edit) -> Vec<u8> {
        let mut text = self.text(source).into_owned();
        let bytes = edit.bytes.start as usize..edit.bytes.end as usize;
        text.replace_range(bytes, &edit.replacement);
        encoding::encode_like(source, &text)
    }

    fn switched(&self, _extension: &str, source: &[u8], edits: &[(u32, &Edit)]) -> Switched {
        mutation::switched(source, edits).unwrap_or_default()
    }
}

fn parse(text: &str, lines: &LineIndex) -> Result<Parsed<ModModule>, Unreadable> {
    let parsed = ruff_python_parser::parse_unchecked_source(text, PySourceType::Python);
    if let Some(offset) = nesting::too_deep_at(parsed.suite()) {
        // Dropping a tree recurses as deep as the tree is.
        std::mem::forget(parsed);
        return Err(Unreadable::too_deep(lines.line(offset)));
    }
    if let Some(error) = parsed.errors().first() {
        return Err(Unreadable {
            line: lines.line(error.location.start().into()),
            reason: format!(
                "syntax error: {}. Fix it, or add the file to `ignore` in covlens.toml",
                error.error
            ),
        });
    }
    Ok(parsed)
}
