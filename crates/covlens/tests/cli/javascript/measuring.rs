//! What counts as a line, a branch, a condition and a function.

use serde_json::{Value, json};

use super::project;

/// The report on a program that is run as it stands.
fn measured(flags: &str, program: &str) -> Value {
    let project = project(&[("main.js", program)]);
    project
        .covlens(&format!("run {flags} -- node main.js"))
        .exits(0);
    project.json("report main.js")["files"][0].clone()
}

fn missed_branches(program: &str) -> Vec<String> {
    let file = measured("", program);
    let branches = file["missed_branches"].as_array().unwrap().iter();
    branches
        .map(|it| format!("{} {}", it["line"], it["arm"].as_str().unwrap()))
        .collect()
}

#[test]
fn a_statement_after_one_that_throws_is_missed() {
    let file = measured(
        "",
        "try {\n  null.x;\n  console.log(1);\n} catch {\n  0;\n}",
    );
    assert_eq!(file["covered_lines"], json!([1, 2, 5]));
    assert_eq!(file["missed_lines"], json!([3]));
}

#[test]
fn each_way_out_of_a_decision_is_a_branch() {
    let program = "\
let n = 1;
if (n) n = 1;
n = n ? 1 : 2;
for (const x of []) n++;
while (n) break;
outer: for (const x of [1]) for (;;) break outer;
for (const x of [1]) switch (x) { default: break; }
switch (n) {
  case 1: n++;
  case 2: n++;
}
switch (n) { case 0: }";
    let expected = [
        "2 false",
        "3 false",
        "4 entered",
        "5 finished",
        "6 finished",
        "8 matched the case at line 10",
        "8 without a match",
        "12 matched the case at line 12",
    ];
    assert_eq!(missed_branches(program), expected);
}

#[test]
fn each_operand_is_a_condition() {
    let file = measured("", "let a = 0 && 1 || (2 ?? 3);\na ||= 4;");
    assert_eq!(
        file["totals"]["conditions"],
        json!({"covered": 3, "total": 6})
    );
}

#[test]
fn functions_are_named_after_their_place() {
    let program =
        "class A { m() {} }\nconst f = () => 1;\nexports.o = { g() { [].map(() => 0); } };\nf();";
    let file = measured("", program);
    let functions = file["functions"].as_array().unwrap().iter();
    let seen: Vec<_> = functions
        .map(|it| json!([it["name"], it["covered"]]))
        .collect();
    let expected = json!([
        ["A.m", false],
        ["f", true],
        ["g", false],
        ["g.<anonymous>", false]
    ]);
    assert_eq!(json!(seen), expected);
}

#[test]
fn counts_include_what_runs_at_exit() {
    let program = "const f = () =>\n  1;\nfor (let i = 0; i < 5; i++) f();\nprocess.on('exit', f);";
    let file = measured("--counts", program);
    assert_eq!(file["line_counts"][1], json!({"line": 2, "count": 6}));
}

#[test]
fn comments_of_every_tool_leave_code_out() {
    let program = "\
const no = false;
/* istanbul ignore next */
function a() {
  return 1;
}
/* istanbul ignore if */
if (no) {
  a();
}
/* istanbul ignore else */
if (!no) 1; else a();
/* c8 ignore next 2 */
if (no) a();
if (no) a();
/* v8 ignore start */
if (no) a();
/* v8 ignore stop */
if (no) a(); // covlens: ignore
// covlens: ignore
if (no) a();
no && /* istanbul ignore next */ a();
if (no)
  a();";
    let file = measured("", program);
    assert_eq!(file["covered_lines"], json!([1, 7, 11, 21, 22]));
    assert_eq!(file["missed_lines"], json!([23]));
    assert_eq!(
        file["totals"]["branches"],
        json!({"covered": 1, "total": 2})
    );
    assert_eq!(file["missed_conditions"], json!([]));
}

#[test]
fn files_that_cannot_be_read_are_listed_with_the_cause() {
    let nested = |depth| format!("{}1{}", "(\n".repeat(depth), ")".repeat(depth));
    let project = project(&[
        ("main.js", "console.log(1);"),
        ("broken.js", "\nlet = = 1;"),
        ("chain.js", &("a ||\n".repeat(50_000) + "a")),
        ("deep.js", &nested(100_000)),
        ("deeper.js", &nested(2_000_000)),
        ("flow.js", "// @flow\nfunction f(x: ?number) {}"),
    ]);
    project.covlens("run -- node main.js").exits(0);
    let report = project.json("report");
    let skipped = report["skipped"].as_array().unwrap();
    let causes = ["syntax error", "nested", "nested", "nested", "Flow"];
    assert_eq!(skipped.len(), causes.len(), "{skipped:?}");
    for (skip, cause) in skipped.iter().zip(causes) {
        assert!(skip["reason"].as_str().unwrap().contains(cause), "{skip}");
    }
    assert_eq!(skipped[0]["line"], 2);
}

#[test]
fn ignored_lines_do_not_hide_the_else_that_follows_them() {
    let program = "\
/* c8 ignore start */
if (process.env.UNSET) {
  console.log(1);
}
/* c8 ignore stop */
else if (process.env.UNSET) {
  console.log(2);
}";
    let file = measured("", program);
    assert_eq!(
        (&file["covered_lines"], &file["missed_lines"]),
        (&json!([6]), &json!([7]))
    );
}

#[test]
fn a_module_still_finds_the_named_exports_of_a_compiled_file() {
    let library = "\
var inner = require('./inner.cjs');
Object.defineProperty(exports, 'renamed', { enumerable: true, get: function () { return inner.x; } });
Object.keys(inner).forEach(function (key) {
  if (key === 'default' || key === '__esModule') return;
  exports[key] = inner[key];
});";
    let main = "import { renamed, x } from './lib.cjs';\nconsole.log(renamed + x);";
    for tools in super::ALL_TOOLS {
        let files = [
            ("inner.cjs", "exports.x = 21;"),
            ("lib.cjs", library),
            ("main.mjs", main),
        ];
        super::project_on(tools, &files)
            .covlens("run -- node main.mjs")
            .exits(0)
            .prints("42");
    }
}
