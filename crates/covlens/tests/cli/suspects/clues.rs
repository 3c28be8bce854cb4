//! What the default locator knows beyond the formulas.

use serde_json::{Value, json};

use super::{PYTEST, calling, failing, place, prime_suspect, suspects};
use crate::go;
use crate::javascript::{Tools, project_on};
use crate::support::Project;

const STEPS: &str = "\
def price(count):
    base = count * 10
    tax = base // 5
    fee = tax + 1
    return base + fee
";
const TEST_PRICE: &str =
    "import lib\ndef test_it(): assert lib.price(1) == 13\ndef test_other(): pass\n";

fn evidence(project: &Project) -> String {
    suspects(project, "")[0]["evidence"].to_string()
}

#[test]
fn the_line_that_raised_breaks_a_tie() {
    let source = STEPS.replace("base // 5", "base // 0");
    let project = failing(&[("lib.py", &source), ("test_lib.py", TEST_PRICE)]);
    assert_eq!(suspects(&project, "--locator ochiai")[0]["tied"], 2);
    assert_eq!(prime_suspect(&project, ""), "lib.py:3");
    assert!(evidence(&project).contains("1 failure came from here"));
}

#[test]
fn a_branch_that_only_failing_tests_take_points_at_its_decision() {
    let source = "\
def clamp(value, limit):
    result = abs(value) + abs(limit) * 0
    if result > limit:
        result = min(limit, result, limit + limit)
    return max(result, 0, result - limit)
";
    let tests = "\
import lib, pytest
@pytest.mark.parametrize('value', [0, 1, *range(11, 20)])
def test_it(value): assert lib.clamp(value, 10) == 10
";
    let project = failing(&[("lib.py", source), ("test_lib.py", tests)]);
    assert_eq!(suspects(&project, "--locator ochiai")[0]["tied"], 3);
    assert_eq!(prime_suspect(&project, ""), "lib.py:3");
    assert!(evidence(&project).contains("is taken by both failing tests and no passing test"));
}

#[test]
fn a_line_that_changed_since_the_tests_passed_comes_first_however_often_they_failed() {
    let project = Project::with(&[("lib.py", STEPS), ("test_lib.py", TEST_PRICE)]);
    project.covlens(PYTEST).exits(0);
    project.write("lib.py", STEPS.replace("tax + 1", "tax"));
    for _ in 0..11 {
        project.covlens(PYTEST).exits(1);
    }
    assert_eq!(prime_suspect(&project, ""), "lib.py:4");
    assert!(evidence(&project).contains("changed since the tests last passed"));
    assert_eq!(suspects(&project, "--locator ochiai")[0]["tied"], 4);
}

#[test]
fn code_that_runs_at_import_can_be_a_suspect() {
    let rates = "UNUSED = 1\nRATES = {\n    'book': 7,\n}\n";
    let source = "from rates import RATES\ndef rate(kind):\n    return RATES[kind]\n";
    let tests = "import lib\ndef test_it(): assert lib.rate('book') == 5\n";
    let project = failing(&[
        ("rates.py", rates),
        ("lib.py", source),
        ("test_lib.py", tests),
    ]);
    let mut places = Vec::from_iter(suspects(&project, "").iter().map(place));
    places.sort();
    assert_eq!(places, ["lib.py:3", "rates.py:2"]);

    project.write("rates.py", format!("{rates}BROKEN = 1 / 0\n"));
    project.covlens(PYTEST).exits(2).says("1. rates.py:5");
}

#[test]
fn a_signature_that_refuses_the_call_is_a_suspect_though_no_test_got_past_it() {
    let tests = "import lib\ndef test_it(): assert lib.price(1, rebate=1) == 11\n";
    let source = format!("def other():\n    pass\n{STEPS}");
    let project = failing(&[("lib.py", &source), ("test_lib.py", tests)]);
    assert_eq!(suspects(&project, "--locator ochiai").len(), 0);
    let places = Vec::from_iter(suspects(&project, "").iter().map(place));
    assert_eq!(places, ["lib.py:3"]);
    assert!(evidence(&project).contains("declares a name"));
}

/// The names of each group's tests, and its first suspect.
fn groups(project: &Project) -> Value {
    let answer = project.json("suspects");
    let groups = answer["groups"].as_array().unwrap().iter().map(|group| {
        let ids = group["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["id"].as_str().unwrap());
        let names = Vec::from_iter(ids.map(|it| it.rsplit([':', '.']).next().unwrap()));
        json!([names.join(" "), place(&group["suspects"][0])])
    });
    groups.collect()
}

#[test]
fn failing_tests_are_grouped_by_likely_cause() {
    let passing = ["a", "a_2", "a_3", "a_4", "a_5", "a_6", "a_7", "ad"];
    let project = calling(&[&["ab_x", "ac_x", "abd_x"], &passing[..]].concat());
    let expected = json!([
        ["test_ab_x test_abd_x", "lib.py:4"],
        ["test_ac_x", "lib.py:6"]
    ]);
    assert_eq!(groups(&project), expected);
    project.covlens("suspects").prints("Likely cause 2 of 2");
    let top = Vec::from_iter(suspects(&project, "--top 2").iter().map(place));
    assert!(top.contains(&"lib.py:4".to_owned()) && top.contains(&"lib.py:6".to_owned()));

    let one_cause = calling(&["ab_x", "ac_x", "b", "c", "d"]);
    assert_eq!(
        groups(&one_cause),
        json!([["test_ab_x test_ac_x", "lib.py:2"]])
    );
}

#[test]
fn a_subtest_stands_for_its_parent_with_what_that_reached() {
    let source = "package m\n\nfunc Make() int {\n\treturn 2\n}\n";
    let tests = "package m\n\nimport \"testing\"\n
func TestMake(t *testing.T) {
\tmade := Make()
\tt.Run(\"one\", func(t *testing.T) { if made != 1 { t.Fail() } })
}\n";
    let project = go::project(&[("m.go", source), ("m_test.go", tests)]);
    project.covlens("run").exits(1);
    assert_eq!(groups(&project), json!([["TestMake/one", "m.go:4"]]));
    project.write("covlens.toml", "quarantine = ['*/one']");
    project.covlens("suspects").says("no failing test");
}

#[test]
fn an_arrow_function_is_listed_once_and_only_if_it_ran() {
    let library = "const unused = (x) => x + 1;\nexports.adult = (age) =>\n  age > 18;\n";
    let tests = "const { adult } = require('./lib.js');
        require('node:test')('edge', () => require('node:assert').ok(adult(18)));";
    let project = project_on(Tools::Usual, &[("lib.js", library), ("a.test.js", tests)]);
    project.covlens("run -- node --test a.test.js").exits(1);
    let functions = suspects(&project, "--level function");
    assert_eq!(Vec::from_iter(functions.iter().map(place)), ["lib.js:2"]);
}
