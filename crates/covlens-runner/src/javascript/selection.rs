//! How JavaScript's runners name tests, and are asked for them.

use std::collections::HashSet;

use covlens_model::{Suite, Test};

use crate::NewTest;
use crate::selection::from_suite_folder;

pub const TITLE_SEPARATOR: &str = " > ";
const FILE_SEPARATOR: &str = "::";

/// With one of these, a path does not match itself as a regular expression or a glob.
const PATTERN_SIGNS: &str = "[](){}+*?^$|";

pub fn new_test_id(test: &NewTest) -> String {
    match test.titles {
        [] => test.path.to_string(),
        titles => [test.path.as_str(), &titles.join(TITLE_SEPARATOR)].join(FILE_SEPARATOR),
    }
}

/// Whole files, which are all that every runner understands.
pub fn arguments(suite: &Suite, tests: &[&Test]) -> Vec<String> {
    let mut seen = HashSet::new();
    let files = tests.iter().map(|test| file_of(suite, test));
    let files = files.filter(|file| seen.insert(file.clone()));
    files.flat_map(spellings).collect()
}

fn file_of(suite: &Suite, test: &Test) -> String {
    if let Some(home) = &test.home {
        return from_suite_folder(suite, home);
    }
    // A file outside of the project is named only in the id, from the root.
    let file = test.id.split(FILE_SEPARATOR).next().unwrap_or(&test.id);
    let depth = suite.dir.iter().flat_map(|it| it.as_str().split('/'));
    "../".repeat(depth.count()) + file
}

/// Some runners take a word for a path and others for a pattern, and pass over one that fits nothing.
fn spellings(file: String) -> Vec<String> {
    let mut pattern = String::new();
    for letter in file.chars() {
        pattern.extend(PATTERN_SIGNS.contains(letter).then_some('\\'));
        pattern.push(letter);
    }
    let mut words = vec![file, pattern];
    words.dedup();
    words
}
