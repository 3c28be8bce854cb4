//! Test results are joined to coverage by name.

use super::{import, junit, lcov_by_test, sources};

#[test]
fn results_join_under_another_tools_spelling_and_lead_to_suspects() {
    let project = sources(&["lib.c"]);
    let coverage = lcov_by_test(&[("LibTest::test_a", 2), ("LibTest::test_b", 5)]);
    import(&project, "lcov.info", coverage);
    assert_eq!(project.outcomes(), ["test_a unknown", "test_b unknown"]);

    let results = junit(&[
        ("com.x.LibTest.test_a", ""),
        ("com.x.LibTest.test_b", "wrong"),
    ]);
    import(&project, "junit.xml", results);
    assert_eq!(project.outcomes(), ["test_a passed", "test_b failed"]);
    assert_eq!(project.tests_at("lib.c:5"), ["test_b"]);
    let first = &project.json("suspects")["suspects"][0];
    assert_eq!(
        [&first["line"], &first["failed"], &first["passed"]],
        [5, 1, 0]
    );
}

#[test]
fn tap_joins_too_and_a_bail_out_makes_the_record_incomplete() {
    let project = sources(&["lib.c"]);
    import(
        &project,
        "lcov.info",
        lcov_by_test(&[("test_a", 2), ("test_b", 5)]),
    );
    import(
        &project,
        "out.tap",
        "1..2\nok 1 - test_a\nnot ok 2 - test_b\n",
    );
    assert_eq!(project.outcomes(), ["test_a passed", "test_b failed"]);
    project.covlens("report --fail-under 1").exits(0);

    import(
        &project,
        "out.tap",
        "1..2\nok 1 - test_a\nBail out! no database\n",
    );
    (project.covlens("report --fail-under 1").exits(2)).says("incomplete");
}

#[test]
fn a_result_that_fits_two_tests_is_given_to_neither() {
    let project = sources(&["lib.c"]);
    import(
        &project,
        "lcov.info",
        lcov_by_test(&[("A::test_x", 2), ("B::test_x", 5)]),
    );
    import(&project, "junit.xml", junit(&[("test_x", "wrong")])).says("fit no single test");
    assert_eq!(project.json("report")["tests"]["total"], 3);
    assert_eq!(
        project.json("tests lib.c:2")["tests"][0]["outcome"],
        "unknown"
    );
}

#[test]
fn newer_results_replace_older_ones_and_keep_the_coverage() {
    let project = sources(&["lib.c"]);
    import(&project, "junit.xml", junit(&[("test_a", "first")]));
    import(
        &project,
        "lcov.info --append",
        lcov_by_test(&[("test_a", 2)]),
    );
    import(&project, "junit.xml", junit(&[("test_a", "second")]));
    assert_eq!(
        project.tests("tests lib.c:2")["test_a"]["message"],
        "second"
    );

    import(&project, "junit.xml --append", junit(&[("test_a", "")]));
    assert_eq!(project.outcomes(), ["test_a failed"]);
    project.covlens("import junit.xml").exits(0);
    assert_eq!(project.outcomes(), ["test_a passed"]);
}
