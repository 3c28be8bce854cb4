//! Finds a suite for each workspace, and for each package outside of one.

use std::fs;
use std::path::Path;

use covlens_model::{ProjectPath, Suite};

use super::NAME;
use crate::{ProjectTree, suite_name};

/// A package in one of these, within another, is that one's test data.
const FOLDERS_OF_DATA: [&str; 7] = [
    "tests",
    "testdata",
    "test_data",
    "fixtures",
    "examples",
    "benches",
    "fuzz",
];

pub fn manifest(folder: &Path) -> Option<toml::Table> {
    let text = fs::read_to_string(folder.join("Cargo.toml")).ok()?;
    text.trim_start_matches('\u{feff}').parse().ok()
}

pub fn suites(tree: &ProjectTree) -> Vec<Suite> {
    let manifests = tree
        .paths
        .iter()
        .filter(|it| it.file_name() == "Cargo.toml");
    let folders = manifests.map(|it| Path::new(it.folder()));
    let is_data = |folder: &Path| {
        FOLDERS_OF_DATA
            .iter()
            .any(|name| folder.iter().any(|it| it == *name))
    };
    let tops = folders.filter(|it| !is_data(it) && !is_member(tree.root, it));
    tops.map(|it| suite(tree.root, it)).collect()
}

/// Of a workspace further up in the project.
fn is_member(root: &Path, folder: &Path) -> bool {
    let workspace_in = |folder: &Path| manifest(&root.join(folder))?.remove("workspace");
    let mut above = folder.ancestors();
    let Some((top, workspace)) = above.find_map(|it| Some((it, workspace_in(it)?))) else {
        return false;
    };
    let excluded = workspace.get("exclude").and_then(|it| it.as_array());
    let mut excluded = excluded.into_iter().flatten().filter_map(|it| it.as_str());
    top != folder && !excluded.any(|it| root.join(folder).starts_with(root.join(top).join(it)))
}

fn suite(root: &Path, folder: &Path) -> Suite {
    let is_workspace = manifest(&root.join(folder)).is_some_and(|it| it.contains_key("workspace"));
    let mut command = vec!["cargo", "test", "--no-fail-fast"];
    command.extend(is_workspace.then_some("--workspace"));
    let dir = ProjectPath::from_relative(folder);
    Suite {
        name: suite_name(NAME, dir.as_ref()),
        dir,
        command: command.into_iter().map(str::to_owned).collect(),
        ..Suite::default()
    }
}
