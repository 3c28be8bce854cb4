use covlens_formats::Context;

use crate::support::*;

#[test]
fn reads_lines_branches_and_functions() {
    let report = fixture("coveragepy/format3.json");
    let shop = only_part(&report, "shop.py");
    assert_eq!(
        shop.lines(),
        [(1, 1), (2, 1), (3, 1), (4, 0), (6, 1), (7, 0)]
    );
    let branches = [
        "2.0 went to line 3: 1",
        "2.0 went to line 4: 0",
        "3.0 left the function of line 1: 1",
        "3.0 left the function of line 3: 0",
        "4.0 left its function: 0",
    ];
    assert_eq!(shop.branches(), branches);
    assert_eq!(shop.functions(), ["price 1-4: 1", "unused 6-7: 0"]);
    assert!(!report.has_counts);
}

#[test]
fn warns_that_the_first_format_lists_no_branches() {
    let report = fixture("coveragepy/format1.json");
    let totals = only_part(&report, "shop.py").totals();
    assert_eq!(
        (totals.lines, totals.branches, totals.functions),
        (ratio(1, 2), None, None)
    );
    assert!(report.warnings.iter().any(|it| it.contains("no branches")));
}

#[test]
fn contexts_become_tests_that_reach_only_statements() {
    let parts = parts(&fixture("coveragepy/contexts.json"), "shop.py");
    let found = Vec::from_iter(parts.iter().map(|it| (it.context.clone(), it.lines())));
    let expected = [
        (Context::Total, vec![(2, 1), (3, 1), (4, 1), (6, 0), (7, 1)]),
        (Context::Outside, vec![(2, 1)]),
        (test_named("t.py::test_a[x|y]"), vec![(3, 1), (4, 1)]),
        (test_named("t.py::test_b"), vec![(3, 1)]),
        (test_named("t.test_c"), vec![(7, 1)]),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_missing_list_is_an_error() {
    let cause = "missing field `missing_lines` at line";
    assert_refused_after_edit("coveragepy/format1.json", ("missing_lines", "other"), cause);
}
