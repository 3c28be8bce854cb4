//! Go's habits about which files are a project's own code.

use std::fs::{DirEntry, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use covlens_model::ProjectPath;

/// Tests, and what `go build ./...` passes over.
pub fn is_outside_of_builds(path: &ProjectPath) -> bool {
    declares_tests(path) || is_passed_over(path)
}

pub fn declares_tests(path: &ProjectPath) -> bool {
    path.as_str().ends_with("_test.go") && !is_passed_over(path)
}

fn is_passed_over(path: &ProjectPath) -> bool {
    let mut names = path.as_str().split('/');
    names.any(|name| name == "testdata" || name.starts_with('_'))
}

/// Whether a comment above the package clause says that the file is generated, or never built.
pub fn is_marked(file: &Path) -> bool {
    let Ok(file) = File::open(file) else {
        return false;
    };
    let lines = BufReader::new(file).lines().map_while(Result::ok);
    let mut header = lines.take_while(|line| !line.starts_with("package "));
    header.any(|line| {
        let line = line.trim_end();
        matches!(line, "//go:build ignore" | "// +build ignore")
            || (line.starts_with("// Code generated ") && line.ends_with(" DO NOT EDIT."))
    })
}

/// CI jobs often keep `GOPATH` inside the checkout.
pub fn is_module_cache(folder: &Path) -> bool {
    folder.ends_with("mod") && folder.join("cache/download").is_dir()
}

/// Looks into the folder and those right below it.
pub fn holds_go_files(folder: &Path) -> bool {
    let entries = |folder: &Path| folder.read_dir().into_iter().flatten().flatten();
    let is_go = |entry: &DirEntry| entry.path().extension().is_some_and(|it| it == "go");
    entries(folder).any(|entry| is_go(&entry) || entries(&entry.path()).any(|it| is_go(&it)))
}
