use crate::support::*;

#[test]
fn reads_a_report() {
    let report = fixture("flexcover/shop.cvr");
    assert_eq!(
        paths(&report),
        ["src/Main.mxml", "src/shop/Cart.as", "src/shop/round.as"]
    );
    let cart = only_part(&report, "src/shop/Cart.as");
    assert_eq!(cart.lines(), [(5, 3), (6, 3), (7, 0)]);
    assert_eq!(
        cart.branches(),
        ["5.0 entered: 3", "6.0 false: 3", "6.0 true: 0"]
    );
    assert_eq!(cart.functions(), ["Cart.total 5-7: 3"]);
    assert_eq!(
        only_part(&report, "src/Main.mxml").branches(),
        ["4.0 entered: 1"]
    );
}

#[test]
fn metadata_names_the_same_elements_and_covers_none() {
    let (metadata, report) = (fixture("flexcover/shop.cvm"), fixture("flexcover/shop.cvr"));
    assert_eq!(paths(&metadata), paths(&report));
    for path in paths(&report) {
        let listed = only_part(&metadata, path);
        assert_eq!(listed.sketch, only_part(&report, path).sketch);
        assert_eq!(listed.totals(), listed.sketch.totals(|_| Some(false)));
    }
}

#[test]
fn errors_name_their_line() {
    let cause = r#"line 2: the branch "+5" has no column"#;
    assert_refused_after_edit("flexcover/shop.cvm", ("+5.20", "+5"), cause);
    let cause = "line 5: <branch> lacks `count`";
    assert_refused_after_edit("flexcover/shop.cvr", (r#" count="3""#, ""), cause);
}

#[test]
fn a_log_may_mix_its_line_ends() {
    let log = "started\n__coverage__ shop:Cart/total@5 3\r__coverage__ shop:Cart/total@7 1\n";
    let path = std::path::Path::new("");
    let mut reports = [(path, read(log)), (path, fixture("flexcover/shop.cvm"))];
    covlens_formats::join_logs(&mut reports).unwrap();
    let cart = only_part(&reports[0].1, "src/shop/Cart.as");
    assert_eq!(cart.lines(), [(5, 3), (6, 0), (7, 1)]);
}
