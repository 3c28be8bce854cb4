use serde_json::{Value, json};

use super::{function, go, javascript, python};
use crate::support::Project;

fn complexities<const N: usize>(report: &Value, names: [&str; N]) -> [u64; N] {
    names.map(|name| function(report, name)["complexity"].as_u64().unwrap())
}

#[test]
fn every_fork_adds_one_in_python() {
    let report = python(
        "def straight(): pass
def choices(a, b):
    if a and b or a: pass
    elif b: pass
    else: return 1 if a else 2
def loops(a):
    while True:
        for b in f'{[c for c in a if c]}': pass
def others(a):
    assert a
    try:
        match a:
            case 1: pass
            case _: return lambda: a or 1
    except KeyError: pass
    except OSError: pass
if straight: pass",
    );
    let names = ["straight", "choices", "loops", "others", "others.<lambda>"];
    assert_eq!(complexities(&report, names), [1, 6, 5, 5, 2]);
    assert_eq!(report["files"][0]["complexity"], 20);
}

#[test]
fn every_fork_adds_one_in_javascript() {
    let report = javascript(
        "function choices(a, b) { a ??= b; if (a && b) return a ? 1 : 2 }
        function loops(a) { for (;;) do { for (const b of a); } while (a) }
        function others(a) { try { switch (a) { case 1: case 2: default: } } catch {} }",
    );
    assert_eq!(
        complexities(&report, ["choices", "loops", "others"]),
        [5, 4, 4]
    );
}

#[test]
fn every_fork_adds_one_in_go() {
    let report = go("package main
        func choices(a, b bool) { if a && (b || a) {} else if b {} }
        func loops(a []int) { for { for range a {} } }
        func others(a int, c chan int) { switch a { case 1, 2: case 3: }; select { case <-c: } }
        func main() {}");
    assert_eq!(
        complexities(&report, ["choices", "loops", "others"]),
        [5, 3, 4]
    );
}

#[test]
fn complex_functions_with_little_coverage_are_the_riskiest() {
    let body = "    if a == 1: return 1\n".repeat(5);
    let source = format!(
        "def tested(a):\n    return {}a\ndef untested(a):\n{body}tested(1)\n",
        "a or ".repeat(11)
    );
    let project = Project::with(&[("main.py", &source)]);
    project.covlens("run -- python main.py").exits(0);

    let riskiest = json!([{
        "path": "main.py",
        "name": "untested",
        "line": 3,
        "totals": {
            "statements": { "covered": 0, "total": 10 },
            "branches": { "covered": 0, "total": 10 },
            "paths": null,
        },
        "complexity": 6,
        "crap": 42.0,
    }]);
    assert_eq!(project.json("report")["riskiest_functions"], riskiest);
    project
        .covlens("report")
        .prints("untested  main.py:3           6  42.0");
    assert_eq!(
        project.covlens("report --functions").stdout,
        "\
Function  Place      Complexity  CRAP    Statements     Branches
untested  main.py:3           6  42.0   0.0% (0/10)  0.0% (0/10)
tested    main.py:1          12  12.0  100.0% (1/1)            -
"
    );
}

#[test]
fn an_imported_report_has_no_complexity() {
    let report = "SF:lib.c\nFN:1,f\nFNDA:0,f\nDA:1,0\nend_of_record\n";
    let project = Project::with(&[("lib.c", "int f() { return 1; }\n"), ("lcov.info", report)]);
    project.covlens("import lcov.info").exits(0);
    let report = project.json("report lib.c");
    assert_eq!(report["files"][0]["complexity"], json!(null));
    assert_eq!(function(&report, "f")["crap"], json!(null));
    project
        .covlens("report --functions")
        .says("lack complexity");
}
