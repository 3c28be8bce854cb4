//! Guesses from a line of text what it imports, in any language.

use covlens_model::ProjectPath;

use super::text;

const IMPORT_WORDS: [&str; 12] = [
    "doMock",
    "from",
    "import",
    "importActual",
    "import_module",
    "importorskip",
    "mock",
    "patch",
    "require",
    "requireActual",
    "unmock",
    "unstable_mockModule",
];
/// Such a file goes by its folder's name.
const FOLDER_MODULES: [&str; 2] = ["__init__", "index"];

pub fn is_import(line: &[u8]) -> bool {
    text::words(line).any(|word| IMPORT_WORDS.iter().any(|it| it.as_bytes() == word))
}

/// Also by words that are too common for a line with one to be taken for an import and no more.
pub fn may_load(line: &[u8]) -> bool {
    let is_loading = |word: &[u8]| matches!(word, b"use" | b"use_ok" | b"require_ok");
    is_import(line) || text::words(line).any(is_loading)
}

pub fn folder_name(path: &ProjectPath) -> &str {
    path.folder().rsplit('/').next().unwrap_or_default()
}

/// The word by which an import names this file.
pub fn module_name(path: &ProjectPath) -> &str {
    let name = path.file_name();
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    match FOLDER_MODULES.contains(&stem) && !path.folder().is_empty() {
        true => folder_name(path),
        false => stem,
    }
}

/// The pairs of a name and the one that this text may give it, as in `import a as b`,
/// `const { a: b } = require(…)` and, for a module that is called, `import b from './a'`.
pub fn aliases(text: &[u8]) -> Vec<(&[u8], &[u8])> {
    let is_followed_by = |name: &[u8], next: &[u8]| {
        let needle = [name, next].concat();
        let mut starts = memchr::memmem::find_iter(text, &needle);
        starts.any(|start| text::stands_alone(text, start, start + name.len()))
    };
    let mut pairs = Vec::new();
    for line in text.split(|&byte| byte == b'\n') {
        let has_import = || is_import(line);
        if memchr::memmem::find(line, b" as ").is_some() {
            let words: Vec<_> = text::words(line).collect();
            // An import that takes several lines has just the three words on this one.
            if words.len() == 3 || has_import() {
                let renamed = words.windows(3).filter(|it| it[1] == b"as");
                let renamed = renamed.map(|it| (it[0], it[2]));
                // The members of a module keep their names.
                pairs.extend(renamed.filter(|(_, alias)| {
                    is_followed_by(alias, b"(") || !is_followed_by(alias, b".")
                }));
            }
        }
        let Some(quote) = memchr::memchr2(b'\'', b'"', line).filter(|_| has_import()) else {
            continue;
        };
        let (bindings, module) = line.split_at(quote);
        let given = text::words(bindings).filter(|it| !is_import(it));
        if bindings.contains(&b':') || !bindings.contains(&b'{') {
            for alias in given.filter(|it| is_followed_by(it, b"(")) {
                let originals = text::words(module).chain(renamed_to(bindings, alias));
                pairs.extend(originals.map(|original| (original, alias)));
            }
        }
    }
    pairs
}

/// The `a` of `a: b`.
fn renamed_to<'t>(bindings: &'t [u8], alias: &[u8]) -> Option<&'t [u8]> {
    let mut pieces = bindings
        .split(|&byte| byte == b',')
        .filter(|it| it.contains(&b':'));
    pieces.find_map(|piece| {
        let words: Vec<_> = text::words(piece).collect();
        words.windows(2).find(|it| it[1] == alias).map(|it| it[0])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_rename_an_import_is_found() {
        let texts = [
            "from lib import compute as make",
            "from lib import (\n  compute as make,\n)",
            "import { other, compute as make } from './lib.js'",
            "import make from './compute.js'\nmake()",
            "const make = require('./lib').compute\nmake()",
            "const { other, compute: make } = require('./lib')\nmake()",
        ];
        for text in texts {
            let pair = (&b"compute"[..], &b"make"[..]);
            assert!(aliases(text.as_bytes()).contains(&pair), "{text}");
        }
        assert_eq!(aliases(b"import tokens as T\nT.make()"), []);
        assert_eq!(
            aliases(b"const utils = require('./utils')\nutils.make()"),
            []
        );
    }
}
