use crate::support::*;

const OPENCLOVER: &str = "clover/openclover.xml";
const DIALECTS: &str = "clover/dialects.xml";

#[test]
fn the_records_of_one_line_do_not_add_up() {
    let cart = only_part(&fixture(OPENCLOVER), "/ci/shop/Cart.java");
    assert_eq!(cart.lines(), [(3, 5), (4, 5), (5, 0)]);
    assert_eq!(
        cart.branches(),
        ["4.0 false: 0", "4.0 true: 5", "4.1 false: 3", "4.1 true: 2"]
    );
    assert_eq!(cart.functions(), ["total() : int 3-?: 5"]);
}

#[test]
fn leaves_out_the_tests_own_code() {
    let report = fixture(OPENCLOVER);
    assert_eq!(paths(&report), ["/ci/shop/Cart.java", "/ci/shop/Tax.java"]);
}

#[test]
fn a_file_without_lines_stays_a_summary() {
    let totals = only_part(&fixture(OPENCLOVER), "/ci/shop/Tax.java").totals();
    assert_eq!(
        [totals.lines, totals.statements, totals.functions],
        [None, ratio(3, 4), ratio(1, 2)]
    );
}

#[test]
fn the_name_stands_in_for_a_path() {
    let cart = only_part(&fixture(DIALECTS), "/ci/Cart.php");
    assert_eq!(cart.functions(), ["add 7-?: 2"]);
    let report = edited(DIALECTS, ("/ci/cart.js", ""));
    assert_eq!(paths(&report), ["/ci/Cart.php", "cart.js"]);
}

#[test]
fn istanbuls_conditions_count_branches() {
    let cart = only_part(&fixture(DIALECTS), "/ci/cart.js");
    assert_eq!(cart.lines(), [(2, 7)]);
    assert_eq!(cart.totals().branches, ratio(1, 3));
}

#[test]
fn errors_name_their_line() {
    assert_refused_after_edit(DIALECTS, (r#" num="9""#, ""), "line 6: <line> lacks `num`");
    assert_refused_after_edit(
        DIALECTS,
        (r#" count="2""#, ""),
        "line 5: <line> lacks `count`",
    );
}
