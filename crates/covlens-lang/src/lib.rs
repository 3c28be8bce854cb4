//! Turns source into an outline and the code that records it. A folder per language.
//!
//! Internal to covlens, with no stable API.

mod actionscript;
mod builder;
mod facts;
mod go;
pub mod highlighting;
mod javascript;
mod keepers;
mod language;
mod lines;
mod markers;
mod mutation;
mod nodes;
mod paths;
mod perl;
mod python;
mod rust;
mod smalltalk;
pub mod splice;
mod tokens;
mod tree;
mod unreadable;

use std::path::Path;

use covlens_model::facts::Facts;
use covlens_model::{Block, Outline, Tokens};

pub use language::{Instrumented, Language, Mode};
pub use mutation::{Edit, Switched};
pub use unreadable::Unreadable;

/// Changes whenever an instrumenter does.
pub const VERSION: &str = env!("INSTRUMENTER_VERSION");

/// Larger files run as they are.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;

/// Files with a deeper syntax tree run as they are.
pub const MAX_NESTING: usize = 1000;

/// The stack that a thread needs to instrument a file within the limits above.
pub const STACK_BYTES: usize = 256 << 20;

static LANGUAGES: [&dyn Language; 7] = [
    &python::Python,
    &javascript::JavaScript,
    &go::Go,
    &rust::Rust,
    &perl::Perl,
    &smalltalk::Smalltalk,
    &actionscript::ActionScript,
];

pub fn languages() -> &'static [&'static dyn Language] {
    &LANGUAGES
}

pub fn by_extension(extension: &str) -> Option<&'static dyn Language> {
    let mut languages = LANGUAGES.into_iter();
    languages.find(|language| language.extensions().contains(&extension))
}

pub fn by_file_name(name: &str) -> Option<&'static dyn Language> {
    let extension = Path::new(name).extension()?.to_str()?;
    by_extension(extension).filter(|language| language.claims(name))
}

pub fn by_shebang(source: &[u8]) -> Option<&'static dyn Language> {
    let first_line = source.strip_prefix(b"#!")?.split(|&b| b == b'\n').next()?;
    let first_line = String::from_utf8_lossy(first_line);
    let mut languages = LANGUAGES.into_iter();
    languages.find(|language| {
        language
            .interpreter()
            .is_some_and(|it| first_line.contains(it))
    })
}

/// Instruments a file. One that cannot be read gets an outline that says why, and no code.
pub fn instrument(
    language: &dyn Language,
    extension: &str,
    source: &[u8],
    mode: Mode,
) -> Instrumented {
    let result = check_size(source).and_then(|()| language.instrument(extension, source, mode));
    result.unwrap_or_else(|unreadable| Instrumented {
        outline: Outline::unreadable(unreadable.line, unreadable.reason),
        code: Vec::new(),
    })
}

/// `None` for a file that does not parse, or is past a limit.
pub fn syntax(language: &dyn Language, extension: &str, source: &[u8]) -> Option<Block> {
    (source.len() <= MAX_SOURCE_BYTES).then(|| language.syntax(extension, source))?
}

pub fn tokens(
    language: &dyn Language,
    extension: &str,
    source: &[u8],
) -> Result<Tokens, Unreadable> {
    check_size(source).and_then(|()| language.tokens(extension, source))
}

/// `None` if the language has no call graph.
pub fn facts(
    language: &dyn Language,
    extension: &str,
    source: &[u8],
) -> Option<Result<Facts, Unreadable>> {
    match check_size(source) {
        Ok(()) => language.facts(extension, source),
        Err(unreadable) => Some(Err(unreadable)),
    }
}

fn check_size(source: &[u8]) -> Result<(), Unreadable> {
    match source.len() <= MAX_SOURCE_BYTES {
        true => Ok(()),
        false => Err(Unreadable {
            line: 1,
            reason: format!("larger than {} MiB", MAX_SOURCE_BYTES >> 20),
        }),
    }
}
