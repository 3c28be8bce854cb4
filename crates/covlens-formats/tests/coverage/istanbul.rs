use covlens_formats::Kind;
use covlens_model::Outcome;

use crate::support::*;

#[test]
fn reads_statements_branches_and_functions() {
    let report = fixture("istanbul/coverage-final.json");
    let cart = only_part(&report, "/ci/src/cart.js");
    assert_eq!(cart.lines(), [(2, 5), (2, 0), (3, 0)]);
    assert_eq!(cart.totals().lines, ratio(1, 2));
    assert_eq!(cart.totals().statements, ratio(1, 3));
    assert_eq!(
        cart.branches(),
        ["2.0 false: 5", "2.0 true: 0", "2.1 0: 5", "2.1 1: 0"]
    );
    assert_eq!(cart.functions(), ["total 1-5: 5"]);
    assert!(report.has_counts);
    assert!(report.warnings.iter().any(|it| it.contains("line 0")));
}

#[test]
fn unwraps_data() {
    let report = fixture("istanbul/coverage-final.json");
    assert_eq!(only_part(&report, "/ci/src/wrapped.js").lines(), [(1, 0)]);
}

#[test]
fn reads_the_old_form_by_its_path_and_statements() {
    let old = only_part(&fixture("istanbul/0.x.json"), "lib/old.js");
    assert_eq!(old.lines(), [(2, 1), (4, 0)]);
    assert_eq!(old.branches(), ["2.0 0: 1", "2.0 1: 0", "2.0 2: 0"]);
    assert_eq!(old.functions(), ["pick 1-?: 1"]);
}

#[test]
fn an_empty_object_is_an_empty_report() {
    let report = covlens_formats::read(&b"{}"[..], None).unwrap();
    assert_eq!((report.format.name, report.files.len()), ("istanbul", 0));
}

#[test]
fn errors_name_their_place() {
    let name = "istanbul/0.x.json";
    assert_refused_after_edit(
        name,
        (r#", "2": 0"#, ""),
        r#"in "./old.js": `s` lacks the id 2"#,
    );
    assert_refused_after_edit(name, ("[1, 0, 0]", "1"), "at line 5 column");
}

#[test]
fn jest_gives_coverage_and_results() {
    let report = fixture("istanbul/jest.json");
    assert_eq!(report.format.kind, Kind::Coverage);
    assert_eq!(only_part(&report, "/ci/cart.js").lines(), [(1, 2)]);
    assert_eq!(
        outcomes(&report),
        [("/ci/cart.test.js::cart > total > adds", Outcome::Passed)]
    );
    assert_eq!(report.results[0].duration_micros, 1500);
}

#[test]
fn jest_without_coverage_gives_results() {
    let report = fixture("istanbul/jest-results.json");
    assert_eq!(report.format.kind, Kind::Results);
    let expected = [
        ("a.test.js::breaks", Outcome::Failed),
        ("a.test.js::later", Outcome::Skipped),
        ("a.test.js::retried", Outcome::Flaky),
        ("b.test.js", Outcome::Error),
    ];
    assert_eq!(outcomes(&report), expected);
    assert_eq!(report.results[0].message.as_deref(), Some("expected 1"));
    assert_eq!(report.gaps, ["Jest was interrupted"]);
}
