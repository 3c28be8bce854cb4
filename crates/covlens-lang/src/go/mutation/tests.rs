use covlens_model::Mutator;

use super::{edits, switched};
use crate::Language;
use crate::go::Go;

/// The line of each edit by one of these mutators, as it reads afterwards.
fn lines_after(mutators: &[Mutator], declarations: &str) -> Vec<String> {
    let source = format!("package p\n{declarations}\n");
    let mut found = edits(source.as_bytes()).unwrap();
    found.retain(|it| mutators.is_empty() || mutators.contains(&it.mutator));
    let lines = found.iter().map(|edit| {
        let edited = Go.edited(source.as_bytes(), edit);
        assert!(Go.syntax("go", &edited).is_some(), "{edit:?}");
        let text = String::from_utf8(edited).unwrap();
        let line = text.lines().nth(edit.span.start.line as usize - 1);
        line.unwrap().trim().to_owned()
    });
    lines.collect()
}

const REMOVALS: [Mutator; 2] = [Mutator::RemovedCall, Mutator::RemovedStatement];

#[test]
fn each_condition_is_negated_once() {
    let code = "func f() {\nif a < b {}\nif !ok {}\nfor a && g() {}\nswitch {\ncase!(a == b):\n}}";
    let expected = [
        "if a <= b {}",
        "if a >= b {}",
        "if ok {}",
        "for !(a && g()) {}",
        "for a || g() {}",
        "case!(a != b):",
    ];
    assert_eq!(lines_after(&[], code), expected);
}

#[test]
fn a_new_operator_does_not_fuse_with_its_operand() {
    let expected = [
        "var v = a< -b/c",
        "var v = a> -b/c",
        "var v = a<=b/c",
        "var v = a<=-b*c",
    ];
    assert_eq!(lines_after(&[], "var v = a<=-b/c"), expected);
    assert_eq!(lines_after(&[], "var v = a**p"), ["var v = a/ *p"]);
}

#[test]
fn a_removal_keeps_variables_imports_and_labels_in_use() {
    let code = r#"import ("os"; "sort")
        func f(p int) {
            a, b, _ := g()
            use(a, b, p)
            b = 1
            if a := h(); a { a = b }
            _ = sort.Ints(all)
            os.Exit(p)
            os.Chdir(p)
            L: for {
                continue L
            }
        }"#;
    let expected = [
        "_ = a",
        "",
        "if a := h(); a {  }",
        "if false { _ = sort.Ints(all) }",
        "",
        "",
        "if false { continue L }",
    ];
    assert_eq!(lines_after(&REMOVALS, code), expected);
}

#[test]
fn a_result_is_emptied_to_the_zero_of_its_type() {
    let code = "func f() (a, b int, c Kind, d error) {\nreturn a, 1, c, nil\n}
        func g() (Point, bool) {\nreturn Point{x}, done\n}
        func h() []int {\nall := list()\nreturn all\n}";
    let expected = [
        "return 0, 1, c, nil",
        "return a, 1, *new(Kind), nil",
        "return Point{}, done",
        "return Point{x}, !done",
        "_ = all; return nil",
    ];
    assert_eq!(
        lines_after(&[Mutator::EmptiedReturn, Mutator::NegatedReturn], code),
        expected
    );
}

#[test]
fn what_is_equivalent_or_cannot_build_or_only_logs_is_left_alone() {
    let code = r#"import "log"
        const (A = iota + 1; format = "%d";)
        type T struct { a [4]int `tag:""` }
        var all, most = make([]int, n, 8), byte(255)
        var text, err = prefix + name + string(r), errors.New("no" + reason)
        var same, each = x * one, strings.Replace(s, a, b, -1)
        func f() {
            if verbose { log.Printf("%d", n + 1) }
            _ = unused
            for range all { continue }
            switch x { case A: break }
            return
        }
        func g() int { panic("unreachable") }"#;
    let expected = ["var same, each = x / one, strings.Replace(s, a, b, -1)"];
    assert_eq!(lines_after(&[], code), expected);
}

#[test]
fn comments_skip_a_statement_with_its_block() {
    let source = "\u{feff}package p\r\nfunc f() {\r\n// covlens: no-mutate\r\nif é {\r\ng()\r\n}\r\n\
        for é { // covlens: ignore\r\ng()\r\n}\r\ng()\r\n}\r\n";
    let found = edits(source.as_bytes()).unwrap();
    let skipped = found
        .iter()
        .map(|it| (it.span.start.line, it.skipped.is_some()));
    assert_eq!(
        Vec::from_iter(skipped),
        [(4, true), (5, true), (7, true), (8, true), (10, false)]
    );
}

#[test]
fn constants_and_files_for_cgo_get_no_switches() {
    let switched_lines = |source: &str| {
        let found = edits(source.as_bytes()).unwrap();
        let numbered: Vec<_> = (0..).zip(&found).collect();
        let numbers = switched(source.as_bytes(), &numbered).numbers;
        Vec::from_iter(numbers.iter().map(|&it| found[it as usize].span.start.line))
    };
    assert_eq!(switched_lines("package p\nconst c = 1\nvar v = 1"), [3]);
    assert_eq!(switched_lines("package p\nimport \"C\"\nvar v = 1"), [0; 0]);
}
