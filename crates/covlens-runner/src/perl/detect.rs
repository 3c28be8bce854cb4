//! Finds a suite for each folder that has `.t` files in its `t`.

use std::collections::BTreeMap;
use std::path::Path;

use covlens_model::{ProjectPath, Suite};

use super::NAME;
use crate::{ProjectTree, suite_name};

pub fn suites(tree: &ProjectTree) -> Vec<Suite> {
    let suites = distributions(tree).into_iter().map(|(folder, is_nested)| {
        let dir = ProjectPath::from_relative(Path::new(folder));
        Suite {
            name: suite_name(NAME, dir.as_ref()),
            command: command(tree, folder, is_nested),
            dir,
            ..Suite::default()
        }
    });
    suites.collect()
}

/// Each folder, empty or with its final slash, and whether it has tests in folders below `t`.
pub fn distributions<'s>(tree: &ProjectTree<'s>) -> BTreeMap<&'s str, bool> {
    let mut folders = BTreeMap::new();
    for path in tree.paths.iter().filter(|it| it.extension() == "t") {
        let path = path.as_str();
        let mut starts = path.match_indices("t/").map(|(start, _)| start);
        if let Some(start) = starts.find(|&it| it == 0 || path[..it].ends_with('/')) {
            let is_nested = path[start + "t/".len()..].contains('/');
            *folders.entry(&path[..start]).or_default() |= is_nested;
        }
    }
    folders
}

/// Whether the distribution has code that only a build can make fit to load.
pub fn needs_build(tree: &ProjectTree, folder: &str) -> bool {
    let mut paths = tree.paths.iter().map(ProjectPath::as_str);
    paths.any(|it| it.starts_with(folder) && (it.ends_with(".xs") || it.ends_with(".pm.PL")))
}

fn command(tree: &ProjectTree, folder: &str, is_nested: bool) -> Vec<String> {
    let has = |name: &str| tree.root.join(folder).join(name).exists();
    let needs_build = needs_build(tree, folder) || !has("lib");
    let words: &[&str] = match is_nested {
        _ if needs_build && has("Build") && has("Build.PL") => &["perl", "Build", "test"],
        _ if needs_build && has("Makefile") && has("Makefile.PL") => &["make", "test"],
        true => &["prove", "-l", "-r", "t"],
        false => &["prove", "-l", "t"],
    };
    words.iter().map(|&it| it.to_owned()).collect()
}
