use crate::support::*;

const EXPORT: &str = "llvm-cov/export.json";

#[test]
fn lines_carry_on_over_a_region_but_not_over_skipped_code() {
    let report = fixture(EXPORT);
    let expected = [(1, 4), (2, 4), (3, 0), (4, 0), (7, 4), (8, 4), (11, 0)];
    assert_eq!(only_part(&report, "/ci/a.cpp").lines(), expected);
    assert!(report.has_counts);
}

#[test]
fn instantiations_add_up_and_macros_count_where_they_are_used() {
    let file = only_part(&fixture(EXPORT), "/ci/a.cpp");
    assert_eq!(
        file.branches(),
        ["2.0 false: 4", "2.0 true: 0", "7.0 false: 1", "7.0 true: 3"]
    );
    assert_eq!(file.functions(), ["shop::cap<int> 1-8: 4", "f 11-11: 0"]);
}

#[test]
fn reads_a_second_export_with_older_segments() {
    let file = only_part(&fixture(EXPORT), "src/lib.rs");
    assert_eq!(file.lines(), [(1, 2), (3, 2)]);
    assert_eq!(file.functions(), ["shop::price 1-3: 2"]);
    assert_eq!(file.totals().branches, None);
}

#[test]
fn a_summary_stays_a_summary() {
    let file = only_part(&fixture("llvm-cov/summary.json"), "src/lib.rs");
    let totals = file.totals();
    assert_eq!(
        (totals.lines, totals.functions, totals.branches),
        (ratio(6, 9), ratio(1, 2), None)
    );
    assert_eq!(file.lines(), []);
}

#[test]
fn refuses_segments_out_of_order_or_too_far_apart() {
    let cause = r#"in "/ci/a.cpp": a segment of line 1 follows one of line 6"#;
    assert_refused_after_edit(EXPORT, ("[8, 2, 0,", "[1, 2, 0,"), cause);
    assert_refused_after_edit(EXPORT, ("[8, 2, 0,", "[4294967295, 2, 0,"), "million lines");
}
