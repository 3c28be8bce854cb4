//! Rust.
//!
//! The code is the source with insertions. Where the toolchain has to fill something in, a word
//! stands between two NUL bytes: `file` for the number by which the runtime knows the file, and in
//! switched code the marks that `mutation/switches.rs` lists.

mod attributes;
mod branches;
mod comments;
mod expressions;
mod keeping;
mod layout;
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
use crate::{Edit, Instrumented, Language, Mode, Switched, Unreadable};
use parsing::File;

static LEXICON: Lexicon = Lexicon {
    keywords: "as async await break const continue crate dyn else enum extern false fn for if impl \
               in let loop match mod move mut pub ref return self Self static struct super trait \
               true type unsafe use where while",
    ..Lexicon::C_LIKE
};

pub(crate) struct Rust;

impl Language for Rust {
    fn name(&self) -> &'static str {
        "rust"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["rs"]
    }

    fn lexicon(&self) -> &'static Lexicon {
        &LEXICON
    }

    fn is_test_or_generated(&self, root: &Path, path: &ProjectPath) -> bool {
        layout::is_outside_of_product(root, path)
    }

    fn is_foreign_folder(&self, folder: &Path) -> bool {
        layout::is_built_or_downloaded(folder)
    }

    fn instrument(
        &self,
        _extension: &str,
        source: &[u8],
        mode: Mode,
    ) -> Result<Instrumented, Unreadable> {
        let file = File::parse(source)?;
        let mut instrumented = walker::Walker::new(&file, mode)?.finish();
        keeping::find(&file).add_to(&mut instrumented.outline, &file.lines);
        Ok(instrumented)
    }

    fn syntax(&self, _extension: &str, source: &[u8]) -> Option<Block> {
        Some(tree::build(&File::parse(source).ok()?))
    }

    fn tokens(&self, _extension: &str, source: &[u8]) -> Result<Tokens, Unreadable> {
        Ok(tokens::tokens(&File::parse(source)?))
    }

    fn declares_tests(&self, path: &ProjectPath) -> bool {
        layout::declares_tests(path)
    }

    fn has_tests_in_sources(&self) -> bool {
        true
    }

    fn sets_tests_apart(&self) -> bool {
        true
    }

    fn edits(&self, _extension: &str, source: &[u8]) -> Result<Vec<Edit>, Unreadable> {
        mutation::edits(&File::parse(source)?)
    }

    fn switched(&self, _extension: &str, source: &[u8], edits: &[(u32, &Edit)]) -> Switched {
        File::parse(source)
            .map(|file| mutation::switched(&file, edits))
            .unwrap_or_default()
    }
}
