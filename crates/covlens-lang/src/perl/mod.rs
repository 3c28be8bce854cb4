//! Perl.
//!
//! The code of a file is the length of its source on a line, the source, and the source with its
//! probes. In the last, the toolchain fills in `COVLENS_FILE`, a number for the file, and
//! `COVLENS_START`, which stands before the first statement.

mod branches;
mod expressions;
mod folding;
mod forms;
mod keeping;
mod layout;
mod line_keeping;
mod loops;
mod mutation;
mod parsing;
mod paths;
mod statements;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod walker;

use std::path::Path;

use covlens_model::{Block, ProjectPath, Tokens};

use crate::highlighting::Lexicon;
use crate::{Edit, Instrumented, Language, Mode, Unreadable};
use parsing::File;

static LEXICON: Lexicon = Lexicon {
    keywords: "and cmp continue die do else elsif eq eval for foreach ge goto gt if last le local \
               lt my ne next no not or our package redo require return state sub undef unless \
               until use while xor",
    block_comment: Some(("\n=head", "\n=cut")),
    has_patterns_in_slashes: true,
    ..Lexicon::SHELL_LIKE
};

pub(crate) struct Perl;

impl Language for Perl {
    fn name(&self) -> &'static str {
        "perl"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["pm", "pl", "t", "psgi"]
    }

    fn lexicon(&self) -> &'static Lexicon {
        &LEXICON
    }

    fn interpreter(&self) -> Option<&'static str> {
        Some("perl")
    }

    fn is_test_or_generated(&self, _root: &Path, path: &ProjectPath) -> bool {
        layout::is_for_testing_or_building(path)
    }

    fn is_foreign_folder(&self, folder: &Path) -> bool {
        layout::is_built_or_installed(folder)
    }

    fn declares_tests(&self, path: &ProjectPath) -> bool {
        path.extension() == "t"
    }

    fn instrument(
        &self,
        _extension: &str,
        source: &[u8],
        mode: Mode,
    ) -> Result<Instrumented, Unreadable> {
        let file = File::read(source)?;
        let (mut outline, probed) = walker::Walker::new(&file, mode)?.finish();
        keeping::find(&file).add_to(&mut outline, &file.lines);
        let length = format!("{}\n", source.len());
        let code = [length.as_bytes(), source, &probed].concat();
        Ok(Instrumented { outline, code })
    }

    fn syntax(&self, _extension: &str, source: &[u8]) -> Option<Block> {
        Some(tree::build(&File::read(source).ok()?))
    }

    fn tokens(&self, _extension: &str, source: &[u8]) -> Result<Tokens, Unreadable> {
        Ok(tokens::tokens(&File::read(source)?))
    }

    fn edits(&self, _extension: &str, source: &[u8]) -> Result<Vec<Edit>, Unreadable> {
        mutation::edits(&File::read(source)?)
    }
}
