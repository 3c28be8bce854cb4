//! ActionScript 3 and MXML, with parsers of our own.
//!
//! The code of a file starts with a line that says where its source path begins: `package` and its
//! name, `application`, or nothing if it cannot tell. Then comes the text, in which each probe's
//! number stands between two NUL bytes, for the toolchain to make a slot of it.

mod decisions;
mod layout;
mod lexer;
mod mxml;
mod parser;
mod properties;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod walker;

use std::path::Path;

use covlens_model::{Block, ProjectPath, Tokens};

use crate::highlighting::Lexicon;
use crate::lines::LineIndex;
use crate::{Edit, Instrumented, Language, Mode, Unreadable};
use syntax::{Fault, File};

static LEXICON: Lexicon = Lexicon {
    keywords: "as break case catch class const continue default delete do dynamic each else \
               extends false final finally for function get if implements import in include \
               instanceof interface internal is namespace native new null override package private \
               protected public return set static super switch this throw true try typeof use var \
               void while with",
    ..Lexicon::C_LIKE
};

pub(crate) struct ActionScript;

impl Language for ActionScript {
    fn name(&self) -> &'static str {
        "actionscript"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["as", "mxml"]
    }

    fn lexicon(&self) -> &'static Lexicon {
        &LEXICON
    }

    fn is_test_or_generated(&self, _root: &Path, path: &ProjectPath) -> bool {
        layout::is_for_testing(path)
    }

    fn is_foreign_folder(&self, folder: &Path) -> bool {
        layout::is_built(folder)
    }

    fn declares_tests(&self, path: &ProjectPath) -> bool {
        layout::is_test_class(path)
    }

    fn instrument(
        &self,
        extension: &str,
        source: &[u8],
        mode: Mode,
    ) -> Result<Instrumented, Unreadable> {
        let (file, lines) = read(extension, source)?;
        walker::instrument(&file, source, &lines, mode)
    }

    fn syntax(&self, extension: &str, source: &[u8]) -> Option<Block> {
        let (file, lines) = read(extension, source).ok()?;
        Some(tree::build(&file, source, &lines))
    }

    fn tokens(&self, extension: &str, source: &[u8]) -> Result<Tokens, Unreadable> {
        let (file, lines) = read(extension, source)?;
        Ok(tokens::tokens(&file, source, &lines))
    }

    fn edits(&self, _extension: &str, _source: &[u8]) -> Result<Vec<Edit>, Unreadable> {
        Err(Unreadable {
            line: 1,
            reason: "covlens cannot mutate ActionScript".to_owned(),
        })
    }
}

fn read(extension: &str, source: &[u8]) -> Result<(File, LineIndex), Unreadable> {
    let lines = LineIndex::new(source);
    let file = match source.iter().position(|&byte| byte == 0) {
        Some(offset) => Err(Fault::at(offset, "it has NUL bytes; save it as UTF-8")),
        None if extension == "mxml" => mxml::read(source),
        None => parser::file(&lexer::Snippet::whole(source)),
    };
    match file {
        Ok(file) => Ok((file, lines)),
        Err(Fault { offset, reason }) => Err(Unreadable {
            line: lines.line(offset),
            reason,
        }),
    }
}
