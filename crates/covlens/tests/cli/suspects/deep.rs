//! `--deep`, which tries mutants against the failing tests.

use std::fs;

use serde_json::json;

use super::{failing, place, prime_suspect};
use crate::go;
use crate::javascript::{Tools, project_on};
use crate::support::Project;

const SHIPPING: &str = "\
def cost(weight, total):
    unused = max(weight, total) + min(weight, total) + abs(weight)
    rate = 2
    is_free = total > 50
    return rate * weight * (not is_free)
";
const TEST_SHIPPING: &str = "\
import lib
def test_small(): assert lib.cost(3, 10) == 6
def test_large(): assert lib.cost(3, 90) == 0
def test_edge(): assert lib.cost(3, 50) == 0
";

/// The only possible fix is at the prime suspect, and gives this text.
#[track_caller]
fn assert_fixes(project: &Project, expected_place: &str, expected_text: &str) {
    let answer = project.json("suspects --deep --budget 300");
    let fixes = answer["possible_fixes"].as_array().unwrap();
    let texts = Vec::from_iter(fixes.iter().map(|it| it["after"].as_str().unwrap().trim()));
    assert_eq!(texts, [expected_text], "{answer:#}");
    assert_eq!(place(&fixes[0]), expected_place);
    assert_eq!(place(&answer["suspects"][0]), expected_place);
}

#[test]
fn a_mutant_that_makes_the_suite_pass_is_shown_as_a_fix_that_works() {
    let project = failing(&[("lib.py", SHIPPING), ("test_lib.py", TEST_SHIPPING)]);
    assert_ne!(prime_suspect(&project, ""), "lib.py:4");
    assert_fixes(&project, "lib.py:4", "is_free = total >= 50");
    assert_eq!(
        fs::read_to_string(project.root.join("lib.py")).unwrap(),
        SHIPPING
    );

    let output = project
        .covlens("suspects --deep --locator ochiai")
        .prints("Possible fix at lib.py:4");
    let command = output
        .stdout
        .lines()
        .last()
        .unwrap()
        .replace("covlens", crate::support::COVLENS);
    project.plain(&format!("sh -c '{command}'")).exits(0);
    project.plain("python3 -B -m pytest -q").exits(0);
}

#[test]
fn a_mutant_that_breaks_any_other_test_is_no_fix() {
    let reads_state = "import lib\ndef test_later(): assert lib.cost.seen == [False]\n";
    let tests = "\
import lib
def test_first(): lib.cost.seen = [lib.cost(0, 50) > 0 or lib.cost(1, 50) == 0]
def test_edge(): assert lib.cost(3, 50) == 0
";
    let project = failing(&[
        ("lib.py", SHIPPING),
        ("test_a.py", tests),
        ("test_b.py", reads_state),
    ]);
    let answer = project.json("suspects --deep --budget 300");
    assert_eq!(answer["possible_fixes"], json!([]));
    assert!(
        answer["suspects"][0]["evidence"]
            .to_string()
            .contains("mends 1 of 1")
    );
}

#[test]
fn the_budget_ends_a_search_that_would_take_an_hour() {
    let hang = "import os, time\ndef test_slow():\n    time.sleep(3600 * os.path.exists('slow'))\n    assert lib.cost(1, 1) == 0\n";
    let project = failing(&[
        ("lib.py", SHIPPING),
        ("test_lib.py", &format!("import lib\n{hang}")),
    ]);
    project.write("slow", "");
    let answer = project.json("suspects --deep --budget 0.5");
    assert_eq!(answer["deep"]["out_of_time"], true);
    assert_eq!(answer["suspects"], project.json("suspects")["suspects"]);
}

#[test]
fn a_test_that_passes_by_itself_makes_no_mutant_a_fix() {
    let tests = "\
import lib
state = []
def test_upsets(): state.append(1)
def test_upset(): assert lib.cost(1, 1) and not state
";
    let project = failing(&[("lib.py", SHIPPING), ("test_lib.py", tests)]);
    let output = project
        .covlens("suspects --deep")
        .exits(0)
        .says("test_upset passes by itself");
    assert!(!output.stdout.contains("mutant"), "{}", output.stdout);
}

#[test]
fn it_works_in_javascript() {
    let source = "\
exports.cost = function (weight, total) {
  const isFree = total > 50;
  return isFree ? 0 : Math.abs(weight * 2);
};
";
    let cases = "[[10, 6], [90, 0], [50, 0]]";
    let under_tape = format!(
        "const test = require('tape'), lib = require('../lib');
for (const [total, cost] of {cases}) test(`${{total}}`, (t) => {{ t.equal(lib.cost(3, total), cost); t.end(); }});"
    );
    let under_jest = format!(
        "const lib = require('../lib');
test.each({cases})('%d', (total, cost) => expect(lib.cost(3, total)).toBe(cost));"
    );
    for (command, tests, message) in [
        ("tape test/lib.test.js", under_tape, "expected 0, actual 6"),
        ("jest", under_jest, "Received: 6"),
    ] {
        let project = project_on(
            Tools::Usual,
            &[("lib.js", source), ("test/lib.test.js", &tests)],
        );
        project.covlens(&format!("run -- {command}")).exits(1);
        project.covlens("tests --format json").prints(message);
        assert_fixes(&project, "lib.js:2", "const isFree = total >= 50;");
    }
}

#[test]
fn it_works_in_go() {
    let source = "package m\n
func Cost(weight, total int) int {
\tisFree := total > 50
\tif isFree {
\t\treturn 0
\t}
\treturn weight * 2
}\n";
    let tests = "package m\n\nimport (\n\t\"fmt\"\n\t\"testing\"\n)\n
func TestCost(t *testing.T) {
\tfor _, it := range [][2]int{{10, 6}, {90, 0}, {50, 0}} {
\t\tt.Run(fmt.Sprint(it[0]), func(t *testing.T) {
\t\t\tif cost := Cost(3, it[0]); cost != it[1] { t.Errorf(\"got %d\", cost) }
\t\t})
\t}
}\n";
    let project = go::project(&[("m.go", source), ("m_test.go", tests)]);
    project.covlens("run").exits(1);
    assert_fixes(&project, "m.go:4", "isFree := total >= 50");
}

#[test]
fn a_mutant_that_makes_the_failing_test_skip_mends_nothing() {
    let in_python = failing(&[
        ("lib.py", "def supported():\n    return True\n"),
        (
            "test_lib.py",
            "import lib, pytest\ndef test_it():\n    lib.supported() or pytest.skip()\n    assert 0\n",
        ),
    ]);
    let tests = "package m\n\nimport \"testing\"\n
func TestIt(t *testing.T) {
\tif !Supported() { t.SkipNow() }
\tt.Error(\"no\")
}\n";
    let source = "package m\n\nfunc Supported() bool { return true }\n";
    let in_go = go::project(&[("m.go", source), ("m_test.go", tests)]);
    in_go.covlens("run").exits(1);
    for project in [in_python, in_go] {
        let answer = project.json("suspects --deep --budget 300");
        assert_eq!(answer["possible_fixes"], json!([]));
        let evidence = answer["suspects"][0]["evidence"].to_string();
        assert!(evidence.contains("changes the failure"), "{evidence}");
    }
}

#[test]
fn a_fix_for_one_suite_need_not_mend_another() {
    let project = Project::with(&[
        ("lib.py", SHIPPING),
        ("test_lib.py", TEST_SHIPPING),
        ("test_other.py", "def test_other(): assert False\n"),
    ]);
    for suite in ["lib", "other"] {
        let run = format!("run --append --suite {suite} -- python3 -m pytest test_{suite}.py");
        project.covlens(&run).exits(1);
    }
    (project.covlens("suspects --deep --budget 300 --suite lib"))
        .prints("Possible fix at lib.py:4");
}

#[test]
fn a_command_that_has_broken_since_the_record_gives_no_evidence() {
    let project = Project::with(&[("lib.py", SHIPPING), ("test_lib.py", TEST_SHIPPING)]);
    project.write("../database", "");
    (project.covlens("run -- sh -c 'cat ../database && python -m pytest'")).exits(1);
    fs::remove_file(project.root.join("../database")).unwrap();
    (project.covlens("suspects --deep").exits(0))
        .says("test_edge could not be run again")
        .says("tried 0 mutants");
}

#[test]
fn no_fix_is_offered_while_a_test_that_passed_is_skipped() {
    let guarded = "import os, pytest
@pytest.mark.skipif(os.path.exists('../offline'), reason='')
def test_guarded(): assert lib.cost(3, 50) == 6
";
    let tests = format!("{TEST_SHIPPING}{guarded}");
    let project = failing(&[("lib.py", SHIPPING), ("test_lib.py", &tests)]);
    project.write("../offline", "");
    let answer = project.json("suspects --deep --budget 300");
    assert_eq!(answer["possible_fixes"], json!([]));
}
