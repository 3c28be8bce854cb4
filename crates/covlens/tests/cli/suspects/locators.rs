//! The named locators, and formulas of the user's own.

use serde_json::json;

use super::{calling, scores, suspects};
use crate::support::Project;

/// Of 3 failing and 4 passing tests, `a` is reached by 3 and 3, `b` by 2 and 0, `c` by 1 and 1.
fn spread() -> Project {
    calling(&["ab_x", "ab_2_x", "ac_x", "a", "ac", "ad", "d"])
}

#[track_caller]
fn assert_scores(project: &Project, arguments: &str, expected: &[(&str, f64)]) {
    let found = scores(project, arguments);
    assert_eq!(found.len(), expected.len(), "{arguments}: {found:?}");
    for ((name, score), (wanted, value)) in found.iter().zip(expected) {
        assert!(
            name == wanted && (score - value).abs() < 1e-11,
            "{arguments}: {found:?}"
        );
    }
}

#[test]
fn named_locators_give_the_textbook_values() {
    let project = spread();
    let ochiai = [
        ("b", 2.0 / 6f64.sqrt()),
        ("a", 3.0 / 18f64.sqrt()),
        ("c", 1.0 / 6f64.sqrt()),
    ];
    for (name, expected) in [
        ("failure-ratio", [("b", 1.0), ("a", 0.5), ("c", 0.5)]),
        (
            "failure-coverage",
            [("a", 1.0), ("b", 2.0 / 3.0), ("c", 1.0 / 3.0)],
        ),
        (
            "accountability",
            [("b", 2.0 / 3.0), ("a", 0.5), ("c", 1.0 / 6.0)],
        ),
        ("Ochiai", ochiai),
        (
            "tarantula",
            [("b", 1.0), ("a", 4.0 / 7.0), ("c", 4.0 / 7.0)],
        ),
        ("dstar", [("b", 4.0), ("a", 3.0), ("c", 1.0 / 3.0)]),
        ("op2", [("a", 2.4), ("b", 2.0), ("c", 0.8)]),
    ] {
        assert_scores(&project, &format!("--locator {name}"), &expected);
    }
    assert_scores(&project, "--formula 'ef/sqrt((ef+nf)*(ef+ep))'", &ochiai);
    assert_scores(
        &project,
        "--formula -np",
        &[("a", -1.0), ("c", -3.0), ("b", -4.0)],
    );
    let highest = [("a", 1.0), ("b", 1.0), ("c", 0.5)];
    assert_scores(
        &project,
        "--locator failure-ratio --locator failure-coverage",
        &highest,
    );
}

#[test]
fn a_suspect_has_its_place_its_counts_and_its_source() {
    let found = suspects(&spread(), "--locator op2 --top 1");
    let expected = json!([{
        "path": "lib.py", "line": 2, "end_line": 2, "function": "a", "score": 2.4, "rank": 1,
        "tied": 1, "failed": 3, "passed": 3, "source": "    return 'a'",
        "evidence": ["reached by all 3 failing tests and 3 of 4 passing tests"],
    }]);
    assert_eq!(json!(found), expected);
}

#[test]
fn a_tie_is_shown_as_one_even_where_the_list_ends() {
    let project = spread();
    let found = suspects(&project, "--locator tarantula");
    let ranks = Vec::from_iter(found.iter().map(|it| json!([it["rank"], it["tied"]])));
    assert_eq!(json!(ranks), json!([[1, 1], [2, 2], [2, 2]]));
    (project.covlens("suspects --locator tarantula --top 2"))
        .prints("2= lib.py:2 in a  score 0.571, tied with 1 other")
        .prints("and 1 more with the same score");
}

#[test]
fn an_infinite_score_is_still_a_number_and_comes_first() {
    let project = calling(&["ab_x", "a"]);
    assert_eq!(
        scores(&project, "--locator dstar")[0],
        ("b".to_owned(), f64::MAX)
    );
    project
        .covlens("suspects --locator dstar")
        .prints("score infinite");
}

#[test]
fn the_only_function_of_a_failing_test_goes_above_any_other() {
    let project = calling(&["a_x", "bc_x", "bc_2_x", "a", "ac"]);
    assert_scores(
        &project,
        "--locator single-method",
        &[("a", 1.0), ("b", 0.0), ("c", 0.0)],
    );
    let with_coverage = [("a", 1.0), ("b", 2.0 / 3.0), ("c", 2.0 / 3.0)];
    assert_scores(
        &project,
        "--locator single-method --locator failure-coverage",
        &with_coverage,
    );
    let with_ratio = [("a", 2.0), ("b", 1.0), ("c", 2.0 / 3.0)];
    assert_scores(
        &project,
        "--locator failure-ratio --locator single-method",
        &with_ratio,
    );
    let lines = suspects(&project, "--locator single-method --formula ef");
    assert_eq!(json!([lines[0]["line"], lines[0]["tied"]]), json!([2, 1]));
}

#[test]
fn the_settings_name_formulas_and_choose_the_default() {
    let project = spread();
    let settings = "default_locator = 'cleared'\r\n[locators]\r\ncleared = 'ef - ep'\r\n";
    project.write("covlens.toml", format!("\u{feff}{settings}"));
    assert_scores(&project, "", &[("b", 2.0), ("a", 0.0), ("c", 0.0)]);
    assert_eq!(scores(&project, "--locator op2")[0].0, "a");

    project.write(
        "covlens.toml",
        "default_locator = ['broken']\n[locators]\nbroken = 'ef +'\nop2 = 'ef'\n",
    );
    (project.covlens("suspects").exits(2)).says("the locator `broken` in covlens.toml");
    (project.covlens("suspects --locator op2").exits(2)).says("a built-in one has that name");
    (project.covlens(super::PYTEST).exits(1)).says("cannot name suspects");
}

#[test]
fn a_bad_formula_or_name_gets_an_error_that_points_at_it() {
    let project = spread();
    (project
        .covlens("suspects --formula 'ef / (ef + eq)'")
        .exits(2))
    .says("`eq` is none of the counts")
    .says("\n  ef / (ef + eq)\n             ^");
    (project.covlens("suspects --locator ochai").exits(2))
        .says("choose from combined, failure-ratio");
}
