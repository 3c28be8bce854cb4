use covlens_model::Totals;

use crate::support::*;

#[test]
fn summaries_leave_out_what_is_uncoverable_and_did_not_run() {
    let report = fixture("devel-cover/summary.json");
    assert_eq!(
        paths(&report),
        ["/usr/share/perl5/Other.pm", "blib/lib/Shop.pm"]
    );
    let expected = Totals {
        statements: ratio(7, 9),
        branches: ratio(0, 4),
        conditions: ratio(3, 3),
        functions: ratio(2, 2),
        ..Totals::default()
    };
    assert_eq!(only_part(&report, "blib/lib/Shop.pm").totals(), expected);
    assert!(!report.has_counts);
}

#[test]
fn details_take_the_place_of_a_summary() {
    let report = fixture("devel-cover/details.json");
    let shop = only_part(&report, "lib/Shop.pm");
    assert_eq!(shop.lines(), [(3, 5), (4, 0), (10, 0)]);
    assert_eq!(
        shop.branches(),
        ["3.0 false: 0", "3.0 true: 2", "3.1 false: 5"]
    );
    assert_eq!(shop.functions(), ["price 3-?: 2", "unused 10-?: 0"]);
    assert_eq!(
        only_part(&report, "lib/Unused.pm").totals().statements,
        ratio(0, 4)
    );
}

#[test]
fn refuses_more_covered_than_there_is() {
    let edit = (r#""covered": 7"#, r#""covered": 70"#);
    let cause = r#"in "blib/lib/Shop.pm": a summary has 70 of 10 covered"#;
    assert_refused_after_edit("devel-cover/summary.json", edit, cause);
}
