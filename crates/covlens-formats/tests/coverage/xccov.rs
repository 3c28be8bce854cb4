use covlens_formats::PathStyle;

use crate::support::*;

#[test]
fn a_file_in_several_targets_counts_once() {
    let report = fixture("xccov/report.json");
    let cart = only_part(&report, "/ci/Cart.swift");
    assert_eq!(cart.totals().lines, ratio(6, 10));
    assert_eq!(cart.totals().functions, ratio(1, 2));
    assert_eq!(cart.lines(), []);
    assert!(report.warnings.iter().any(|it| it.contains("Widget")));
}

#[test]
fn targets_without_files_are_names() {
    let report = fixture("xccov/only-targets.json");
    assert_eq!(report.path_style, PathStyle::Name);
    assert_eq!(paths(&report), ["Clip.app", "Shop.app"]);
    assert_eq!(only_part(&report, "Shop.app").totals().lines, ratio(6, 10));
}

#[test]
fn reads_the_files_of_one_target() {
    let report = fixture("xccov/files-for-target.json");
    assert_eq!(report.path_style, PathStyle::File);
    assert_eq!(
        only_part(&report, "/ci/Cart.swift").totals().lines,
        ratio(6, 10)
    );
}

#[test]
fn an_archive_gives_lines_in_either_form() {
    for name in ["xccov/archive.json", "xccov/archive.txt"] {
        let report = fixture(name);
        assert_eq!(
            only_part(&report, "/ci/Cart.swift").lines(),
            [(2, 7), (3, 0)]
        );
        assert_eq!(report.files.len(), 2);
        assert!(report.has_counts);
    }
}

#[test]
fn refuses_text_that_lacks_its_path_or_its_end() {
    assert!(error_of(" 1: *\n 2: 7\n").contains("line 1: no file is named"));
    assert!(error_of("/a.swift:\n1: 7 [\n(1, 2, 0)\n").contains("line 3: it is cut short"));
}
