//! Paths that no test can or should take, and functions whose paths cannot be recorded.

use serde_json::json;

use super::{function, go, has_paths, javascript, python};

#[test]
fn constants_rule_out_paths() {
    let in_python = python(
        "def literal(a):
    if False: print(a)
    return a
def counted():
    i = 0
    while i < 2: i += 1
def listed():
    for i in range(2): print(i)
literal(1), counted(), listed()",
    );
    let in_javascript = javascript(
        "const DEBUG = false
        function literal(a) { if (DEBUG && a) console.log(a); return a }
        function counted() { for (let i = 0; i < 2; i++) console.log(i) }
        function listed() { for (const i of [0, 1]) console.log(i) }
        literal(1), counted(), listed()",
    );
    let in_go = go("package main
        const debug = false
        func literal(a int) int { if debug { println(a) }; return a }
        func counted() { for i := 0; i < 2; i++ { println(i) } }
        func listed() { for i := range 2 { println(i) } }
        func main() { literal(1); counted(); listed() }");
    for report in [in_python, in_javascript, in_go] {
        has_paths(&report, "literal", 2, 2);
        has_paths(&report, "counted", 4, 4);
        has_paths(&report, "listed", 4, 4);
    }
}

#[test]
fn a_name_that_may_have_another_value_rules_out_nothing() {
    let in_python = python(
        "DEBUG = False
def hidden():
    if DEBUG: print()
def changed():
    def change():
        nonlocal on
        on = True
    on = False
    change()
    if on: print()",
    );
    let in_javascript = javascript(
        "const DEBUG = false
        function hidden(DEBUG) { if (DEBUG) console.log() }
        function changed() { let on = false; (() => { on = true })(); if (on) console.log() }",
    );
    let in_go = go("package main
        const debug = false
        func hidden(debug bool) { if debug { println() } }
        func changed() { on := false; func() { on = true }(); if on { println() } }
        func main() {}");
    for report in [in_python, in_javascript, in_go] {
        has_paths(&report, "hidden", 0, 3);
        has_paths(&report, "changed", 0, 3);
    }
}

#[test]
fn paths_through_ignored_code_or_an_exit_are_not_listed() {
    let report = python(
        "import sys
def ignoring(a):
    if a:
        raise SystemError  # pragma: no cover
    return a
def exiting(a):
    if a: sys.exit(1)
    return a
ignoring(0), exiting(0)",
    );
    has_paths(&report, "ignoring", 2, 2);
    has_paths(&report, "exiting", 2, 2);
}

#[test]
fn a_function_that_would_see_our_variable_is_listed_as_skipped() {
    let report = python(
        "def names(a):
    if a: b = 1
    return sorted(locals())
assert names(1) == ['a', 'b']",
    );
    assert_eq!(function(&report, "names")["totals"]["paths"], json!(null));
    let reason = "the paths of `names`, since its variables are listed";
    assert_eq!(
        report["skipped"],
        json!([{ "path": "main.py", "line": 1, "reason": reason }])
    );
    assert_eq!(report["files"][0]["missed_lines"], json!([]));
}

#[test]
fn a_function_past_the_limits_keeps_its_other_figures() {
    let ifs = "    if a: pass\n".repeat(200);
    let chain = "    elif a: pass\n".repeat(1200);
    let source = format!("def wide(a):\n{ifs}def deep(a):\n    if a: pass\n{chain}");
    let project = crate::support::Project::with(&[("lib.py", &source), ("main.py", "x = 1")]);
    project.covlens("run --paths -- python main.py").exits(0);
    let report = project.json("report lib.py");
    assert_eq!(function(&report, "wide")["complexity"], 201);
    let reasons = [0, 1].map(|it| report["skipped"][it]["reason"].as_str().unwrap());
    let expected = [
        "the paths of `wide`, since it has more than 10000",
        "the paths of `deep`, since it is nested too deeply",
    ];
    assert_eq!(reasons, expected);
}
