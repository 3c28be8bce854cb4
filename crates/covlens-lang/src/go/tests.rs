use covlens_model::{Block, ContentHash, Node, Sharing};

use super::Go;
use crate::Language;

fn tree(source: &str) -> Block {
    Go.syntax("go", source.as_bytes()).expect(source)
}

fn hashes(source: &str) -> Vec<ContentHash> {
    tree(source).nodes.iter().map(|it| it.whole).collect()
}

fn in_function(body: &str) -> String {
    format!("package p\nfunc Example() {{\n{body}\n}}\n")
}

#[test]
fn layout_does_not_change_the_tree() {
    let rough = "\u{feff}//go:build a\r\n\r\npackage p;import(\"b\";\"a\")\r\n// Plain.\r\n\
        func f(a (int),)(int){if (a>0XF){g(`x\r\ny`,)};for ;a>0;{};for ;;{};\
        switch a{case 1:case 2:g();};return ((a))}";
    let tidy = "//go:build a\n\npackage p\n\nimport (\n\t\"a\"\n\t\"b\"\n)\n\n\
        func f(a int) int {\n\tif a > 0xF {\n\t\tg(`x\ny`)\n\t}\n\tfor a > 0 {\n\t}\n\tfor {\n\t}\n\
        \tswitch a {\n\tcase 1:\n\tcase 2: // Two.\n\t\tg()\n\t}\n\treturn a\n}\n";
    assert_eq!(hashes(rough), hashes(tidy));
}

#[test]
fn meaning_changes_the_tree() {
    let pairs = [
        ("_ = a[1:]", "_ = a[:1]"),
        ("for ; f(); {}", "for f(); ; {}"),
        ("for ; ; f() {}", "for f(); ; {}"),
        ("_ = \"a b\"", "_ = \"a  b\""),
        ("_ = `a\n`", "_ = `a \n`"),
        ("_ = (a + b) * c", "_ = a + b*c"),
        ("_ = (*T)(x)", "_ = *T(x)"),
        ("f(a, -b)", "f(a -b)"),
        ("f(a...)", "f(a)"),
        ("return\nf()", "return f()"),
        ("var c chan (<-chan int)", "var c chan<- chan int"),
        ("type T struct{ A; B }", "type T struct{ A B }"),
        ("if a { f() }; g()", "if a { f(); g() }"),
        (
            "switch { case a: f(); default: }",
            "switch { case a: default: f() }",
        ),
        ("L: f(); g()", "f(); L: g()"),
        (
            "f() // covlens: ignore\ng()",
            "f()\n// covlens: ignore\ng()",
        ),
        ("//line a.go:1\nf()", "f()"),
        ("// Output:\n// a", "// Output:\n// b"),
        ("// Output:\n// a", "// Output:\n\n// a"),
        ("// Output: a", "// Plain.\n// Output: a"),
        ("// Output: a", "// Output: a\n\n// Plain."),
    ];
    for (one, other) in pairs {
        let [first, second] = [one, other].map(|it| hashes(&in_function(it)));
        assert_ne!(first, second, "{one} and {other}");
    }
    let with_c = |code: &str| hashes(&format!("package p\n// {code}\nimport \"C\"\n"));
    let with_tag = |gap: &str| hashes(&format!("// +build a\n{gap}// Plain.\npackage p\n"));
    assert_ne!(with_tag("\n"), with_tag(""));
    assert_ne!(with_c("#define A 1"), with_c("#define A 2"));
}

#[test]
fn an_inert_import_counts_for_the_code_that_uses_it() {
    let file = |imports: &str, body: &str| {
        hashes(&format!(
            "package p\nimport ({imports})\nfunc f() {{}}\nfunc g() {{ {body} }}"
        ))
    };
    let (plain, using) = (file("", ""), file("\"errors\"", "errors.New(s)"));
    assert_eq!(plain[..2], using[..2]);
    assert_eq!(using.len(), 3);

    for imports in ["", "\"a.io/errors\"", "\"errors\"; \"errors\""] {
        assert_ne!(file(imports, "errors.New(s)"), using, "{imports}");
    }
    assert_ne!(file("\"errors\"", ""), plain);
    assert_ne!(file("\"image/png\"", "png.Decode(r)")[..2], plain[..2]);
}

#[test]
fn a_node_starts_where_each_statement_of_the_outline_does() {
    let source = in_function(
        "L: for { if a { f() } else if b { break L } else { { g(func() { h() }) } } }
        select { case <-c: f()\ndefault: }",
    );
    let tree = tree(&source);
    let nodes = Node::with_descendants(&tree.nodes);
    let outline = Go
        .instrument("go", source.as_bytes(), crate::Mode::Plain)
        .unwrap()
        .outline;
    assert_eq!(outline.statements.len(), 9);
    for statement in &outline.statements {
        assert!(nodes.iter().any(|it| it.span.start == statement.span.start));
    }
}

#[test]
fn only_plain_functions_are_known_by_name_and_only_tests_have_titles() {
    let tree = tree(
        "package p\nfunc init() {}\nfunc TestMain(m *M) {}\nfunc (T) TestM() {}\n\
        //export F\nfunc F() {}\nfunc Testify() {}\nfunc Test_a(t *T) {}\n\
        func Example() {}\nfunc ExampleF() {\n// Output:\n}\nfunc BenchmarkF(b *B) {}",
    );
    let names: Vec<_> = tree.nodes.iter().flat_map(|it| &it.known_by).collect();
    assert_eq!(
        names,
        ["Testify", "Test_a", "Example", "ExampleF", "BenchmarkF"]
    );
    let titles: Vec<_> = tree.nodes.iter().flat_map(|it| &it.title).collect();
    assert_eq!(titles, ["Test_a", "ExampleF"]);
}

#[test]
fn a_file_with_an_error_has_no_tree() {
    assert_eq!(Go.syntax("go", in_function("f(").as_bytes()), None);
}

#[test]
fn keepers_are_found() {
    let cases: &[(&str, &[&str])] = &[
        (
            "func f(a int) (b int) { var c int; d := 1; a, b, c, d, _ = g() }",
            &[],
        ),
        ("func (p *P) f() { p.position++ }", &[]),
        (
            "func f() { e := &E{}; e.value = g(); n := limit; n++ }",
            &[],
        ),
        (
            "func f() { e := table[k]; e.value = g() }",
            &["state value"],
        ),
        ("func f() { m := table; m[k] = g() }", &["state table"]),
        (
            "func (p *P) f() { if p.x == nil { p.elsewhere() } }",
            &["single "],
        ),
        ("func (p *P) f() { if p.x != nil { p.elsewhere() } }", &[]),
        ("func f() { total++ }", &["state total"]),
        ("func f() { if t == nil { t = g() } }", &["cache t"]),
        (
            "func (p *P) f() { if _, ok := p.m[k]; !ok { p.m[k] = g() } }",
            &["cache "],
        ),
        (
            "func (p *P) f() { v := p.m[k]; if v == nil { p.m[k] = g() } }",
            &["cache "],
        ),
        ("func f() { seen.LoadOrStore(k, g()) }", &["cache seen"]),
        (
            "func f() { atomic.StorePointer(&last, g()) }",
            &["state last"],
        ),
        ("func (p *P) get() { p.first.Do(p.fill) }", &["single "]),
        (
            "func (p *P) f() { if p.x == nil { p.x = g() } }",
            &["single "],
        ),
        (
            "func f(p *P) { if p.ok { return }; p.ok = g() }",
            &["single "],
        ),
        (
            "func (p *P) f() { if !p.ok || old() { p.load() } }; func (p *P) load() { p.ok = g() }",
            &["single "],
        ),
        (
            "func (p *P) f() { if p.x != nil { p.x() } }; func (p *P) set(x X) { p.x = x }",
            &[],
        ),
        (
            "func (p *P) f() { if err := g(); err != nil { p.err = err } }",
            &[],
        ),
        (
            "func n() *P { return &P{memo: M{}} }; func (p *P) f() { p.memo[k] = g() }",
            &["object memo"],
        ),
        (
            "func n() *P { return &P{memo: all} }; func (p *P) f() { p.memo[k] = g() }",
            &["cache memo"],
        ),
        (
            "var shared = P{}; func n() *P { return &P{} }; func (p *P) f() { p.memo[k] = g() }",
            &["cache memo"],
        ),
        (
            "var get = sync.OnceValue(func() int { return g() })",
            &["cache get"],
        ),
        ("var get = sync.OnceValue[int](g)", &["cache get"]),
        ("var spare = sync.Pool{New: g}", &["cache spare"]),
    ];
    for &(code, expected) in cases {
        let source = format!("package p\n{code}");
        let outline = Go
            .instrument("go", source.as_bytes(), crate::Mode::Plain)
            .unwrap()
            .outline;
        let found = outline.keepers.iter().map(|keeper| {
            let kind = match keeper.sharing {
                Sharing::SingleValue => "single",
                Sharing::PerObject { .. } => "object",
                Sharing::Unknown if keeper.is_cache => "cache",
                Sharing::Unknown | Sharing::Replaced => "state",
            };
            format!("{kind} {}", keeper.names.join(" "))
        });
        assert_eq!(found.collect::<Vec<_>>(), expected, "{code}");
    }
}

/// Generated state machines look like this. A walk of the function for each label takes minutes.
#[test]
fn a_function_may_have_thousands_of_labels() {
    let states = String::from_iter((0..5000).map(|it| format!("s{it}: f(); goto s{it}\n")));
    let source = in_function(&states);
    let instrumented = Go
        .instrument("go", source.as_bytes(), crate::Mode::Plain)
        .unwrap();
    assert_eq!(instrumented.outline.statements.len(), 10_000);
    let code = String::from_utf8(instrumented.code).unwrap();
    let probe = instrumented.outline.statements[9998].probe;
    // At the label, and before the jump to it.
    assert_eq!(code.matches(&format!("CovlensHit(#{probe})")).count(), 2);
}
