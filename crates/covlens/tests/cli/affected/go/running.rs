//! `affected --run` and `--format args`.

use std::fs;

use super::{NONE, catches_up, edit, recorded, selected};
use crate::go::project;
use crate::support::{Output, Project};

const SOURCE: &str = r#"package p
func init() { prepare() }
func prepare() { _ = 0 }
func A() int { return 1 }
func B() int { return 2 }
"#;

const TESTS: &str = r#"package p
import ("fmt"; "testing")
func TestA(t *testing.T) {
	t.Run("one (1)", func(t *testing.T) { t.Parallel(); if A() != 1 { t.Fail() } })
}
func TestAB(t *testing.T) { B() }
func FuzzB(f *testing.F) { f.Add(0); f.Fuzz(func(*testing.T, int) { B() }) }
func ExampleB() {
	fmt.Println(B())
	// Output: 2
}
"#;

const FILES: [(&str, &str); 5] = [
    ("p/p.go", SOURCE),
    ("p/p_test.go", TESTS),
    ("q/q.go", SOURCE),
    ("q/q_test.go", TESTS),
    ("tool/main.go", "package main\nfunc main() { _ = 0 }\n"),
];

/// The tests that `go test -v` announced.
fn started(output: &Output) -> Vec<&str> {
    let lines = output.stdout.lines();
    lines
        .filter_map(|it| it.strip_prefix("=== RUN   "))
        .collect()
}

fn recorded_verbosely() -> Project {
    let project = project(&FILES);
    project.covlens("run -- go test -v ./...").exits(0);
    project
}

#[test]
fn only_the_selected_tests_run_and_a_failed_one_stays_selected() {
    let project = recorded_verbosely();
    edit(&project, "p/p.go", "return 1", "return 3");
    let output = project.covlens("affected --run").exits(1);
    assert_eq!(started(&output), ["TestA", "TestA/one_(1)"]);
    assert_eq!(selected(&project), ["TestA", "TestA/one_(1)"]);

    edit(&project, "p/p.go", "return 3", "return 1");
    edit(&project, "q/q.go", "return 2", "return 1 + 1");
    let output = project.covlens("affected --run").exits(0);
    let expected = [
        "TestA",
        "TestA/one_(1)",
        "TestAB",
        "FuzzB",
        "FuzzB/seed#0",
        "ExampleB",
    ];
    assert_eq!(started(&output), expected);
    assert_eq!(selected(&project), NONE);
    assert_eq!(project.covlens("affected --run").exits(0).stdout, "");
}

#[test]
fn go_test_takes_the_arguments() {
    let project = recorded(&FILES);
    edit(&project, "q/q.go", "return 1", "return 2 - 1");
    let words = project.covlens("affected --format args").exits(0).stdout;
    let mut command = project.command("go");
    let output = Output::of(command.args(["test", "-v"]).args(words.lines())).exits(0);
    assert_eq!(started(&output), ["TestA", "TestA/one_(1)"]);
    output.prints("example.com/m/q");
}

#[test]
fn a_package_that_was_left_out_keeps_no_hits_of_its_former_initialisers() {
    let project = recorded(&FILES);
    edit(&project, "p/p.go", "return 1", "return 2 - 1");
    project.covlens("affected --run").exits(0);
    edit(&project, "q/q.go", "{ prepare() }", "{}");
    catches_up(&project);
}

#[test]
fn a_broken_build_fails_the_run_until_it_is_mended() {
    let project = recorded(&FILES);
    edit(&project, "p/p.go", "return 2", "return \"2\"");
    project.covlens("affected --run").exits(1).says("p.go:5");
    project.covlens("affected --run").exits(1).says("p.go:5");
    edit(&project, "p/p.go", "return \"2\"", "return 2");
    catches_up(&project);
}

#[test]
fn a_broken_build_fails_the_run_where_no_test_reaches_it() {
    let project = recorded(&FILES);
    let breakages = [
        (
            "tool/main.go",
            "package main\nfunc main() { _ = missing }\n",
        ),
        ("fresh/fresh.go", "package fresh\nvar _ = missing\n"),
        ("tool/main_test.go", "package main\nvar _ = missing\n"),
    ];
    for (path, text) in breakages {
        project.write(path, text);
        let output = project.covlens("affected --run").exits(1);
        output.says("undefined: missing");
        project.covlens("affected --run").exits(1);

        fs::remove_file(project.root.join(path)).unwrap();
        project.write(FILES[4].0, FILES[4].1);
        project.covlens("affected --run").exits(0);
    }
}
