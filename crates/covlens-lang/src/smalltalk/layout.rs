//! What the name of a file says. In Tonel, a folder is a package and a file is a class.

use std::path::Path;

use covlens_model::ProjectPath;

/// Templates, Structured Text and other ways to store Smalltalk end in a plain `.st`.
const ENDINGS: [&str; 3] = [".class.st", ".trait.st", ".extension.st"];

pub fn class_of(file_name: &str) -> Option<&str> {
    ENDINGS.iter().find_map(|it| file_name.strip_suffix(it))
}

pub fn is_test_class(path: &ProjectPath) -> bool {
    let class = class_of(path.file_name()).unwrap_or_default();
    ["Test", "Tests", "TestCase"]
        .iter()
        .any(|it| class.ends_with(it))
}

pub fn is_for_testing(path: &ProjectPath) -> bool {
    let mut words = path.folder().split(['/', '-']);
    is_test_class(path)
        || words.any(|it| matches!(it, "test" | "tests" | "Test") || it.ends_with("Tests"))
}

/// Metacello's recipes, and the class in which Pharo keeps notes on a package.
pub fn is_for_loading(root: &Path, path: &ProjectPath) -> bool {
    let class = class_of(path.file_name()).unwrap_or_default();
    let folder = root.join(path.folder());
    let package = folder.file_name().unwrap_or_default().to_string_lossy();
    class.starts_with("BaselineOf")
        || class.starts_with("ConfigurationOf")
        || class.strip_prefix("Manifest") == Some(&package.replace('-', ""))
}
