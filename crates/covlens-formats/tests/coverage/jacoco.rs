use covlens_formats::PathStyle;

use crate::support::*;

const GROUPS: &str = "jacoco/groups.xml";

#[test]
fn reads_lines_branches_and_methods() {
    let report = fixture(GROUPS);
    let cart = only_part(&report, "org/shop/Cart.kt");
    assert_eq!(cart.lines(), [(4, 1), (9, 0)]);
    assert_eq!(cart.totals().branches, ratio(2, 3));
    assert_eq!(
        cart.functions(),
        ["Basket.total 4-?: 1", "Basket.<init> 9-?: 0"]
    );
    assert!(!report.has_counts && report.warnings.is_empty());
}

#[test]
fn paths_are_packages_within_groups() {
    let report = fixture(GROUPS);
    assert_eq!(report.path_style, PathStyle::Package);
    assert_eq!(
        paths(&report),
        ["Main.java", "Stripped.java", "org/shop/Cart.kt"]
    );
    let modules = report.files.keys().filter_map(|it| it.module.as_deref());
    assert_eq!(Vec::from_iter(modules), ["tools", "tools", "app"]);
}

#[test]
fn a_folder_that_both_names_give_counts_once() {
    let report = edited(GROUPS, (r#"name="Cart.kt""#, r#"name="shop/Cart.kt""#));
    assert_eq!(paths(&report), paths(&fixture(GROUPS)));
}

#[test]
fn a_class_that_names_no_source_belongs_to_that_of_its_outermost() {
    let main = only_part(&fixture(GROUPS), "Main.java");
    assert_eq!(main.functions(), ["Main$Args.parse 2-?: 1"]);
}

#[test]
fn a_source_without_lines_stays_a_summary() {
    let stripped = only_part(&fixture(GROUPS), "Stripped.java");
    assert_eq!(stripped.totals().functions, ratio(1, 3));
    assert_eq!(stripped.totals().lines, None);
}

#[test]
fn warns_of_classes_without_debug_information() {
    let class = r#"<class name="Bare"><method name="f" desc="()V"/></class></package>"#;
    assert_warns(&edited(GROUPS, ("</package>", class)), "debug information");
}

#[test]
fn errors_name_their_line() {
    assert_refused_after_edit(GROUPS, (r#" nr="9""#, ""), "line 9: <line> lacks `nr`");
    assert_refused_after_edit(GROUPS, (r#"ci="3""#, r#"ci="x""#), r#"line 8: "x" is not"#);
}
