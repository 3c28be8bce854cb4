use std::io::Write;
use std::process::{Command, Stdio};

use crate::Language;
use crate::javascript::JavaScript;

/// The text of each mutant, all of which must parse, as must the switched code.
fn mutants(extension: &str, source: &str) -> Vec<String> {
    let edits = JavaScript.edits(extension, source.as_bytes()).unwrap();
    let numbered: Vec<_> = (0..).zip(&edits).collect();
    let switched = JavaScript.switched(extension, source.as_bytes(), &numbered);
    assert_eq!(switched.numbers.len(), edits.len());

    let tried = edits.iter().filter(|edit| edit.skipped.is_none());
    let texts: Vec<_> = tried
        .map(|it| JavaScript.edited(source.as_bytes(), it))
        .collect();
    for text in texts.iter().chain([&switched.code]) {
        let shown = String::from_utf8_lossy(text);
        assert!(JavaScript.syntax(extension, text).is_some(), "{shown}");
    }
    texts
        .into_iter()
        .map(|it| String::from_utf8(it).unwrap())
        .collect()
}

#[track_caller]
fn assert_mutants(source: &str, expected: &[&str]) {
    assert_eq!(mutants("tsx", source), expected);
}

#[test]
fn a_comparison_is_moved_and_negated_but_not_also_inverted() {
    assert_mutants("if (a < b) {}", &["if (a <= b) {}", "if (a >= b) {}"]);
    assert_mutants("let f = () => a == b", &["let f = () => a != b"]);
    assert_mutants("if (!a) {}", &["if (a) {}"]);
    assert_mutants("if (a in b) {}", &["if (!(a in b)) {}"]);
}

#[test]
fn a_chain_of_logical_operators_keeps_its_grouping() {
    let prefixed = |texts: [&str; 2]| texts.map(|it| format!("let x = {it}"));
    let cases = [
        ("a && b && c", ["(a || b) && c", "a && b || c"]),
        ("a || b || c", ["(a || b) && c", "a && b || c"]),
        ("a ?? b ?? c", ["(a && b) ?? c", "(a ?? b) && c"]),
    ];
    for (chain, expected) in cases {
        assert_eq!(
            mutants("js", &format!("let x = {chain}")),
            prefixed(expected)
        );
    }
}

#[test]
fn a_replacement_does_not_merge_with_its_neighbours() {
    assert_mutants(
        "let f = () => () => {}\n[a]",
        &["let f = () => undefined;\n[a]", "let f = () => () => {}\n;"],
    );
    assert_mutants("let x = a+-b", &["let x = a- -b"]);
    assert_mutants("let x = a*/b/", &["let x = a/ /b/"]);
    assert_mutants(
        "function f(){return(a)}",
        &["function f(){return undefined}"],
    );
    assert!(
        mutants("js", "let x = y\na && b && c").contains(&"let x = y\n;(a || b) && c".to_owned())
    );
}

#[test]
fn a_returned_value_is_negated_or_emptied_by_its_kind() {
    let cases = [
        ("() => a.some(b)", "() => !a.some(b)"),
        ("(): boolean => a", "(): boolean => !a"),
        ("() => [a]", "() => []"),
        ("() => ({ a })", "() => ({})"),
        ("() => <p />", "() => null"),
        ("() => a", "() => undefined"),
    ];
    for (function, expected) in cases {
        assert_mutants(
            &format!("let f = {function}"),
            &[&format!("let f = {expected}")],
        );
    }
}

#[test]
fn statements_and_calls_are_removed() {
    assert_mutants("for (a of b) c.sort();", &["for (a of b) {}"]);
    assert_mutants("a += b;", &[";", "a -= b;"]);
    assert_mutants(
        "let a = b.trim(), c = d?.e.trim()",
        &["let a = b, c = d?.e.trim()"],
    );
}

#[test]
fn constants_change_whatever_the_line_ends_and_letters() {
    assert_mutants(
        "\u{feff}let é = 'ü',\r\n b = [``, 1, true]",
        &[
            "\u{feff}let é = '',\r\n b = [``, 1, true]",
            "\u{feff}let é = 'ü',\r\n b = [`covlens`, 1, true]",
            "\u{feff}let é = 'ü',\r\n b = [``, 2, true]",
            "\u{feff}let é = 'ü',\r\n b = [``, 1, false]",
        ],
    );
}

#[test]
fn what_is_not_worth_a_test_or_changes_nothing_is_left_out() {
    let source = "'use strict';
        import a from 'a';
        const b = require('b'), c = Symbol('c'), d = { 'key': a['name'] }, e = void 0;
        const f = new TypeError('no ' + a), g = <p title='text' />;
        type T = 'a' | 1; enum E { A = 1 } declare const h = 1;
        console.log('x', a + 1); logger?.debug(`y`);
        exports.b = b;
        class A extends B { constructor() { super(); return; } }
        for (const x of a) { continue; }
        switch (a) { default: break; }
        if (import.meta.vitest) { it('works', a); }";
    assert_mutants(source, &[]);
    assert_mutants("let a = b * 1", &["let a = b * 2"]);
}

#[test]
fn comments_for_coverage_and_for_mutation_skip_edits() {
    let source = "/* istanbul ignore next */\nfunction f() { a(); }\nb(); // covlens: no-mutate\n";
    assert_mutants(&format!("{source}c();"), &[&format!("{source};")]);
}

/// Without semicolons, and with operands that show when and how often they are evaluated.
const TRICKY: &str = "
let seen = []
const see = (value) => { if (seen.push(value) > 200) throw 'endless'; return value }
const boxed = (n) => ({ valueOf: () => see(n) })
class Box {
  size = 1 + see(2);
  ['key'] = true
  static { see(this.name.trim()) }
  *values(step = 2) { for (let i = 0; see(i) < 4; i += step) if (yield i * 0) continue; else see(i) }
}
let count = 0
see(0) || see(1) && see(2) || see(3)
see(null) ?? see(0) ?? see(4)
see(1) && see(0) && see(5)
count++
;[boxed(1) <= boxed(1), see('a') < see('b'), see(3) > see(1), 1 / (see(0) - see(0))].map(see)
outer: do { for (const value of new Box().values()) if (!value) break outer } while (see(count--) > 0)
const holder = { get list() { return see([' b', 'a']) }, self() { return this === holder } }
see(holder.list.slice(1).sort()[0]?.toUpperCase())
see((holder.missing || holder.self)())
see(!see(count) ? `${count % 2}` : -count)
try { see(1n + see(1)) } catch (error) { see(error instanceof TypeError) }
switch (see(2)) { case 2: see(count *= 3); break; default: throw count }
";

/// Takes the switched code and then each mutant, with a NUL between them.
const COMPARISON: &str = "
const [switched, ...mutants] = fs.readFileSync(0, 'utf8').split('\\0');
const outcome = (text, COVLENS_CONNECTION) => {
  const wrapped = `try { ${text}\\n;seen } catch (error) { error.name ?? error }`;
  return util.inspect(vm.runInNewContext(wrapped, { COVLENS_CONNECTION }), { maxArrayLength: null });
};
const infected = new Set();
const plain = outcome(switched, (n, differs = true) => void (differs && infected.add(n)));
assert.equal(plain, outcome(mutants.pop()));
mutants.forEach((text, number) => {
  assert.equal(outcome(switched, (n) => n === number), outcome(text), text);
  assert.ok(infected.has(number) || outcome(text) === plain, text);
});
";

#[test]
fn a_switch_does_what_its_edit_does_and_nothing_unless_it_reports_a_difference() {
    let mut edits = JavaScript.edits("js", TRICKY.as_bytes()).unwrap();
    // The first two lines only keep the trace.
    edits.retain(|edit| edit.span.start.line > 3);
    assert!(edits.len() > 80);
    let numbered: Vec<_> = (0..).zip(&edits).collect();
    let mut texts = vec![JavaScript.switched("js", TRICKY.as_bytes(), &numbered).code];
    texts.extend(
        edits
            .iter()
            .map(|it| JavaScript.edited(TRICKY.as_bytes(), it)),
    );
    texts.push(TRICKY.into());

    let mut node = Command::new("node");
    let node = node.args(["-e", COMPARISON]).stdin(Stdio::piped());
    let mut node = node.spawn().unwrap();
    let input = node.stdin.take();
    input.unwrap().write_all(&texts.join(&0)).unwrap();
    assert!(node.wait().unwrap().success());
}
