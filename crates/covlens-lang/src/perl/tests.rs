use covlens_model::Outline;

use super::Perl;
use crate::{Language, Mode, STACK_BYTES};

fn outline(source: &str, mode: Mode) -> Outline {
    Perl.instrument("pm", source.as_bytes(), mode)
        .unwrap()
        .outline
}

fn statement_lines(source: &str) -> Vec<u32> {
    let statements = outline(source, Mode::Plain).statements;
    statements.iter().map(|it| it.line).collect()
}

#[test]
fn declarations_and_versions_are_no_statements() {
    let source =
        "package A;\nuse strict;\nour $VERSION = 1;\nsub f {\nno strict;\n{\ng();\n}\n}\n1;";
    assert_eq!(statement_lines(source), [2, 7, 10]);
}

#[test]
fn blocks_in_expressions_have_statements_unless_they_may_be_data() {
    let source =
        "map {\nf($_)\n} sort {\n$a <=> $b\n} @{\n$list\n}, do {\ng()\n}, map {\n{ %$_ }\n} 1;";
    assert_eq!(statement_lines(source), [1, 2, 8]);
}

#[test]
fn functions_are_named_by_those_around_them_and_constants_are_none() {
    let source = "sub PI () { 3.14 } sub now () { $clock->() } sub f { sub { 1 } }\nDESTROY { }";
    let functions = outline(source, Mode::Plain).functions;
    let names = Vec::from_iter(functions.iter().map(|it| &*it.name));
    assert_eq!(names, ["now", "f", "f.<sub>", "DESTROY"]);
}

#[test]
fn a_jump_that_paths_cannot_follow_leaves_the_sub_without_them() {
    for body in [
        "for (@_) { f() or do { next } }",
        "{ redo }",
        "goto END",
        "last",
    ] {
        let flows = outline(&format!("sub f {{ {body} }}"), Mode::WithPaths)
            .flows
            .unwrap();
        assert_eq!(
            (flows.measured.len(), flows.skipped.len()),
            (0, 1),
            "{body}"
        );
    }
}

#[test]
fn a_closing_bracket_that_the_parser_makes_up_is_an_error() {
    for source in ["f(1;\ng();", "sub f {\nsub g { 1 }", "my $x = [1;"] {
        assert!(
            Perl.instrument("pm", source.as_bytes(), Mode::Plain)
                .is_err(),
            "{source}"
        );
    }
}

#[test]
fn deep_nesting_is_refused() {
    let check = || {
        for (opening, closing) in [
            ("(", ")"),
            ("[", "]"),
            ("{", "}"),
            ("if (1) {", "}"),
            ("!", ""),
        ] {
            let source = format!("{}1{};", opening.repeat(50_000), closing.repeat(50_000));
            let refusal = Perl.instrument("pm", source.as_bytes(), Mode::Plain).err();
            assert!(refusal.unwrap().reason.contains("nested"), "{opening}");
        }
    };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(check).unwrap().join().unwrap();
}

#[test]
fn damaged_source_causes_no_panic() {
    let whole = "sub f {\n  L: for my $x (@_) { last L if $x ? <<A : /b/; } # é\ntext\nA\n  \
                 do { g($_[0] // 1) } until h { 1 };\n  if (1) { } elsif (2) { die 3 or return }\n}\n";
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let mut source = whole.as_bytes().to_vec();
        let start = random.usize(..source.len());
        source.drain(start..source.len().min(start + random.usize(..6)));
        if let Ok(instrumented) = Perl.instrument("pm", &source, Mode::WithPaths) {
            assert!(instrumented.outline.is_consistent());
            assert!(Perl.syntax("pm", &source).is_some());
            assert!(Perl.tokens("pm", &source).is_ok());
            assert_eq!(
                Perl.edits("pm", &source).is_ok(),
                str::from_utf8(&source).is_ok()
            );
        }
    }
}
