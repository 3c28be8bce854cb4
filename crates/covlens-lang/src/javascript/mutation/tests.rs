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
