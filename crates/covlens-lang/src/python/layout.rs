//! Where Python projects keep what is not their own source.

use std::fs;
use std::path::Path;

use covlens_model::ProjectPath;

pub fn declares_tests(name: &str) -> bool {
    name.starts_with("test_")
        || name.ends_with("_test.py")
        || matches!(name, "tests.py" | "test.py")
}

fn is_test_name(name: &str) -> bool {
    declares_tests(name) || name == "conftest.py"
}

pub fn is_package(folder: &Path) -> bool {
    folder.join("__init__.py").exists()
}

/// A subpackage called `test` with no test in it is a library for tests, such as `django.test`.
fn is_testing_library(folder: &Path) -> bool {
    let holds_tests = || {
        let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.any(|entry| entry.file_name().to_str().is_some_and(is_test_name))
    };
    folder.parent().is_some_and(is_package) && !holds_tests()
}

pub fn is_test(root: &Path, path: &ProjectPath) -> bool {
    let mut folders = Path::new(path.as_str()).ancestors().skip(1);
    is_test_name(path.file_name())
        || folders.any(|folder| {
            folder.ends_with("tests")
                || (folder.ends_with("test") && !is_testing_library(&root.join(folder)))
        })
}

pub fn is_generated(path: &ProjectPath) -> bool {
    let name = path.file_name();
    name.ends_with("_pb2.py") || name.ends_with("_pb2_grpc.py")
}

/// Sphinx's, which no test runs.
pub fn is_settings_of_docs(path: &ProjectPath) -> bool {
    let folder = Path::new(path.folder().trim_end_matches("/source"));
    path.file_name() == "conf.py" && (folder.ends_with("docs") || folder.ends_with("doc"))
}

pub fn is_foreign_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    match &*name {
        "__pycache__" | "__pypackages__" | "site-packages" => true,
        "build" | "dist" => {
            let has_beside = |name: &&str| folder.with_file_name(name).exists();
            ["pyproject.toml", "setup.py"].iter().any(has_beside) || folder.join("lib").is_dir()
        }
        _ => folder.join("pyvenv.cfg").exists() || folder.join("conda-meta").exists(),
    }
}
