//! Where a body has no braces, the edits for it and for its one statement share a range.

use serde_json::Value;

use super::javascript;

/// `$` stands for the body. An `else` that follows a bare `if` would change its owner.
const AROUND: [&str; 8] = [
    "if (ask()) $",
    "if (ask()) step(); else $",
    "while (ask()) $",
    "for (const item of items()) $",
    "do $ while (ask());",
    "label#: $",
    "switch (ask()) { case true: $ }",
    "try { $ } finally { step(); }",
];

const INNERMOST: [&str; 5] = [
    "step();",
    "return step();",
    "throw step();",
    "break outer;",
    "continue outer;",
];

const PRELUDE: &str = "\
let state = 1;
const step = () => (state = (state * 75 + 74) % 65537);
const ask = () => step() % 7 < 4;
function* items() { while (ask()) yield; }
function callOften(body) { for (let i = 0; i < 8; i++) try { body(); } catch {} }
";

/// Each function is on a line of its own, with every nesting of three statements among them.
fn program(braced: impl Fn(&str) -> String) -> String {
    let mut bodies = Vec::from(INNERMOST.map(str::to_owned));
    for depth in ["1", "2", "3"] {
        let nest =
            |body: &String| AROUND.map(|it| it.replace('#', depth).replace('$', &braced(body)));
        bodies = bodies.iter().flat_map(nest).collect();
    }
    let calls = bodies.iter().map(|body| {
        format!(
            "callOften(() => {{ outer: while (ask()) {} }});\n",
            braced(body)
        )
    });
    PRELUDE.to_owned() + &String::from_iter(calls)
}

#[test]
fn braces_make_no_difference_to_paths() {
    let with = javascript(&program(|body| format!("{{ {body} }}")));
    let without = javascript(&program(str::to_owned));

    assert!(with["totals"]["paths"]["covered"].as_u64().unwrap() > 5000);
    let functions = |report: &Value| report["files"][0]["functions"].as_array().unwrap().clone();
    assert_eq!(with["totals"]["functions"], without["totals"]["functions"]);
    for (one, other) in functions(&with).iter().zip(&functions(&without)) {
        let line = &one["line"];
        assert_eq!(one["totals"]["paths"], other["totals"]["paths"], "{line}");
    }
}
