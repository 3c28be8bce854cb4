use covlens_formats::PathStyle;
use covlens_model::{MutantStatus, ReportedMutant};

use crate::{error_of, fixture, fixture_text, read};

fn old_with(from: &str, to: &str) -> String {
    fixture_text("pit/old.xml").replace(from, to)
}

#[test]
fn files_a_mutant_under_its_package() {
    let report = fixture("pit/old.xml");
    assert_eq!(report.path_style, PathStyle::Package);
    let file = &report.mutated[0];
    assert_eq!(file.path.path, "org/shop/Cart.java");
    let expected = ReportedMutant {
        line: 12,
        mutator: "Math".into(),
        description: Some("Replaced addition".into()),
        status: MutantStatus::Killed,
        id: Some("org.shop.Cart$Item.<init>(I)V:4:Math".into()),
        killed_by: vec!["org.shop.CartTest.adds[a|b]".into()],
        ..ReportedMutant::default()
    };
    assert_eq!(file.mutants, [expected]);
}

#[test]
fn reads_the_full_matrix() {
    let file = &fixture("pit/matrix.xml").mutated[0];
    assert_eq!((&*file.path.path, &*file.language), ("Tax.kt", "kotlin"));
    assert_eq!(file.mutants[0].killed_by, ["low", "high"]);
    assert_eq!(file.mutants[0].covered_by, ["low", "high", "zero"]);
}

#[test]
fn each_status_counts_as_in_pit() {
    let detected = [
        "KILLED",
        "TIMED_OUT",
        "MEMORY_ERROR",
        "RUN_ERROR",
        "NON_VIABLE",
        "EQUIVALENT",
    ];
    let missed = ["SURVIVED", "NO_COVERAGE"];
    for name in detected.into_iter().chain(missed) {
        let status = read(&old_with("KILLED", name)).mutated[0].mutants[0].status;
        assert_eq!(
            status.is_detected(),
            Some(detected.contains(&name)),
            "{name}"
        );
    }
    let untried = read(&old_with("KILLED", "NOT_STARTED"));
    assert_eq!(untried.mutated[0].mutants[0].status.is_detected(), None);
}

#[test]
fn keeps_a_mutant_that_has_no_line() {
    let report = read(&old_with(">12<", ">0<"));
    assert_eq!(report.mutated[0].mutants[0].line, 1);
    assert_eq!(report.warnings.len(), 1);
}

#[test]
fn errors_name_cause_and_place() {
    assert_eq!(
        error_of(&old_with("KILLED", "EATEN")),
        r#"it is not valid pit: line 3: the status "EATEN" is unknown"#
    );
    assert_eq!(
        error_of(&old_with("lineNumber", "other")),
        "it is not valid pit: line 13: <mutation> lacks <lineNumber>"
    );
}
