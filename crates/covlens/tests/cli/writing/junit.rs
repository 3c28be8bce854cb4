//! Test results, for junitparser.

use serde_json::{Value, json};

use super::{run_tool, save_report};
use crate::support::{ABCD, Project};

const TESTS: &str = r#"
import lib, pytest
class TestLib:
    @pytest.mark.parametrize('text', ['<a::b>'])
    def test_passes(self, text): lib.a()
def test_fails(): raise ValueError('<b> & "c" ]]> \x1b[0m\nmore')
@pytest.mark.skip
def test_skipped(): pass
@pytest.mark.xfail
def test_known(): assert False
@pytest.fixture
def broken(): raise OSError
def test_errs(broken): pass
"#;
const FLAKY_TEST: &str = "\
import pytest
tries = []
@pytest.mark.flaky(reruns=1)
def test_flaky():
    tries.append(1)
    assert len(tries) > 1
";
const READER: &str = "\
import json, junitparser
report = junitparser.JUnitXml.fromfile('junit.xml')
def sums(): return [[it.tests, it.failures, it.errors, it.skipped] for it in [report, *report]]
stated = sums()
report.update_statistics()
cases = [case for suite in report for case in suite]
print(json.dumps({
    'stated': stated,
    'counted': sums(),
    'suites': [suite.name for suite in report],
    'cases': {it.name: [it.classname, *(type(r).__name__ for r in it.result)] for it in cases},
    'messages': {it.name: [it.result[0].message, it.result[0].text] for it in cases if it.result},
}))
";

#[test]
fn junitparser_finds_each_test_with_its_outcome() {
    let project = Project::with(&[
        ("lib.py", ABCD),
        ("test_lib.py", TESTS),
        ("test_more.py", FLAKY_TEST),
    ]);
    project.covlens("run -- pytest -p no:flaky").exits(1);
    let report = save_report(&project, "junit", "junit.xml");
    assert_eq!(report.matches("<flakyFailure").count(), 1);
    let output = run_tool(&project, "readers/bin/python", &["-c", READER]);
    let found: Value = serde_json::from_str(&output.stdout).unwrap();

    let sums = json!([[6, 1, 1, 2], [5, 1, 1, 2], [1, 0, 0, 0]]);
    assert_eq!(found["stated"], sums);
    assert_eq!(found["counted"], sums);
    assert_eq!(found["suites"], json!(["test_lib.py", "test_more.py"]));
    let cases = json!({
        "test_passes[<a::b>]": ["test_lib.py::TestLib"],
        "test_fails": ["test_lib.py", "Failure"],
        "test_skipped": ["test_lib.py", "Skipped"],
        "test_known": ["test_lib.py", "Skipped"],
        "test_errs": ["test_lib.py", "Error"],
        "test_flaky": ["test_more.py"],
    });
    assert_eq!(found["cases"], cases);
    for text in found["messages"]["test_fails"].as_array().unwrap() {
        let text = text.as_str().unwrap();
        assert!(text.contains(r#"<b> & "c" ]]> \u{1b}[0m"#), "{text}");
    }
}
