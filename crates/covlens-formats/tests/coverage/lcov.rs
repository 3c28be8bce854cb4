use covlens_formats::Context;

use crate::support::*;

const VERSION_1: &str = "lcov/version1.info";

#[test]
fn counts_from_records_and_not_from_sums() {
    let report = fixture(VERSION_1);
    let cart = &parts(&report, "src/cart.c")[0];
    assert_eq!(cart.lines(), [(3, 4), (4, 4), (10, 0)]);
    assert_eq!(cart.totals().lines, ratio(2, 3));
    assert_eq!(cart.branches(), ["4.0 0: 3", "4.0 1: 0", "10.0 0: 0"]);
    assert_eq!(cart.functions(), ["total 3-?: 4", "pair<int, int> 9-?: 0"]);
    assert!(report.has_counts && report.warnings.is_empty());
}

#[test]
fn a_test_name_holds_until_the_next() {
    let report = fixture(VERSION_1);
    let test = test_named("adds an item");
    assert_eq!(only_part(&report, r"C:\shop\tax.c").context, test);
    let contexts = parts(&report, "src/cart.c")
        .into_iter()
        .map(|it| it.context);
    assert_eq!(Vec::from_iter(contexts), [Context::Outside, test]);
}

#[test]
fn reads_the_aliases_and_branch_flags_of_version_2() {
    let report = fixture("lcov/version2.info");
    let file = only_part(&report, "src/box.cpp");
    assert_eq!(file.functions(), ["Box<int>::open 2-6: 5", "close 8-11: 0"]);
    let branches = [
        "3.0 2: 1",
        "3.0 took exception branch 1: 0",
        "3.0 took the branch `a && f(b, c)`: 5",
    ];
    assert_eq!(file.branches(), branches);
    assert!(report.warnings.is_empty());
}

#[test]
fn sums_alone_stay_a_summary() {
    let report = fixture("lcov/summary.info");
    let file = only_part(&report, "src/lib.rs");
    let totals = file.totals();
    assert_eq!(
        [totals.lines, totals.branches, totals.functions],
        [ratio(15, 20), ratio(1, 4), ratio(2, 3)]
    );
    assert_eq!(file.lines(), []);
    assert_eq!(
        only_part(&report, "src/empty.rs").totals().lines,
        ratio(0, 0)
    );
}

#[test]
fn reads_files_joined_without_a_line_end() {
    let report = read("SF:a\nDA:1,1\nend_of_record\u{feff}SF:b\nDA:1,0\nend_of_record");
    assert_eq!(paths(&report), ["a", "b"]);
}

#[test]
fn counts_that_went_wrong_in_the_tool_are_zero() {
    let report = read("SF:a\nDA:1,-3\nDA:2,NaN\nDA:3,2e3\nend_of_record\n");
    assert_eq!(only_part(&report, "a").lines(), [(1, 0), (2, 0), (3, 2000)]);
}

#[test]
fn code_with_no_place_is_left_out_with_a_warning() {
    for record in [
        "DA:0,1",
        "FN:-1,f",
        "FN:undefined,f",
        "BRDA:undefined,0,0,1",
    ] {
        let report = read(&format!("SF:a\n{record}\nDA:1,1\nend_of_record\n"));
        assert_eq!(only_part(&report, "a").sketch.probe_count(), 1);
        assert_warns(&report, "line 0");
    }
}

#[test]
fn warns_of_unknown_records() {
    assert_warns(
        &edited(VERSION_1, ("DA:10,0\n", "XY:10,0\n")),
        "unknown kind",
    );
}

#[test]
fn errors_name_their_line() {
    let cases = [
        (("DA:3,4", "DA:3"), "line 12: a field is missing"),
        (
            ("DA:3,4", "DA:3,x"),
            r#"line 12: "x" is not a fitting number"#,
        ),
        (("end_of_record\n", ""), "line 19: no end_of_record closes"),
        (("SF:src/cart.c\n", ""), "line 2: FN follows no SF"),
        (
            ("DA:3,1\nend_of_record\n", "DA:3,1"),
            "line 24: it is cut short",
        ),
    ];
    for (edit, cause) in cases {
        assert_refused_after_edit(VERSION_1, edit, cause);
    }
}

const SMALL_FILES: u32 = 3000;
const LINES_IN_LARGE_FILE: u32 = 400_000;

/// Long enough to be read in many pieces, and with a section that is longer than a block.
fn long_report(line_end: &str) -> String {
    let section = |path: &str, lines: u32| {
        let records = (1..=lines).map(|line| format!("DA:{line},{}\n", line % 2));
        format!("SF:{path}\n{}end_of_record\n", String::from_iter(records))
    };
    let mut text = format!("TN:first\n{}", section("large.c", LINES_IN_LARGE_FILE));
    for number in 0..SMALL_FILES {
        if number == SMALL_FILES / 2 {
            text += "TN:second\n";
        }
        text += &section(&format!("{number}.c"), 20);
    }
    text.replace('\n', line_end)
}

#[test]
fn a_long_report_keeps_its_test_names_and_sections() {
    for line_end in ["\n", "\r\n"] {
        let report = read(&long_report(line_end));
        assert_eq!(report.files.len(), SMALL_FILES as usize + 1);
        let lines = u64::from(LINES_IN_LARGE_FILE);
        let large = only_part(&report, "large.c");
        assert_eq!(large.totals().lines, ratio(lines / 2, lines));
        for number in (0..SMALL_FILES).step_by(7) {
            let file = only_part(&report, &format!("{number}.c"));
            let is_early = number < SMALL_FILES / 2;
            let test = test_named(if is_early { "first" } else { "second" });
            assert_eq!((file.totals().lines, file.context), (ratio(10, 20), test));
        }
    }
}

#[test]
fn an_error_far_into_a_long_report_names_its_line() {
    let text = long_report("\n").replace("SF:2900.c\nDA:1,1", "SF:2900.c\nDA:1,x");
    let line = text.lines().position(|it| it == "DA:1,x").unwrap() + 1;
    let error = error_of(&text);
    assert!(error.contains(&format!("line {line}: \"x\"")), "{error}");
}
