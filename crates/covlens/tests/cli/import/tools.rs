//! Reports that the real tools have just written.

use serde_json::Value;

use super::{affected, matched, ratio};
use crate::support::{ABCD, Project};

fn read_json(project: &Project, path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(project.root.join(path)).unwrap()).unwrap()
}

const PYTHON_TESTS: &str = "\
import pytest
from shop import lib
def test_a(): lib.a()
class TestLib:
    def test_b(self): assert not lib.b()
@pytest.mark.parametrize('x', ['1.5'])
def test_c(x): lib.c()
";

/// `measure` are the arguments of a Python that runs the tests and notes which reaches what.
fn check_pytest(settings: &str, measure: &str) {
    let project = Project::with(&[
        ("shop/lib.py", ABCD),
        ("tests/test_lib.py", PYTHON_TESTS),
        (
            ".coveragerc",
            &format!("[run]\nbranch = True\nsource = shop\n{settings}"),
        ),
    ]);
    let python = |line: &str| project.tool("readers/bin/python", &Vec::from_iter(line.split(' ')));
    python(&format!("-B {measure} --junitxml=junit.xml")).exits(1);
    python("-m coverage json --show-contexts").exits(0);
    let output = project.covlens("import junit.xml coverage.json").exits(0);
    assert!(!output.stderr.contains("warning"), "{}", output.stderr);

    assert_eq!(project.lines("shop/lib.py", "missed"), [8]);
    assert_eq!(project.json("report")["tests"]["total"], 3);
    assert_eq!(
        project.tests("tests shop/lib.py:4")["test_b"]["outcome"],
        "failed"
    );
    assert_eq!(
        project.json("tests shop/lib.py:6")["tests"][0]["outcome"],
        "passed"
    );
    assert_eq!(project.json("suspects")["suspects"][0]["line"], 4);
    assert_eq!(
        project.json("suspects --level function")["suspects"][0]["function"],
        "b"
    );
    project.write("shop/lib.py", ABCD.replace("'a'", "'A'"));
    assert_eq!(affected(&project), ["test_a", "test_b"]);
}

#[test]
fn contexts_of_coverage_py_meet_pytests_results() {
    check_pytest(
        "dynamic_context = test_function",
        "-m coverage run -m pytest",
    );
}

#[test]
fn contexts_of_pytest_cov_meet_pytests_results() {
    check_pytest("", "-m pytest --cov --cov-context=test");
}

#[test]
fn a_go_profile_gives_gos_own_figure_and_only_lines_with_statements() {
    let source = "package x\n\nfunc Sign(n int) int {\n\tif n < 0 {\n\t\t// Rare.\n\t\treturn -1\n\t}\n\treturn 1\n}\n";
    let tests = "package x\nimport \"testing\"\nfunc TestSign(t *testing.T) { Sign(1) }\n";
    let project = crate::go::project(&[("x/x.go", source), ("x/x_test.go", tests)]);
    (project
        .plain("go test -coverprofile=cover.out ./...")
        .exits(0))
    .prints("66.7% of statements");
    project.covlens("import cover.out").exits(0);
    assert_eq!(project.json("report")["totals"]["statements"], ratio(2, 3));
    assert_eq!(project.lines("x/x.go", "covered"), [4, 8]);
    assert_eq!(project.lines("x/x.go", "missed"), [6]);
}

#[test]
fn each_of_nycs_formats_gives_nycs_own_figures() {
    let source = "function sign(x) {\n  if (x < 0) return -1;\n  return x ? 1 : 0;\n}\n\
                  function unused() {\n  return 0;\n}\nsign(1);\n";
    let project = Project::with(&[("package.json", "{}"), ("src/lib.js", source)]);
    let reporters = ["json", "lcovonly", "cobertura", "clover", "json-summary"];
    let mut arguments = Vec::from_iter(reporters.iter().flat_map(|it| ["--reporter", it]));
    arguments.extend(["node", "src/lib.js"]);
    (project.tool("javascript/readers/node_modules/.bin/nyc", &arguments)).exits(0);

    let summary = read_json(&project, "coverage/coverage-summary.json");
    for file in [
        "coverage-final.json",
        "lcov.info",
        "cobertura-coverage.xml",
        "clover.xml",
    ] {
        project.covlens(&format!("import coverage/{file}")).exits(0);
        assert_eq!(matched(&project), ["src/lib.js"], "{file}");
        let report = project.json("report");
        for measure in ["lines", "branches"] {
            for figure in ["covered", "total"] {
                let theirs = &summary["total"][measure][figure];
                assert_eq!(
                    &report["totals"][measure][figure], theirs,
                    "{file}: {measure}"
                );
            }
        }
    }
}
