use covlens_model::MutantStatus::{CompileError, Ignored, Killed};
use covlens_model::{Position, ReportedMutant, Span};

use crate::{error_of, fixture, fixture_text, is_taken_for};

#[test]
fn reads_a_mutant_with_its_tests_and_source() {
    let report = fixture("stryker/with-tests.json");
    assert_eq!(report.roots, ["/home/me/shop"]);
    let file = &report.mutated[0];
    assert_eq!(file.path.path, "src/cart.js");
    assert_eq!(file.language, "javascript");
    assert_eq!(file.text.as_deref(), Some("const sum = a + b;\n"));
    let [start, end] = [12, 17].map(|column| Position { line: 1, column });
    let expected = ReportedMutant {
        line: 1,
        span: Some(Span { start, end }),
        mutator: "ArithmeticOperator".into(),
        replacement: Some("a - b".into()),
        status: Killed,
        id: Some("a".into()),
        reason: Some("1 is not 3".into()),
        killed_by: vec!["cart adds".into()],
        covered_by: vec!["cart adds".into(), "unlisted".into()],
        ..ReportedMutant::default()
    };
    assert_eq!(file.mutants, [expected]);
}

#[test]
fn accepts_what_deviates_from_the_schema() {
    let mutants = &fixture("stryker/deviations.json").mutated[0].mutants;
    let statuses = Vec::from_iter(mutants.iter().map(|it| it.status));
    assert_eq!(statuses, [CompileError, Ignored, Killed]);
    assert_eq!(mutants[0].id.as_deref(), Some("7"));
    assert_eq!(mutants[1].span, None);
}

#[test]
fn a_description_of_the_outcome_does_not_set_a_mutant_apart() {
    let mutants = &fixture("stryker/deviations.json").mutated[0].mutants;
    assert!(mutants[2].compare_change(&mutants[0]).is_eq());
    assert_eq!(mutants[2].reason.as_deref(), Some("Killed by: Counts"));
}

#[test]
fn names_an_unknown_status_and_its_place() {
    let error = error_of(&fixture_text("stryker/with-tests.json").replace("Killed", "Eaten"));
    assert!(
        error.contains(r#"the status "Eaten" is unknown at line 15"#),
        "{error}"
    );
}

#[test]
fn does_not_claim_other_json_with_files() {
    let texts = [
        r#"{"meta": {}, "files": {"a.py": {"executed_lines": [1]}}}"#,
        r#"{"meta": {}, "files": {}}"#,
        r#"{"schemaVersion": 1, "files": ["a"]}"#,
    ];
    for text in texts {
        assert!(!is_taken_for("stryker", text), "{text}");
    }
    let without_files = r#"{"schemaVersion": "1", "thresholds": {}, "files": {}}"#;
    assert!(is_taken_for("stryker", without_files));
}
