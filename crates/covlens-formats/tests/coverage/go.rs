use covlens_formats::PathStyle;

use crate::support::*;

const JOINED: &str = "go/joined.out";
const CART: &str = "example.com/shop/cart.go";

#[test]
fn a_repeated_block_counts_once_with_the_sum_of_its_runs() {
    let report = fixture(JOINED);
    assert_eq!(report.path_style, PathStyle::ImportPath);
    assert_eq!(paths(&report), [r"C:\my shop\tax.go", CART]);
    let cart = only_part(&report, CART);
    assert_eq!(cart.totals().statements, ratio(2, 3));
    assert_eq!(
        cart.lines(),
        [(3, 5), (4, 5), (5, 5), (5, 0), (6, 0), (7, 0)]
    );
    assert!(report.warnings.is_empty());
}

#[test]
fn any_part_in_the_mode_set_devalues_the_counts() {
    assert!(fixture(JOINED).has_counts);
    assert!(!edited(JOINED, ("0\nmode: count", "0\nmode: set")).has_counts);
}

#[test]
fn warns_of_profiles_of_different_code() {
    assert_warns(&edited(JOINED, (" 2 1", " 3 1")), "mixes versions");
}

#[test]
fn errors_name_their_place() {
    assert_refused_after_edit(JOINED, (" 1 0", ""), "line 3: ");
    assert_refused_after_edit(JOINED, (" 2 4", " 2 x"), r#"line 2: "x" is not"#);
    let cause = format!("in {CART:?}: its ranges and counts stand for more than");
    assert_refused_after_edit(JOINED, (",7.3", ",99999999.3"), &cause);
}
