//! Edits to tests and their helpers.

use std::fs;

use super::{NONE, catches_up, edit, listed, recorded, selected, selected_by, selected_by_new};
use crate::support::Project;

const FIRST: &str = r#"package p

import "testing"

func TestOne(t *testing.T) { check(t, One(), 1) }

func TestBase(t *testing.T) { t.Log("base") }
"#;

const SECOND: &str = r#"package p

import "testing"

func TestDerived(t *testing.T) { TestBase(t) }
"#;

const EXTERNAL: &str = r#"package p_test

import "testing"

func TestExternal(t *testing.T) {}
"#;

const HELPERS: &str = r#"package p

import "testing"

func TestMain(m *testing.M) { m.Run() }

func check(t *testing.T, got, wanted int) {
	if got != wanted {
		t.Fail()
	}
}
"#;

const WHOLE_PACKAGE: [&str; 4] = ["TestBase", "TestDerived", "TestExternal", "TestOne"];

fn package() -> Project {
    recorded(&[
        ("p/p.go", "package p\nfunc One() int { return 1 }\n"),
        ("p/first_test.go", FIRST),
        ("p/second_test.go", SECOND),
        ("p/external_test.go", EXTERNAL),
        ("p/helpers_test.go", HELPERS),
    ])
}

#[test]
fn an_edited_test_is_selected_with_those_that_call_it_from_other_files() {
    let project = package();
    let by = |old, new| selected_by(&project, "p/first_test.go", old, new);
    assert_eq!(by("One(), 1", "One(), 2"), ["TestOne"]);
    let tests = by("t.Log(", "t.Error(");
    assert!(tests.iter().any(|it| it == "TestDerived"), "{tests:?}");
}

#[test]
fn helpers_and_test_main_select_their_package() {
    let project = package();
    let by = |old, new| selected_by(&project, "p/helpers_test.go", old, new);
    assert_eq!(by("!=", "=="), WHOLE_PACKAGE);
    assert_eq!(by("m.Run()", "m.Run(); m.Run()"), WHOLE_PACKAGE);
    let more = "package p\nfunc init() { panic(0) }\n";
    let tests = selected_by_new(&project, "p/more_test.go", more);
    assert_eq!(tests, WHOLE_PACKAGE);
}

#[test]
fn new_tests_are_listed_by_the_ids_that_they_will_have() {
    let project = package();
    let more = "import (\"fmt\"; \"testing\")
        func TestNew(t *testing.T) {}
        func FuzzNew(f *testing.F) { f.Fuzz(func(*testing.T, int) {}) }
        func Example() {\nfmt.Println(1)\n// Output: 1\n}";
    edit(&project, "p/external_test.go", "import \"testing\"", more);
    project.write("q/r/r_test.go", EXTERNAL);
    let mut ids = listed(&project, "");
    ids.sort();
    let expected = ["p.Example", "p.FuzzNew", "p.TestNew", "q/r.TestExternal"];
    assert_eq!(ids, expected.map(|it| format!("example.com/m/{it}")));

    catches_up(&project);
    let known = project.tests("tests");
    assert!(ids.iter().all(|id| known.contains_key(id)), "{known:?}");
}

#[test]
fn removed_tests_leave_the_record() {
    let project = package();
    let test = "func TestOne(t *testing.T) { check(t, One(), 1) }";
    edit(&project, "p/first_test.go", test, "");
    assert_eq!(selected(&project), NONE);
    catches_up(&project);
    assert_eq!(project.outcomes().len(), 4);

    fs::remove_dir_all(project.root.join("p")).unwrap();
    assert_eq!(selected(&project), NONE);
    catches_up(&project);
    assert_eq!(project.outcomes(), ["example.com/m/apart.TestApart passed"]);
}

#[test]
fn a_new_test_runs_although_the_other_half_of_its_package_has_its_name() {
    let project = package();
    let namesake = "func TestOne(t *testing.T) { t.Fatal(\"namesake\") }\n";
    project.write("p/external_test.go", [EXTERNAL, namesake].concat());
    let output = project.covlens("affected --run").exits(1);
    output.prints("namesake");
}

#[test]
fn tests_that_lose_their_build_tag_are_new() {
    let tagged = format!("//go:build slow\n\n{EXTERNAL}");
    let project = recorded(&[("p/p_test.go", &tagged)]);
    project.write("p/p_test.go", EXTERNAL);
    assert_eq!(selected(&project), ["TestExternal"]);
    catches_up(&project);
}
