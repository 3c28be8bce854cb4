//! Finds a project's suites. Each toolchain finds its own.

use std::path::Path;

use anyhow::Result;
use covlens_model::{ProjectPath, Suite};

use crate::{ProbedFile, toolchains_for};

/// What detection has to go by.
pub struct ProjectTree<'a> {
    pub root: &'a Path,
    /// The project's own files of any kind, with tests and settings, sorted.
    pub paths: &'a [ProjectPath],
    /// What was detected last time, to spare slow checks.
    pub remembered: &'a [Suite],
}

/// A toolchain's suite in the root has its name, and one in a folder `name:folder`.
pub fn suite_name(toolchain: &str, dir: Option<&ProjectPath>) -> String {
    dir.map_or(toolchain.to_owned(), |dir| format!("{toolchain}:{dir}"))
}

/// The suites of the toolchains that `files` need.
pub fn detect(tree: &ProjectTree, files: &[ProbedFile]) -> Result<Vec<Suite>> {
    let mut suites = Vec::new();
    for toolchain in toolchains_for(files) {
        suites.extend(toolchain.detect(tree)?);
    }
    if suites.is_empty() {
        suites.extend(make_test(tree.root));
    }
    Ok(suites)
}

fn make_test(root: &Path) -> Option<Suite> {
    let makefile = std::fs::read_to_string(root.join("Makefile")).ok()?;
    makefile
        .lines()
        .any(|line| line.starts_with("test:"))
        .then(|| Suite {
            name: "make".to_owned(),
            command: vec!["make".to_owned(), "test".to_owned()],
            ..Suite::default()
        })
}
