//! One repository with Python, JavaScript and Go.

use serde_json::json;

use crate::go::with_go;
use crate::support::{ABCD, Project};

const NODE_TEST: &str = "
const { test } = require('node:test');
const { execFileSync } = require('node:child_process');
test('calls its own', () => require('./lib.js').greet());
test('calls Python', () => execFileSync('python', ['-c', 'import lib; lib.b()'], { cwd: '../jobs' }));
";

const PYTHON_TEST: &str = "
import subprocess, lib
def test_own(): lib.a()
def test_node(): subprocess.check_call(['node', '-e', 'require(\"../web/lib.js\").part()'])
def test_go(): subprocess.check_call(['go', 'run', '.'], cwd='../api')
";

const GO_MAIN: &str = "package main
func add(a, b int) int { return a + b }
func main() { println(\"served\") }
";

fn monorepo() -> Project {
    with_go(Project::with(&[
        ("api/go.mod", "module example.com/api\ngo 1.22\n"),
        ("api/main.go", GO_MAIN),
        (
            "api/main_test.go",
            "package main\nimport \"testing\"\nfunc TestAdd(t *testing.T) { add(1, 2) }\n",
        ),
        ("jobs/pyproject.toml", ""),
        ("jobs/lib.py", ABCD),
        ("jobs/test_lib.py", PYTHON_TEST),
        (
            "web/package.json",
            r#"{"scripts": {"test": "node --test"}}"#,
        ),
        (
            "web/lib.js",
            "exports.greet = function () {\n  return 1;\n};\nexports.part = function () {\n  return 2;\n};\n",
        ),
        ("web/lib.test.js", NODE_TEST),
    ]))
}

fn tests_at(project: &Project, place: &str) -> Vec<String> {
    let answer = project.json(&format!("tests {place}"));
    let tests = answer["tests"].as_array().unwrap().iter();
    tests
        .map(|it| {
            format!(
                "{} {}",
                it["suite"].as_str().unwrap(),
                it["id"].as_str().unwrap()
            )
        })
        .collect()
}

#[test]
fn one_command_records_all_suites_and_follows_children_across_languages() {
    let project = monorepo();
    project.covlens("run").exits(0);
    let report = project.json("report");
    assert_eq!(report["gaps"], json!([]));
    assert_eq!(
        report["tests"],
        json!({"total": 6, "passed": 6, "failed": 0, "skipped": 0})
    );
    let expected = [
        ("api/main.go:2", "go:api example.com/api.TestAdd"),
        ("api/main.go:3", "python:jobs test_lib.py::test_go"),
        ("jobs/lib.py:2", "python:jobs test_lib.py::test_own"),
        (
            "jobs/lib.py:4",
            "javascript:web web/lib.test.js::calls Python",
        ),
        (
            "web/lib.js:2",
            "javascript:web web/lib.test.js::calls its own",
        ),
        ("web/lib.js:5", "python:jobs test_lib.py::test_node"),
    ];
    for (place, test) in expected {
        assert_eq!(tests_at(&project, place), [test]);
    }

    project.covlens("run --append --suite go:api").exits(0);
    assert_eq!(project.json("report")["totals"], report["totals"]);
}

#[test]
fn a_failing_suite_does_not_stop_the_others() {
    let project = monorepo();
    project.write(
        "jobs/test_lib.py",
        "import lib\ndef test_fails(): assert not lib.a()\n",
    );
    project.covlens("run").exits(1);
    assert_eq!(
        project.json("report")["tests"],
        json!({"total": 4, "passed": 3, "failed": 1, "skipped": 0})
    );
}
