//! Several modules, with and without a workspace.

use std::fs;

use super::{catches_up, edit, listed, recorded, selected, selected_by, selected_by_new};
use crate::go::with_go;
use crate::support::Project;

const LIBRARY: &str = "package lib\nfunc One() int { return 1 }\nfunc Two() int { return 2 }\n";
const LIBRARY_TESTS: &str = r#"package lib
import "testing"
func TestOne(t *testing.T) { One() }
func TestTwo(t *testing.T) { Two() }
"#;
const APP: &str = r#"package app
import "example.com/lib"
func Run() int { return lib.One() }
func Unused() int { return lib.Two() }
"#;
const APP_TESTS: &str = "package app\nimport \"testing\"\nfunc TestRun(t *testing.T) { Run() }\n";
const ALL: [&str; 3] = ["TestOne", "TestRun", "TestTwo"];

fn two_modules(joining_file: (&str, &str)) -> Project {
    let project = with_go(Project::with(&[
        ("lib/go.mod", "module example.com/lib\ngo 1.26\n"),
        ("lib/lib.go", LIBRARY),
        ("lib/lib_test.go", LIBRARY_TESTS),
        ("app/go.mod", "module example.com/app\ngo 1.26\n"),
        ("app/app.go", APP),
        ("app/app_test.go", APP_TESTS),
        joining_file,
    ]));
    project.covlens("run").exits(0);
    project
}

#[test]
fn a_workspace_is_selected_from_and_run_as_one() {
    let project = two_modules(("go.work", "go 1.26\nuse ./app\nuse ./lib\n"));
    assert_eq!(selected_by(&project, "go.work", "use ./app\n", ""), ALL);
    assert_eq!(selected_by(&project, "lib/go.mod", "1.26", "1.25"), ALL);
    assert_eq!(selected_by_new(&project, "app/go.sum", "\n"), ALL);

    edit(&project, "lib/lib.go", "return 1", "return 3");
    assert_eq!(selected(&project), ["TestOne", "TestRun"]);
    let words = project.covlens("affected --format args").exits(0).stdout;
    assert_eq!(words, "-run=^(TestOne|TestRun)$\n./app\n./lib\n");
    catches_up(&project);
}

#[test]
fn an_edit_reaches_the_suite_of_a_module_that_replaces_this_one() {
    let replacing = "module example.com/app\ngo 1.26\nrequire example.com/lib v0.0.0\n\
        replace example.com/lib => ../lib\n";
    let project = two_modules(("app/go.mod", replacing));
    edit(&project, "lib/lib.go", "return 1", "return 3");
    assert_eq!(selected(&project), ["TestOne", "TestRun"]);
    catches_up(&project);

    // Only code that no test reaches is broken by this.
    edit(&project, "lib/lib.go", "int { return 2", "uint { return 2");
    project.covlens("affected --run").exits(1).says("app.go:4");
}

#[test]
fn the_first_test_of_a_nested_module_starts_a_suite() {
    let project = recorded(&[
        ("lib.go", LIBRARY),
        ("lib_test.go", LIBRARY_TESTS),
        ("sub/go.mod", "module example.com/sub/v2\ngo 1.26\n"),
        ("sub/lib.go", LIBRARY),
    ]);
    fs::copy(
        project.root.join("lib_test.go"),
        project.root.join("sub/lib_test.go"),
    )
    .unwrap();
    assert_eq!(
        listed(&project, ""),
        ["example.com/sub/v2.TestOne", "example.com/sub/v2.TestTwo"]
    );
    catches_up(&project);
}
