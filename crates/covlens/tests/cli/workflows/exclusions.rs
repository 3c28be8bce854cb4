//! Nested runs and fuzzing, under the environment that the workflows set.

use super::*;
use crate::javascript::{ALL_TOOLS, assert_complete, project_on};

const VARIABLE: &str = "COVLENS_SKIP_NESTED_AND_FUZZING";

fn as_in_the_workflow(mut project: Project) -> Project {
    project.covlens(DEPLOY).exits(0);
    let workflow = parsed(&project, DASHBOARD);
    let value = workflow["env"][VARIABLE].as_str().unwrap();
    project.env.insert(VARIABLE, value.to_owned());
    project
}

const NESTING: &str = "\
import os, subprocess, sys, tempfile, unittest
import lib
class Tests(unittest.TestCase):
    def test_plain(self):
        subprocess.run([sys.executable, '-c', 'import lib; lib.a()', 'pytest'], check=True)
        subprocess.run([sys.executable, '-m', 'pytest', '--version'], check=True)
    def test_nested(self):
        subprocess.run([sys.executable, '-m', 'unittest', 'inner'], check=True)
    def test_shell(self):
        os.system('X=1 python -m pytest inner.py')
    def test_other_project(self):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([sys.executable, '-m', 'pytest'], cwd=folder)
";

#[test]
fn a_python_test_that_starts_the_projects_tests_is_skipped() {
    let inner = "import lib\nlib.b()\n";
    let files = [
        ("lib.py", ABCD),
        ("test_lib.py", NESTING),
        ("inner.py", inner),
    ];
    let project = Project::with(&files);
    project.covlens("run").exits(0);
    assert_eq!(project.tests_at("lib.py:4"), ["test_nested", "test_shell"]);

    let project = as_in_the_workflow(project);
    for runner in ["unittest", "pytest"] {
        project
            .covlens(&format!("run -- python -m {runner}"))
            .exits(0);
        let expected = [
            "test_nested skipped",
            "test_other_project passed",
            "test_plain passed",
            "test_shell skipped",
        ];
        assert_eq!(project.outcomes(), expected);
        assert_eq!(project.lines("lib.py", "missed"), [4, 6, 8]);
    }
}

#[test]
fn hypothesis_keeps_to_explicit_examples_also_on_mutants() {
    let tests = "\
from hypothesis import Phase, example, given, settings, strategies
import lib
@given(strategies.booleans())
@example(True)
@settings(phases=[Phase.explicit, Phase.generate])
def test_with_example(flag):
    assert lib.a() if flag else lib.b()
@given(strategies.booleans())
def test_without(flag):
    assert lib.a() == 'a' and lib.c()
";
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", tests)]);
    let project = project.on_python("3.11-fuzzing");
    project.covlens("run").exits(0);
    assert_eq!(project.lines("lib.py", "missed"), [8]);

    let project = as_in_the_workflow(project);
    project.covlens("run").exits(0);
    let expected = ["test_with_example passed", "test_without skipped"];
    assert_eq!(project.outcomes(), expected);
    assert_eq!(project.lines("lib.py", "missed"), [4, 6, 8]);
    // Only the skipped test checks the value.
    project.write("lib.py", "def a():\n    return 1\n");
    let totals = &project.json("mutate")["totals"];
    assert_eq!(totals["survived"], 1, "{totals}");
}

#[test]
fn tagged_and_seeded_javascript_tests_are_left_out_under_each_runner() {
    let runners = [
        ("jest", ""),
        ("vitest run --globals", ""),
        ("mocha '*.test.js'", ""),
        ("node --test", "const { it } = require('node:test');"),
        ("tape '*.test.js'", "const it = require('tape');"),
    ];
    for (tools, (runner, import)) in ALL_TOOLS
        .into_iter()
        .flat_map(|it| runners.map(|r| (it, r)))
    {
        let done = if runner.starts_with("tape") {
            "async "
        } else {
            ""
        };
        let file = |titles: &[&str]| {
            let tests = titles
                .iter()
                .map(|it| format!("it('{it}', {done}() => {{ a(); }});\n"));
            format!(
                "{import}\nconst a = require('./lib.js');\n{}",
                String::from_iter(tests)
            )
        };
        let mixed = file(&[
            "fuzzy and nested lists",
            "runs again @nested",
            "@fuzz input",
            "sorts (with seed=-12)",
        ]);
        let files = [
            ("lib.js", "module.exports = () => 1;\n"),
            ("a.test.js", &*mixed),
            ("a.fuzz.test.js", &*file(&["any input"])),
        ];
        let project = as_in_the_workflow(project_on(tools, &files));
        project.covlens(&format!("run -- {runner}")).exits(0);
        let expected = ["a.test.js::fuzzy and nested lists passed"];
        assert_eq!(project.outcomes(), expected, "{runner} {tools:?}");
        assert_complete(&project);
    }
}

#[test]
fn go_runs_seeds_but_neither_fuzzes_nor_runs_tests_named_as_nested() {
    let tests = r#"package m
import "testing"
func TestNestedLists(t *testing.T) { A() }
func TestNestedRun(t *testing.T) { t.Fatal("ran") }
func FuzzA(f *testing.F) {
	f.Add(1)
	f.Fuzz(func(t *testing.T, n int) {
		if n != 1 { t.Fatal("fuzzed") }
	})
}
"#;
    let source = "package m\nfunc A() int { return 1 }\n";
    let project = crate::go::project(&[("m.go", source), ("m_test.go", tests)]);
    let project = as_in_the_workflow(project);
    project
        .covlens("run -- go test -fuzz=FuzzA -fuzztime=30s")
        .exits(0);
    let expected = ["FuzzA", "FuzzA/seed#0", "TestNestedLists"];
    let expected = expected.map(|name| format!("example.com/m.{name} passed"));
    assert_eq!(project.outcomes(), expected);
    assert_complete(&project);
}
