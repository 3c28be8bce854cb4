//! Smalltalk, in Pharo's Tonel format. Only its methods are measured.
//!
//! The code of a file has a line for each method that gets a probe, then an empty line, then the
//! source. Such a line holds the offset at which the probe goes, the method's first and last line,
//! and its name, with a space between them. The toolchain numbers the probes.

mod body;
mod layout;
mod lexer;
mod methods;
#[cfg(test)]
mod tests;
mod tokens;
mod tonel;
mod tree;

use std::path::Path;

use covlens_model::{Block, ProjectPath, Tokens};

use crate::highlighting::Lexicon;
use crate::{Edit, Instrumented, Language, Mode, Unreadable};
use tonel::File;

static LEXICON: Lexicon = Lexicon {
    keywords: "false nil self super thisContext true",
    line_comments: &[],
    block_comment: Some(("\"", "\"")),
    long_quotes: &[],
    has_patterns_in_slashes: false,
};

pub(crate) struct Smalltalk;

impl Language for Smalltalk {
    fn name(&self) -> &'static str {
        "smalltalk"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["st"]
    }

    fn claims(&self, file_name: &str) -> bool {
        layout::class_of(file_name).is_some()
    }

    fn lexicon(&self) -> &'static Lexicon {
        &LEXICON
    }

    fn is_test_or_generated(&self, root: &Path, path: &ProjectPath) -> bool {
        layout::is_for_testing(path) || layout::is_for_loading(root, path)
    }

    fn is_foreign_folder(&self, folder: &Path) -> bool {
        folder.ends_with("pharo-local")
    }

    fn declares_tests(&self, path: &ProjectPath) -> bool {
        layout::is_test_class(path)
    }

    fn instrument(
        &self,
        _extension: &str,
        source: &[u8],
        mode: Mode,
    ) -> Result<Instrumented, Unreadable> {
        methods::instrument(&File::read(source)?, mode)
    }

    fn syntax(&self, _extension: &str, source: &[u8]) -> Option<Block> {
        Some(tree::build(&File::read(source).ok()?))
    }

    fn tokens(&self, _extension: &str, source: &[u8]) -> Result<Tokens, Unreadable> {
        Ok(tokens::tokens(&File::read(source)?))
    }

    fn edits(&self, _extension: &str, _source: &[u8]) -> Result<Vec<Edit>, Unreadable> {
        Err(Unreadable {
            line: 1,
            reason: "covlens cannot mutate Smalltalk".to_owned(),
        })
    }
}
