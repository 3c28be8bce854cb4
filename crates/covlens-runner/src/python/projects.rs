//! Finds the folders that Python's tests are run from.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use covlens_model::ProjectPath;

use crate::ProjectTree;

pub const PYTEST_SETTINGS: [&str; 5] = [
    "pyproject.toml",
    "setup.cfg",
    "tox.ini",
    "pytest.ini",
    "pytest.toml",
];
const OTHER_PROJECT_FILES: [&str; 3] = ["setup.py", "requirements.txt", "manage.py"];

/// `None` stands for the root.
pub fn folders_with_tests(tree: &ProjectTree) -> Vec<Option<ProjectPath>> {
    let is_marker = |name| PYTEST_SETTINGS.contains(&name) || OTHER_PROJECT_FILES.contains(&name);
    let markers = tree.paths.iter().filter(|path| is_marker(path.file_name()));
    let projects: BTreeSet<&Path> = markers.filter_map(|it| as_path(it).parent()).collect();
    let tests = tree.paths.iter().filter(|it| is_test_name(it.file_name()));
    let owners: BTreeSet<&Path> = tests
        .map(|test| owner(tree, &projects, as_path(test)))
        .collect();

    // A run from one folder takes in all the tests below it.
    if has_pytest_settings(tree.root) {
        return vec![None];
    }
    let outermost = owners
        .iter()
        .filter(|it| !it.ancestors().skip(1).any(|up| owners.contains(up)));
    outermost
        .map(|folder| ProjectPath::from_relative(folder))
        .collect()
}

fn as_path(path: &ProjectPath) -> &Path {
    Path::new(path.as_str())
}

pub fn is_test_name(name: &str) -> bool {
    name.ends_with("_test.py") || (name.starts_with("test") && name.ends_with(".py"))
}

/// The nearest folder with a project file. Failing that, the one that `tests/` is in.
fn owner<'a>(tree: &ProjectTree, projects: &BTreeSet<&Path>, test: &'a Path) -> &'a Path {
    let is_test_folder = |folder: &&Path| folder.ends_with("tests") || folder.ends_with("test");
    let outside_tests = test
        .ancestors()
        .filter(is_test_folder)
        .last()
        .unwrap_or(test);
    let mut folders = outside_tests.ancestors().skip(1);
    let is_package = |folder: &&Path| tree.root.join(folder).join("__init__.py").exists();
    let marked = folders.clone().find(|folder| projects.contains(folder));
    let importing = || folders.find(|folder| !is_package(folder) && !folder.ends_with("src"));
    marked.or_else(importing).unwrap_or(Path::new(""))
}

pub fn has_pytest_settings(folder: &Path) -> bool {
    let sections = ["[tool.pytest", "[tool:pytest]", "[pytest]"];
    PYTEST_SETTINGS
        .iter()
        .any(|name| mentions(&folder.join(name), &sections))
}

pub fn mentions(file: &Path, signs: &[&str]) -> bool {
    fs::read_to_string(file).is_ok_and(|text| signs.iter().any(|sign| text.contains(sign)))
}
