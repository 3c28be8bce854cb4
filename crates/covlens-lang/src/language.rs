//! What each language's folder implements.

use std::borrow::Cow;
use std::path::Path;

use covlens_model::facts::Facts;
use covlens_model::{Block, Outline, ProjectPath, Tokens};

use crate::highlighting::Lexicon;
use crate::{Edit, Switched, Unreadable};

pub trait Language: Sync {
    /// Also the name of the toolchain that runs it.
    fn name(&self) -> &'static str;

    fn extensions(&self) -> &'static [&'static str];

    /// For an extension that other kinds of files have too: whether this one is in the language.
    fn claims(&self, _file_name: &str) -> bool {
        true
    }

    fn lexicon(&self) -> &'static Lexicon;

    /// A word in the `#!` line of a script that has no extension.
    fn interpreter(&self) -> Option<&'static str> {
        None
    }

    /// Whether this language's habits say that the file holds tests or is generated.
    fn is_test_or_generated(&self, root: &Path, path: &ProjectPath) -> bool;

    /// Whether the file is a compiled or bundled copy of other code.
    fn is_built(&self, _root: &Path, _path: &ProjectPath) -> bool {
        false
    }

    /// Whether the folder holds what this language's tools installed or built.
    fn is_foreign_folder(&self, folder: &Path) -> bool;

    /// Whether the folder is plainly this language's source, whatever another makes of its name.
    fn is_own_package(&self, _folder: &Path) -> bool {
        false
    }

    /// The result may depend on the file's content and extension, but not on the rest of its path.
    fn instrument(
        &self,
        extension: &str,
        source: &[u8],
        mode: Mode,
    ) -> Result<Instrumented, Unreadable>;

    /// The file's statements, with the same positions as its outline. `None` if it does not parse.
    fn syntax(&self, extension: &str, source: &[u8]) -> Option<Block>;

    /// For finding copies. `Structure` cuts them into phrases.
    fn tokens(&self, extension: &str, source: &[u8]) -> Result<Tokens, Unreadable>;

    /// For the call graph. `None` if the language has none.
    fn facts(&self, _extension: &str, _source: &[u8]) -> Option<Result<Facts, Unreadable>> {
        None
    }

    /// Whether runners take a file of this name for one that declares tests.
    fn declares_tests(&self, path: &ProjectPath) -> bool;

    /// Whether tests may stand in the file that they test, as doctests do.
    fn has_tests_in_sources(&self) -> bool {
        false
    }

    /// Whether what has a title in a source is test code for certain, and is built for nothing else.
    fn sets_tests_apart(&self) -> bool {
        false
    }

    /// Whether the files of a folder see each other's names, and are loaded as one.
    fn shares_names_in_folder(&self) -> bool {
        false
    }

    /// Whether building this source takes in the data file at `relative`, from its folder.
    fn embeds(&self, _source: &[u8], _relative: &str) -> bool {
        false
    }

    /// The file as the text that positions count in.
    fn text<'s>(&self, source: &'s [u8]) -> Cow<'s, str> {
        String::from_utf8_lossy(source)
    }

    /// The edits that are worth trying, in the order of the text. `EditList` collects them.
    /// A language without mutants says so in the error.
    fn edits(&self, extension: &str, source: &[u8]) -> Result<Vec<Edit>, Unreadable>;

    /// The file as it would be saved after the edit.
    fn edited(&self, source: &[u8], edit: &Edit) -> Vec<u8> {
        let (start, end) = (edit.bytes.start as usize, edit.bytes.end as usize);
        [
            &source[..start],
            edit.replacement.as_bytes(),
            &source[end..],
        ]
        .concat()
    }

    /// For a warm stage. Each edit comes with the number that switches it on, which no edit of
    /// another file has. With none on, the code behaves as the source does.
    fn switched(&self, _extension: &str, _source: &[u8], _edits: &[(u32, &Edit)]) -> Switched {
        Switched::default()
    }
}

/// What is measured besides functions, statements, branches and conditions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Plain,
    WithPaths,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::WithPaths => "paths",
        }
    }

    pub fn of(has_paths: bool) -> Self {
        if has_paths {
            Self::WithPaths
        } else {
            Self::Plain
        }
    }
}

pub struct Instrumented {
    pub outline: Outline,
    /// What the language's runtime runs in the file's place, in a form that those two agree on.
    pub code: Vec<u8>,
}
