use covlens_model::{ContentHash, Node};

use super::Rust;
use crate::{Language, Mode, STACK_BYTES};

fn hashes(source: &str) -> Vec<ContentHash> {
    let tree = Rust.syntax("rs", source.as_bytes()).expect(source);
    tree.nodes.iter().map(|it| it.whole).collect()
}

/// Each as `old => new`.
fn edits(source: &str) -> Vec<String> {
    let edits = Rust.edits("rs", source.as_bytes()).unwrap();
    for edit in &edits {
        let edited = Rust.edited(source.as_bytes(), edit);
        assert!(Rust.syntax("rs", &edited).is_some(), "{edit:?}");
    }
    let wanted = edits.iter().filter(|it| it.skipped.is_none());
    let described = wanted.map(|it| {
        let old = &source[it.bytes.start as usize..it.bytes.end as usize];
        format!("{old} => {}", it.replacement)
    });
    described.collect()
}

#[test]
fn layout_does_not_change_the_tree() {
    let rough = "\u{feff}/// Prose.\r\nfn f(a:u8,)->u8{match a{0=>{g(\"x\r\ny\",)}_=>1,}}";
    let tidy = "fn f(a: u8) -> u8 {\n    match a {\n        0 => g(\"x\ny\"), // Zero.\n        _ => 1\n    }\n}\n";
    assert_eq!(hashes(rough), hashes(tidy));
}

#[test]
fn meaning_changes_the_tree() {
    let pairs = [
        ("fn f() { g() }", "fn f() { g(); }"),
        ("fn f() { (a,); }", "fn f() { (a); }"),
        ("type T = (u8,);", "type T = (u8);"),
        ("fn f() { let (a,) = b; }", "fn f() { let (a) = b; }"),
        ("fn f() { m!(a, b); }", "fn f() { m!(a b); }"),
        (
            "fn f() { if a { g(); } h(); }",
            "fn f() { if a { g(); h(); } }",
        ),
        (
            "/// ```\n/// a();\n/// ```\nfn f() {}",
            "/// ```\n/// b();\n/// ```\nfn f() {}",
        ),
        (
            "/// A\n#[derive(Parser)] struct S;",
            "/// B\n#[derive(Parser)] struct S;",
        ),
    ];
    for (one, other) in pairs {
        assert_ne!(hashes(one), hashes(other), "{one} and {other}");
    }
}

#[test]
fn a_node_starts_where_each_statement_of_the_outline_does() {
    let source = "fn f() { #[cfg(unix)] g(); let x = if a { 1 } else if b { 2 } else { 3 };\n\
                  match x { 0 => h(), _ => { for y in z { i(|| { j() }) } } } }";
    let outline = Rust
        .instrument("rs", source.as_bytes(), Mode::Plain)
        .unwrap()
        .outline;
    let tree = Rust.syntax("rs", source.as_bytes()).unwrap();
    let nodes = Node::with_descendants(&tree.nodes);
    assert_eq!(outline.statements.len(), 11);
    for statement in outline.statements {
        let start = statement.span.start;
        assert!(nodes.iter().any(|it| it.span.start == start), "{start:?}");
    }
}

#[test]
fn words_that_later_editions_reserve_are_names() {
    assert_eq!(
        hashes("fn gen(async: u8, dyn: u8) { try!(gen(async, dyn)); }").len(),
        1
    );
}

#[test]
fn deep_nesting_is_refused_and_long_lists_are_not() {
    let reason = |body: String| {
        let source = format!("fn f() {{ {body} }}");
        let read = move || {
            Rust.instrument("rs", source.as_bytes(), Mode::WithPaths)
                .err()
        };
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread
            .spawn(read)
            .unwrap()
            .join()
            .unwrap()
            .map(|it| it.reason)
    };
    for count in [5_000, 200_000] {
        for body in [
            "(".repeat(count),
            "!".repeat(count) + "a",
            "a + ".repeat(count) + "a",
        ] {
            assert_eq!(reason(body).unwrap(), "nested more than 1000 levels deep");
        }
    }
    assert_eq!(reason(format!("[{}];", "1, ".repeat(30_000))), None);
}

#[test]
fn results_are_emptied_by_their_declared_type() {
    let source = "fn a() -> io::Result<String> { if c() { return Ok(x); } Err(e) }\n\
                  fn b() -> Option<u8> { match y { A => None, B => z, C => todo!() } }\n\
                  fn c() -> &'static [u8] { w }\nfn d() -> bool { v.is_empty() }";
    let expected = [
        "c() => !c()",
        "return Ok(x); => if false { return Ok(x); }",
        "x => Default::default()",
        "z => None",
        "w => &[]",
        "v.is_empty() => !v.is_empty()",
    ];
    assert_eq!(edits(source), expected);
}

#[test]
fn an_edit_does_not_run_into_its_neighbours() {
    let source = "fn f() { let _ = (a as u8 <= b, c*-d, e/*p*/ / *f); if!g {} }";
    let expected = [
        "a as u8 <= => (a as u8) <",
        "<= => >",
        "* => / ",
        "-d => d",
        "/ => *",
        "!g =>  g",
    ];
    assert_eq!(edits(source), expected);
}

#[test]
fn what_is_not_worth_a_test_is_left_alone() {
    let source = "fn f(a: [u8; 2]) {\n\
        if v { debug!(\"{}\", 1 + 2); }\nlogger.info(\"text\");\n\
        let x = Vec::with_capacity(4);\nlet y = z.expect(\"why\");\nlet late;\nlate = x;\n\
        g(1); // covlens: no-mutate\n}\n\
        #[cfg(test)] mod tests { fn h() -> u8 { 1 + 2 } }";
    assert_eq!(edits(source), [""; 0]);
}
