use covlens_model::MutantStatus::{Killed, Survived};

use crate::{error_of, fixture, fixture_text, read};

const FIXTURE: &str = "app-test-generator/mutation.json";

#[test]
fn reads_mutants_in_the_order_of_their_ids() {
    let report = fixture(FIXTURE);
    let file = &report.mutated[0];
    assert_eq!((&*file.path.path, &*file.language), ("lib/Cart.pm", "perl"));
    let found = file
        .mutants
        .iter()
        .map(|it| (it.line, &*it.mutator, it.status));
    let expected = [(7, "COND_INV", Survived), (7, "COND_INV", Killed)];
    assert_eq!(Vec::from_iter(found), expected);
    assert!(report.warnings.is_empty());
}

#[test]
fn a_hint_does_not_set_a_survivor_apart() {
    let mutants = &fixture(FIXTURE).mutated[0].mutants;
    assert!(mutants[0].compare_change(&mutants[1]).is_eq());
    assert_eq!(
        mutants[0].reason.as_deref(),
        Some("Test both ways; difficulty LOW")
    );
}

#[test]
fn warns_of_a_total_that_the_lists_do_not_bear_out() {
    let report = read(&fixture_text(FIXTURE).replace(r#""total": 2"#, r#""total": 5"#));
    assert_eq!(
        Vec::from_iter(report.warnings),
        ["its total is 5 mutants, but it lists 2"]
    );
}

#[test]
fn refuses_mutants_that_have_no_place() {
    let counted = error_of(r#"{"score": 100, "total": 3, "killed": 3, "survived": []}"#);
    assert!(
        counted.contains("`killed` is only a count (3)"),
        "{counted}"
    );
    let without_file = error_of(&fixture_text(FIXTURE).replace(r#""file""#, r#""other""#));
    assert!(
        without_file.contains("missing field `file` at line 8"),
        "{without_file}"
    );
}
