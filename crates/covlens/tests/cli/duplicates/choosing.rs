//! Which files are compared.

use super::{TOTAL, assert_no_clones, shares};
use crate::support::Project;

fn copies_everywhere() -> Project {
    let paths = [
        "app/a.py",
        "app/b.py",
        "lib/c.py",
        "tests/test_d.py",
        "tests/test_e.py",
        "vendor/f.py",
    ];
    Project::with(&paths.map(|path| (path, TOTAL)))
}

#[track_caller]
fn compared(project: &Project, arguments: &str) -> String {
    shares(project, arguments).join(" ").replace(" 11/11", "")
}

#[test]
fn sources_are_compared_and_tests_on_request() {
    let project = copies_everywhere();
    assert_eq!(compared(&project, ""), "app/a.py app/b.py lib/c.py");
    assert_eq!(
        compared(&project, "--with-tests"),
        "app/a.py app/b.py lib/c.py tests/test_d.py tests/test_e.py"
    );
    assert_eq!(
        compared(&project, "tests"),
        "tests/test_d.py tests/test_e.py"
    );

    project.write("covlens.toml", "ignore = ['lib']\n");
    assert_eq!(compared(&project, ""), "app/a.py app/b.py");
}

#[test]
fn paths_are_files_folders_or_globs() {
    let project = copies_everywhere();
    assert_eq!(compared(&project, "app"), "app/a.py app/b.py");
    assert_eq!(compared(&project, "'*/[ac].py'"), "app/a.py lib/c.py");
    assert_eq!(
        compared(&project, "lib vendor/f.py"),
        "lib/c.py vendor/f.py"
    );
    assert_no_clones(&project, "lib ./lib/c.py");
}

#[test]
fn paths_are_typed_from_the_working_folder_and_shown_from_the_root() {
    let project = copies_everywhere();
    project.write("covlens.toml", "");
    (project.covlens("-C app duplicates a.py ../lib").exits(0))
        .prints("2 places\n  app/a.py:1-11\n  lib/c.py:1-11\n");
}

#[test]
fn a_path_without_sources_is_an_error() {
    let project = copies_everywhere();
    (project.covlens("duplicates app missing").exits(2)).says("`missing` matches no source file");
    (project.covlens("duplicates ..").exits(2)).says("outside");
}
