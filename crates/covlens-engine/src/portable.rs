//! Takes this machine's paths out of what goes into a record.

use std::path::Path;

use covlens_model::{Mutation, Record, Suite};

/// Stands for the project's root in a test's id, which must be given back exactly.
const ROOT_IN_ID: &str = "\u{1}root\u{1}";

pub fn text(root: &Path, text: &str) -> String {
    replace_root(root, text, ROOT_IN_ID)
        .replace(&format!("{ROOT_IN_ID}/"), "")
        .replace(ROOT_IN_ID, ".")
}

pub fn test_id(root: &Path, id: &str) -> String {
    replace_root(root, id, ROOT_IN_ID)
}

/// The id by which the runner knows a recorded test on this machine.
pub fn local_test_id(root: &Path, id: &str) -> String {
    id.replace(ROOT_IN_ID, &root.to_string_lossy())
}

/// Only where the root is a whole path or the start of one, not part of a longer name.
fn replace_root(root: &Path, text: &str, replacement: &str) -> String {
    let root = root.to_string_lossy();
    let is_in_name = |character: char| character.is_alphanumeric() || "-_".contains(character);
    let mut replaced = String::new();
    let mut copied = 0;
    for (start, _) in text.match_indices(&*root).filter(|_| root != "/") {
        let end = start + root.len();
        if !text[..start].ends_with(char::is_alphanumeric) && !text[end..].starts_with(is_in_name) {
            replaced.extend([&text[copied..start], replacement]);
            copied = end;
        }
    }
    replaced + &text[copied..]
}

/// Paths in the project become relative to the suite's folder. Of others, the name is left.
pub fn suite(root: &Path, suite: &Suite) -> Suite {
    let depth = suite
        .dir
        .as_ref()
        .map_or(0, |dir| dir.as_str().split('/').count());
    let way_up = "../".repeat(depth);
    let word = |word: &String| {
        let path = Path::new(word);
        match (path.strip_prefix(root), path.file_name()) {
            (Ok(relative), _) => format!("./{way_up}{}", relative.display()),
            (Err(_), Some(name)) if path.is_absolute() => name.to_string_lossy().into_owned(),
            _ => text(root, word),
        }
    };
    Suite {
        command: suite.command.iter().map(word).collect(),
        env: suite
            .env
            .iter()
            .map(|(name, it)| (name.clone(), word(it)))
            .collect(),
        ..suite.clone()
    }
}

/// For pages that are published, and so should tell nothing of this machine.
pub fn make_public(record: &mut Record, mutation: Option<&mut Mutation>) {
    let publish = |id: &mut String| *id = id.replace(ROOT_IN_ID, ".");
    record.tests.iter_mut().for_each(|it| publish(&mut it.id));
    let Some(mutation) = mutation else { return };
    let witnesses = mutation
        .mutants
        .iter_mut()
        .filter_map(|it| it.verdict.witness_mut());
    witnesses.for_each(|it| publish(&mut it.id));
    let mut excused = Vec::from_iter(std::mem::take(&mut mutation.excused));
    excused.iter_mut().for_each(|it| publish(&mut it.id));
    mutation.excused.extend(excused);
}

/// An error as others may read it.
pub fn public_error(root: &Path, error: &anyhow::Error) -> String {
    format!("{error:#}").replace(&*root.to_string_lossy(), "the project")
}
