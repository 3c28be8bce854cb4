use serde_json::json;

use super::{TWO_IFS, function, go, has_paths, javascript, missed_paths, python};
use crate::support::Project;

#[test]
fn two_ifs_have_six_paths_of_which_full_branch_coverage_may_miss_two() {
    let in_python = python(&format!("{TWO_IFS}grade(1, 1)\ngrade(0, 0)\n"));
    let in_javascript = javascript(
        "function grade(a, b) {
          if (a)
            console.log('a')
          if (b)
            console.log('b')
          return 0
        }
        grade(1, 1); grade(0, 0)",
    );
    let in_go = go("package main; func grade(a, b bool) int {
          if a {
            println('a') }
          if b {
            println('b') }
          return 0
        }
        func main() { grade(true, true); grade(false, false) }");
    for report in [in_python, in_javascript, in_go] {
        has_paths(&report, "grade", 4, 6);
        let branches = &function(&report, "grade")["totals"]["branches"];
        assert_eq!(*branches, json!({ "covered": 4, "total": 4 }));
        assert_eq!(
            missed_paths(&report, "grade"),
            [(1, 4, Some(6)), (4, 6, None)]
        );
    }
}

#[test]
fn a_loop_over_a_choice_an_if_and_a_statement_has_twelve() {
    let in_python = python(
        "def walk(items):
    for item in items:
        if item: print(1)
        else: print(2)
        if item: print(3)
        print(4)
    return 0
walk([1])",
    );
    let in_javascript = javascript(
        "function walk(items) {
          for (let i = 0; i < items.length; i++) {
            if (items[i]) console.log(1); else console.log(2)
            if (items[i]) console.log(3)
            console.log(4)
          }
          return 0
        }
        walk([1])",
    );
    let in_go = go("package main
        func walk(items ...bool) int {
          for _, item := range items {
            if item { println(1) } else { println(2) }
            if item { println(3) }
            println(4)
          }
          return 0
        }
        func main() { walk(true) }");
    for report in [in_python, in_javascript, in_go] {
        has_paths(&report, "walk", 4, 12);
    }
}

/// Each function is left at its first test by one activation, while another takes the other way.
#[test]
fn activations_that_take_turns_do_not_mix() {
    let in_python = python(
        "import asyncio, threading
def generator(a):
    if a: pass
    yield
    if a: pass
async def coroutine(a):
    if a: pass
    await asyncio.sleep(0)
    if a: pass
def threaded(a, barrier=threading.Barrier(2)):
    if a: pass
    barrier.wait()
    if a: pass
both = [generator(1), generator(0)]
for it in both + both: next(it, None)
async def main(): await asyncio.gather(coroutine(1), coroutine(0))
asyncio.run(main())
other = threading.Thread(target=threaded, args=[1])
other.start()
threaded(0)
other.join()",
    );
    let in_javascript = javascript(
        "function* generator(a) { if (a) {} yield; if (a) {} }
        async function coroutine(a) { if (a) {} await 0; if (a) {} }
        const both = [generator(1), generator(0)]
        for (const it of [...both, ...both]) it.next()
        coroutine(1); coroutine(0)",
    );
    let in_go = go("package main
        import \"sync\"
        var met, done sync.WaitGroup
        func threaded(a bool) { if a {}; met.Done(); met.Wait(); if a {} }
        func main() { met.Add(2); done.Go(func() { threaded(true) }); threaded(false); done.Wait() }");
    for name in ["generator", "coroutine"] {
        has_paths(&in_python, name, 4, 6);
        has_paths(&in_javascript, name, 4, 6);
    }
    has_paths(&in_python, "threaded", 4, 6);
    has_paths(&in_go, "threaded", 4, 6);
}

#[test]
fn a_path_that_an_exception_cuts_short_is_not_covered() {
    let in_python = python(
        "import contextlib
def block(n): return 1 / n
expression = lambda n: 1 / n
for it in block, expression:
    with contextlib.suppress(ZeroDivisionError): it(0)",
    );
    let source = "function block(n) { return n.x }
        const expression = (n) => n.x
        for (const it of [block, expression]) try { it(null) } catch {}";
    let newer = crate::javascript::project_on(crate::javascript::Tools::Newer, &[]);
    let in_typescript = super::measured(&newer, "node main.ts", source);
    let in_go = go("package main
        func block(n *int) (_ int, err error) { defer func() { recover() }(); return *n, nil }
        func main() { block(nil) }");
    has_paths(&in_python, "<lambda>", 0, 1);
    for report in [javascript(source), in_typescript] {
        has_paths(&report, "expression", 0, 1);
        has_paths(&report, "block", 0, 1);
    }
    has_paths(&in_python, "block", 0, 1);
    has_paths(&in_go, "block", 0, 1);
}

#[test]
fn the_report_has_three_ratios_and_says_how_to_take_each_missed_path() {
    let source = format!("{TWO_IFS}grade(1, 1)\ngrade(0, 0)\n");
    let project = Project::with(&[("main.py", &source)]);
    (project.covlens("run --paths -- python main.py")).says("branches 100.0%, paths 66.6%.");
    let ratios = "TER1 (statements) 100.0% (8/8), TER2 (branches) 100.0% (4/4), \
                  TER3 (paths) 66.6% (4/6).";
    project.covlens("report").prints(ratios).prints("Paths");
    project
        .covlens("report --format markdown")
        .prints("| 66.6% (4/6) |");
    project.covlens("report main.py").prints(
        "  grade (line 1): 2 of 6
    1-4 -> 6    on entry, the condition at line 2 is true, then the condition at line 4 is false
    4-6 -> out  after the condition at line 2 is false, the condition at line 4 is true, then line 6 returns
",
    );

    project.covlens("run -- python main.py").exits(0);
    let report = project.json("report main.py");
    assert_eq!(report["totals"]["paths"], json!(null));
    assert_eq!(report["files"][0]["missed_paths"], json!(null));
}
