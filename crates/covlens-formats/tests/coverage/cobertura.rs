use crate::support::*;

const SHOP: &str = "cobertura/shop.xml";

#[test]
fn counts_the_lines_of_a_class_once() {
    let report = fixture(SHOP);
    assert_eq!(report.roots, [r"C:\R&D\shop", "lib"]);
    let cart = only_part(&report, "Café.cs");
    assert_eq!(cart.lines(), [(3, 2), (6, 4), (8, 0)]);
    assert_eq!(cart.branches(), ["6.0 0: 1", "6.0 1: 0"]);
    assert_eq!(cart.functions(), ["Cart.ctor 3-?: 2", "Total 6-8: 4"]);
    assert!(report.warnings.is_empty());
}

#[test]
fn a_class_without_lines_has_those_of_its_methods() {
    let tax = only_part(&fixture(SHOP), "Tax.cs");
    assert_eq!(tax.lines(), [(2, 1500)]);
    assert_eq!(tax.totals().branches, ratio(2, 2));
}

#[test]
fn a_line_with_no_place_does_not_move_its_method() {
    let line = r#"<line number="8" hits="0"/>"#;
    let with_another = format!(r#"{line}<line number="-1" hits="1"/>"#);
    let cart = only_part(&edited(SHOP, (line, &with_another)), "Café.cs");
    assert_eq!(cart.functions()[1], "Total 6-8: 4");
}

#[test]
fn warns_of_branches_that_are_not_counted() {
    let report = edited(SHOP, (r#" condition-coverage="50% (1/2)">"#, ">"));
    assert_eq!(only_part(&report, "Café.cs").branches(), [""; 0]);
    assert_warns(&report, "how many branches");
}

#[test]
fn errors_name_their_line() {
    let cases = [
        (
            (r#" filename="Café.cs""#, ""),
            "line 11: <class> lacks `filename`",
        ),
        ((r#" hits="2""#, ""), "line 13: <line> lacks `hits`"),
        (("(1/2)", "(3/2)"), "line 15: 3 of 2 branches"),
        (("(1/2)", "(1)"), r#"line 15: "50% (1)" is not like"#),
        (("</coverage>", ""), "cut short within <coverage>"),
    ];
    for (edit, cause) in cases {
        assert_refused_after_edit(SHOP, edit, cause);
    }
}
