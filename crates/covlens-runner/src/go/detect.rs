//! Finds a suite for each workspace, and for each module outside of one, that has tests.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use covlens_model::{ProjectPath, Suite};

use super::{NAME, modules};
use crate::{ProjectTree, suite_name};

pub fn suites(tree: &ProjectTree) -> Vec<Suite> {
    let tests = tree.paths.iter().filter(|path| is_test(path));
    let tested_modules: BTreeSet<&Path> = tests
        .filter_map(|test| module_or_root(tree.root, Path::new(test.as_str())))
        .collect();

    let mut suites = Vec::new();
    let mut workspaces: BTreeMap<&Path, Vec<String>> = BTreeMap::new();
    for module in tested_modules {
        match workspace_above(tree.root, module) {
            Some(workspace) if uses(tree.root, workspace, module) => {
                let below = module.strip_prefix(workspace).unwrap_or(module);
                let pattern = Path::new(".").join(below).join("...");
                let patterns = workspaces.entry(workspace).or_default();
                patterns.push(pattern.to_string_lossy().into_owned());
            }
            workspace => {
                let mut suite = suite(module, vec!["./...".to_owned()]);
                // Go refuses to work in a module that the workspace around it leaves out.
                if workspace.is_some() {
                    suite.env.insert("GOWORK".to_owned(), "off".to_owned());
                }
                if workspace == Some(module) {
                    suite.name += ":module";
                }
                suites.push(suite);
            }
        }
    }
    let workspaces = workspaces.into_iter();
    suites.extend(workspaces.map(|(folder, patterns)| suite(folder, patterns)));
    suites.sort_by(|a, b| a.name.cmp(&b.name));
    suites
}

fn is_test(path: &ProjectPath) -> bool {
    let is_passed_over = |name: &str| name == "testdata" || name.starts_with('_');
    path.as_str().ends_with("_test.go") && !path.as_str().split('/').any(is_passed_over)
}

/// The project may be one folder of a larger module.
fn module_or_root<'a>(root: &Path, file: &'a Path) -> Option<&'a Path> {
    let root_is_in_module = || root.ancestors().any(|it| it.join("go.mod").is_file());
    modules::module_of(root, file).or_else(|| root_is_in_module().then_some(Path::new("")))
}

fn workspace_above<'a>(root: &Path, module: &'a Path) -> Option<&'a Path> {
    let mut folders = module.ancestors();
    folders.find(|folder| root.join(folder).join("go.work").is_file())
}

fn uses(root: &Path, workspace: &Path, module: &Path) -> bool {
    let workspace = root.join(workspace);
    let used = modules::directive(&workspace.join("go.work"), "use");
    used.iter()
        .any(|it| workspace.join(it) == root.join(module))
}

fn suite(folder: &Path, patterns: Vec<String>) -> Suite {
    let dir = ProjectPath::from_relative(folder);
    Suite {
        name: suite_name(NAME, dir.as_ref()),
        dir,
        command: [vec!["go".to_owned(), "test".to_owned()], patterns].concat(),
        ..Suite::default()
    }
}
