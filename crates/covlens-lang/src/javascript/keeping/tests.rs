use covlens_model::Keeper;

use crate::Language;
use crate::javascript::JavaScript;

fn keepers(source: &str) -> Vec<Keeper> {
    JavaScript
        .instrument("ts", source.as_bytes(), crate::Mode::Plain)
        .unwrap()
        .outline
        .keepers
}

#[test]
fn a_guarded_store_is_a_cache() {
    for source in [
        "let a; function f() { if (!a) a = g(); return a }",
        "let a; const f = () => (a ??= g())",
        "const a = new Map(); function f(k) { if (!a.has(k)) a.set(k, g()) }",
        "function f(k) { let v = a[k]; if (v === undefined) v = a[k] = g() }",
        "function f(k) { if (!(k in f.a)) f.a[k] = g() }",
        "class A { #a; f() { return this.#a || (this.#a = g()) } }",
        "class A { f() { if (this.a) return this.a; this.a = g() } }",
        "class A { f() { this.a = this.a || g() } }",
        "class A { f() { if (!this.done) this.load() } load() { this.done = true } }",
        "class A { f() { if (now() > this.end) { this.a = g(); this.end = now() + 1 } } }",
        "function outer() { let a; return () => { if (typeof a === 'undefined') a = g() } }",
        "let a, b; function f() { if (!b) ({ a, c: [b = 1] } = g()) }",
        "class A { get a() { return Object.defineProperty(this, 'a', { value: g() }).a } }",
        "function f(b) { b.forEach((k) => { a[k] ??= g() }) }",
        "it('a', () => {}); describe('b', () => { const c = memoize(() => g()) })",
        "const f = _.memoize((k) => g(k))",
        "const f = once(g); function g() { return 1 }",
        "class A { @Memoize() f() { return g() } }",
    ] {
        let found = keepers(source);
        assert!(
            found.iter().any(|it| it.is_cache && it.probe.is_some()),
            "{source}"
        );
    }
}

#[test]
fn a_module_keeps_what_a_function_adds_to_it() {
    let [keeper] = &keepers("const all = []; function f(a) { all.push(a) }")[..] else {
        panic!("not one keeper");
    };
    assert_eq!(keeper.names, ["all"]);
    assert!(!keeper.is_cache);
}

#[test]
fn locals_and_new_objects_keep_nothing() {
    for source in [
        "function f(a) { const b = {}; if (!b.c) b.c = a; a.push(b); for (let i = 0; ; i++); }",
        "class A { constructor() { this.a ??= 1 } }",
        "class A { f() { if (this.open) this.open = false } }",
        "function A() { this.a = this.a || 1 }",
        "function f(a) { a.b.forEach(function (k) { if (!a[k]) a[k] = g() }) }",
        "it('a', () => { const b = memoize(() => g()) })",
        "let a; a = 1; emitter.once('a', () => {})",
    ] {
        assert_eq!(keepers(source), [], "{source}");
    }
}
