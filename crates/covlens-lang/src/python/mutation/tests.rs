use crate::Language;
use crate::python::Python;

/// Each edit as `original -> replacement`. Also checks that each gives a file that parses.
fn edits_of(source: &str) -> Vec<String> {
    let edits = Python.edits("py", source.as_bytes()).unwrap();
    let described = edits.iter().map(|edit| {
        let edited = Python.edited(source.as_bytes(), edit);
        assert!(Python.syntax("py", &edited).is_some(), "{edit:?}");
        let original = &source[edit.bytes.start as usize..edit.bytes.end as usize];
        let note = edit.skipped.map_or("", |_| " (skipped)");
        format!("{original} -> {}{note}", edit.replacement)
    });
    described.collect()
}

fn edits_in_function(body: &str) -> Vec<String> {
    let body = body.replace('\n', "\n    ");
    edits_of(&format!("def f(a, b):\n    {body}\n"))
}

#[test]
fn operators_are_swapped_in_place() {
    assert_eq!(
        edits_of("x = (a) < (b) or a not  in b\ny = a // b\n"),
        [
            "< -> <=",
            "< -> >=",
            "or -> and",
            "not  in -> in",
            "// -> *"
        ]
    );
}

#[test]
fn a_condition_is_inverted_unless_it_is_one_comparison() {
    assert_eq!(
        edits_of("if a or b: pass\nelif not (a): pass\nelif a is b: pass\nwhile-a: pass\n"),
        [
            "a or b -> not (a or b)",
            "or -> and",
            "not (a) -> (a)",
            "is -> is not",
            "-a ->  not -a"
        ]
    );
}

#[test]
fn a_constant_keeps_its_kind_and_its_quotes() {
    assert_eq!(
        edits_of("x = [-1, 2.5, True, b'a', '', None]\ny = f\"{a['k']}\"\n"),
        [
            "1 -> 2",
            "2.5 -> 3.5",
            "True -> False",
            "b'a' -> b''",
            "'' -> 'covlens'",
            "f\"{a['k']}\" -> \"\"",
            "'k' -> ''"
        ]
    );
}

#[test]
fn a_returned_truth_is_negated_and_any_other_value_emptied() {
    assert_eq!(edits_in_function("return any(a)"), ["any(a) -> not any(a)"]);
    assert_eq!(edits_in_function("return [a]"), ["[a] -> []"]);
    assert_eq!(edits_in_function("return a, b"), ["a, b -> None"]);
    assert_eq!(edits_in_function("return a == b"), ["== -> !="]);
}

#[test]
fn a_statement_is_removed_unless_it_gives_a_name_its_first_value() {
    assert_eq!(
        edits_in_function("c = a\nc = b\na.b = c\na(b)\nraise b"),
        [
            "c = b -> pass",
            "a.b = c -> pass",
            "a(b) -> pass",
            "raise b -> pass"
        ]
    );
}

#[test]
fn a_jump_is_removed_unless_control_goes_there_anyway() {
    let body = "for c in a:\n  with b:\n    continue\nfor c in a:\n  break\n  return\nreturn";
    assert_eq!(edits_in_function(body), ["break -> pass", "return -> pass"]);
}

#[test]
fn no_edit_takes_away_a_scope_or_the_last_yield() {
    assert!(edits_in_function("yield a\nb(c := a)").is_empty());
    assert_eq!(edits_in_function("yield a\nyield b").len(), 2);
}

#[test]
fn code_that_is_not_worth_a_test_has_no_edits() {
    let source = r#"
"""Docstring."""
__all__ = ["f"]
T = TypeVar("T")
log = logging.getLogger("app")
if TYPE_CHECKING:
    x = 1
@lru_cache(maxsize=8)
def f(a: Literal[1], b: "int") -> "str":
    assert a > 0, "positive"
    if a:
        log.debug("got %d", a + 1)
    c = cast("int", ValueError(f"bad {a + 1}"))
    raise NotImplementedError
if __name__ == "__main__":
    pass
"#;
    assert_eq!(edits_of(source), [""; 0]);
}

#[test]
fn an_operator_stays_where_another_changes_nothing_or_always_fails() {
    assert_eq!(
        edits_of("x = a * 1\ny = '%s' % a\n"),
        ["1 -> 2", "'%s' -> ''"]
    );
}

#[test]
fn a_coverage_comment_skips_its_clause_and_not_the_next() {
    assert_eq!(
        edits_of("if a:  # pragma: no cover\n    x = 1\nelse:\n    x = 2\n"),
        ["a -> not a (skipped)", "1 -> 2 (skipped)", "2 -> 3"]
    );
}

#[test]
fn only_decorators_and_defaults_run_at_the_definition() {
    let source = b"@d(1)\ndef f(a=1, b=lambda: 1):\n    return 1\n";
    let edits = Python.edits("py", source).unwrap();
    let at_definition: Vec<bool> = edits.iter().map(|it| it.runs_at_definition).collect();
    assert_eq!(at_definition, [true, true, false, false]);
}

#[test]
fn an_edited_file_keeps_its_encoding_and_its_line_ends() {
    let cases: [(&[u8], &[u8]); 3] = [
        (
            b"\xEF\xBB\xBF\xC3\xA9 = 1\r\n",
            b"\xEF\xBB\xBF\xC3\xA9 = 2\r\n",
        ),
        (
            b"# coding: latin-1\n\xE9 = 1 # \x85\n",
            b"# coding: latin-1\n\xE9 = 2 # \x85\n",
        ),
        (
            b"# coding: cp932\n\x82\xA0 = 1\n",
            b"# coding: cp932\n\x82\xA0 = 2\n",
        ),
    ];
    for (source, edited) in cases {
        let edits = Python.edits("py", source).unwrap();
        assert_eq!(Python.edited(source, &edits[0]), edited);
    }
}
