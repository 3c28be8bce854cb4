use covlens_formats::{Context, PathStyle};
use covlens_model::Outcome;

use crate::support::*;

#[test]
fn the_older_forms_list_only_what_each_test_ran() {
    for name in ["teamscale/version1.json", "teamscale/testwise.xml"] {
        let report = fixture(name);
        let cart = only_part(&report, "shop/Cart.java");
        assert_eq!(cart.context, test_named("shop/CartTest/adds()"));
        assert_eq!(cart.lines(), [(3, 1), (7, 1), (8, 1)]);
        assert!(cart.sketch.lacks_missed_lines);
        assert_eq!(report.results[0].id, "shop/CartTest/adds()");
        assert_eq!(report.path_style, PathStyle::Package);
        assert!(!report.has_counts);
    }
}

#[test]
fn each_test_has_a_result() {
    let report = fixture("teamscale/version1.json");
    assert_eq!(paths(&report), ["Main.java", "shop/Cart.java"]);
    let expected = [
        ("shop/CartTest/adds()", Outcome::Failed),
        ("shop/CartTest/later()", Outcome::Skipped),
    ];
    assert_eq!(outcomes(&report), expected);
    assert_eq!(report.results[0].duration_micros, 500_000);
    assert_eq!(report.results[0].message.as_deref(), Some("expected 3"));
}

#[test]
fn version_2_may_list_the_coverable_lines() {
    let report = fixture("teamscale/version2.json");
    let cart = parts(&report, "src/cart.c");
    let found = Vec::from_iter(cart.iter().map(|it| (it.context.clone(), it.lines())));
    let expected = [
        (Context::Total, vec![(1, 0), (2, 0), (3, 0)]),
        (test_named("cart/adds[2]"), vec![(1, 1), (2, 1)]),
    ];
    assert_eq!(found, expected);
    assert!(cart.iter().all(|it| !it.sketch.lacks_missed_lines));
    assert!(only_part(&report, "src/till.c").sketch.lacks_missed_lines);
    assert_eq!(outcomes(&report), [("cart/adds[2]", Outcome::Passed)]);
    assert!(report.warnings.iter().any(|it| it.contains("partial")));
}

#[test]
fn refuses_bad_ranges_and_indexes() {
    let name = "teamscale/version2.json";
    assert_refused_after_edit(name, ("1-2", "2-1"), r#"the range "2-1" is reversed"#);
    assert_refused_after_edit(name, ("1-2", "0-4294967295"), "million lines");
    let cause = r#"in the test "cart/adds[2]": `files` lacks the index 7"#;
    assert_refused_after_edit(name, (r#""1": "9""#, r#""7": "9""#), cause);
}
