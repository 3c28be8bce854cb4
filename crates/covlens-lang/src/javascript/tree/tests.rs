use covlens_model::{Block, ContentHash, Node};

use crate::Language;
use crate::javascript::JavaScript;

fn tree(source: &str) -> Block {
    JavaScript.syntax("tsx", source.as_bytes()).expect(source)
}

fn hashes(source: &str) -> Vec<ContentHash> {
    tree(source).nodes.iter().map(|node| node.whole).collect()
}

#[test]
fn layout_does_not_change_a_hash() {
    for (before, after) in [
        ("f('a', [1,], {b: 2,},)", "f(\"a\", [1], { 'b': 2 });"),
        (
            "\u{feff}'use strict'\r\nf(`a\r\nb${c}`)",
            "\"use strict\";\nf(`a\nb${ c }`);;",
        ),
        (
            "x = ((a * b)) + (c); new A",
            "x = a * b + c; /* why */ new A()",
        ),
        (
            "f = x => ({x}); g = () => (a, b)",
            "f = (x) => ({ x });\ng = () => (\na, b\n)",
        ),
        (
            "x = 0XAB + 1.50 + .5 + 0XFn + /a/ig",
            "x = 0xab + 1.5 + 0.5 + 0xfn + /a/gi",
        ),
        (
            "if (a) b; else if (c) d",
            "if (a) {\n  b;\n} else if (c) {\n  d;\n}",
        ),
        (
            "switch(a){case 1:case 2:b}",
            "switch (a) {\n  case 1:\n  case 2:\n    b;\n}",
        ),
        (
            "class A { a = 1\n b() {}; static {c} }",
            "class A { a = 1; b() {} static { c; } }",
        ),
        (
            "type A = {a: 1, b: (2)} | 'c'",
            "type A =\n  | { a: 1; b: 2 }\n  | \"c\";",
        ),
        (
            "<a b='c'>d e<f/></a>",
            "(\n<a b=\"c\">\n  d\n  e\n  {/* g */}\n  <f />\n</a>\n);",
        ),
        ("/** @jsx h */ a", "/**\r\n * @jsx h\r\n */\na"),
    ] {
        assert_eq!(hashes(before), hashes(after), "{before}");
    }
}

#[test]
fn meaning_changes_a_hash() {
    for (before, after) in [
        ("[a, b]", "[a, , b]"),
        ("[a,]", "[a,,]"),
        ("const [, a] = b", "const [a] = b"),
        ("[, a] = b", "[a, ,] = b"),
        ("for (;a;);", "for (a;;);"),
        ("for (;a;);", "for (;;a);"),
        ("function f() { return\na }", "function f() { return a }"),
        ("a\n;(b)", "a\n(b)"),
        ("a\n++\nb", "a++\nb"),
        ("`a b`", "`a  b`"),
        ("'use strict'", "('use strict')"),
        ("'use strict'", "'use\\x20strict'"),
        ("(a + b) * c", "a + b * c"),
        ("(a?.b).c", "a?.b.c"),
        ("new (a())()", "new a()()"),
        ("f((a, b))", "f(a, b)"),
        ("() => a", "() => { a }"),
        ("() => ({})", "() => {}"),
        ("import a from 'b'", "import { a } from 'b'"),
        ("x = 'a'", "x = a"),
        ("x = '\\ud800'", "x = '\\ud801'"),
        ("x = { a: 1 }", "x = { [a]: 1 }"),
        ("x = { ['a']: 1 }", "x = { [a]: 1 }"),
        ("if (a) { b } c", "if (a) { b; c }"),
        ("if (a) { if (b) c } else d", "if (a) if (b) c; else d"),
        ("class A { get\na() {} }", "class A { get; a() {} }"),
        ("<a>b <c/></a>", "<a>b\n<c/></a>"),
        ("<a>b</a>", "<a>{b}</a>"),
        ("a", "// @ts-nocheck\na"),
        ("a", "/** @jest-environment jsdom */ a"),
        ("import('a')", "import(/* webpackIgnore: true */ 'a')"),
        ("#!/bin/node\na", "#!/bin/node --flag\na"),
    ] {
        assert_ne!(hashes(before), hashes(after), "{before}");
    }
}

#[test]
fn a_node_starts_where_each_statement_of_the_outline_does() {
    let source = "@d export class A { a = (1); static { b() } c() { d: for (;;) break d } }
        const e = () => (f), g = async () => { if (h) i; else if (j) { k } };
        switch (l) { case 1: m; default: } namespace N { n() }
        try { o } catch { p } finally { q }";
    let tree = tree(source);
    let nodes = Node::with_descendants(&tree.nodes);
    let outline = JavaScript
        .instrument("tsx", source.as_bytes(), crate::Mode::Plain)
        .unwrap()
        .outline;
    assert_eq!(outline.statements.len(), 18);
    for statement in &outline.statements {
        let start = statement.span.start;
        assert!(nodes.iter().any(|it| it.span.start == start), "{start:?}");
    }
}

#[test]
fn bindings_follow_the_names_and_directives_of_a_function() {
    let bindings = |body: &str| tree(&format!("() => {{ {body} }}")).nodes[0].blocks[0].bindings;
    assert_eq!(
        bindings("let a = 1"),
        bindings("b(() => { var c }); const { a } = d")
    );
    for other in [
        "if (b) { var a }",
        "let a, b",
        "let a; function b() {}",
        "'use strict'; let a",
    ] {
        assert_ne!(bindings("let a"), bindings(other), "{other}");
    }
}

#[test]
fn only_a_plain_top_level_function_or_type_is_known_by_its_name() {
    let words = |source: &str| tree(source).nodes[0].known_by.clone();
    for source in [
        "function a() {}",
        "export const a = () => b()",
        "type a = 1",
        "export const enum a { b }",
    ] {
        assert_eq!(words(source), ["a"], "{source}");
    }
    for source in [
        "enum a { b }",
        "export default function a() {}",
        "const a = b(() => {})",
        "let a = () => 1, b = c()",
    ] {
        assert!(words(source).is_empty(), "{source}");
    }
}

#[test]
fn an_export_has_a_node_that_changes_only_with_its_name() {
    let export = |source: &str| {
        let mut nodes = tree(source).nodes.into_iter();
        nodes.find(|it| it.known_by.is_empty()).map(|it| it.whole)
    };
    assert_eq!(export("function a() {}"), None);
    assert_eq!(
        export("export function a() {}"),
        export("export function a(b) { c }")
    );
    assert_ne!(
        export("export function a() {}"),
        export("export function b() {}")
    );
}

#[test]
fn only_a_literal_title_without_focus_counts() {
    let title = |source: &str| tree(source).nodes[0].title.clone();
    for source in [
        "it('a', f)",
        "test.concurrent.skip(`a`, f)",
        "await t.test('a', f)",
    ] {
        assert_eq!(title(source).as_deref(), Some("a"), "{source}");
    }
    for source in [
        "it(`a${b}`, f)",
        "it.each(b)('a', f)",
        "it.only('a', f)",
        "test('a', { only: true }, f)",
        "describe('a', () => { fit('b', f) })",
        "pattern.test('a')",
        "test('set up the server', f)",
    ] {
        assert_eq!(title(source), None, "{source}");
    }
}

#[test]
fn a_root_hook_and_a_focused_test_are_for_all_tests() {
    let flags = |source: &str| -> Vec<bool> {
        let nodes = tree(source).nodes;
        nodes.iter().map(|it| it.is_for_all_tests).collect()
    };
    assert_eq!(
        flags("let a; if (b) before(f); it('c', f)"),
        [true, true, false]
    );
    assert_eq!(flags("let a; it.only('b', f)"), [false, true]);
    assert_eq!(
        flags("let a; describe('b', () => { before(f) })"),
        [false, false]
    );
}

#[test]
fn a_file_that_is_too_deep_has_no_tree() {
    let source = format!("{}{}", "[".repeat(1100), "]".repeat(1100));
    let thread = std::thread::Builder::new().stack_size(crate::STACK_BYTES);
    let tree = thread.spawn(move || JavaScript.syntax("js", source.as_bytes()));
    assert_eq!(tree.unwrap().join().unwrap(), None);
}
