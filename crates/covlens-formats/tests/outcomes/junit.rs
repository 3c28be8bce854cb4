use covlens_model::Outcome::{Error, ExpectedFailure, Failed, Flaky, Passed, Skipped};

use crate::{error_of, fixture, messages, outcomes, read};

#[test]
fn keeps_repeats_and_reads_reruns() {
    let expected = [
        ("shop.CartTest.adds", Passed),
        ("shop.CartTest.adds", Failed),
        ("shop.CartTest.pays", Error),
        ("shop.CartTest.ships", Flaky),
        ("shop.CartTest.wraps", Skipped),
    ];
    assert_eq!(outcomes(&fixture("junit/surefire.xml")), expected);
}

#[test]
fn joins_attribute_and_text_without_repeating_them() {
    let expected = [
        "AssertionError: 2 is not 3",
        "no bank\nat shop.Bank.open\ndeclined",
        "too slow\nat shop.Post.send",
    ];
    assert_eq!(messages(&fixture("junit/surefire.xml")), expected);
}

#[test]
fn gives_pytest_node_ids_where_the_file_fits() {
    let expected = [
        ("tests/test_cart.py::test_adds[1.5]", Passed),
        (
            "tests/test_cart.py::TestTax::TestEu::test_rate",
            ExpectedFailure,
        ),
        ("tests.test_cart.TestGift.test_inherited", Passed),
        ("tests/test_bank.py", Error),
        ("test.test_without_file", Passed),
    ];
    assert_eq!(outcomes(&fixture("junit/pytest.xml")), expected);
}

#[test]
fn names_node_tests_after_their_suites() {
    let expected = [
        ("starts", Passed),
        ("cart > tax > rounds", ExpectedFailure),
        ("cart > adds", Passed),
    ];
    assert_eq!(outcomes(&fixture("junit/node.xml")), expected);
}

#[test]
fn reads_jest_names_and_gtest_statuses() {
    let expected = [
        ("cart adds", Passed),
        ("alone", Passed),
        ("Tax.TaxIsAdded", Passed),
        ("Tax.DISABLED_Rounds", Skipped),
        ("Tax.NeedsBank", Skipped),
    ];
    assert_eq!(outcomes(&fixture("junit/mixed.xml")), expected);
}

#[test]
fn an_error_outside_any_test_is_a_gap() {
    let expected = [r#"the suite Bank failed outside any test: "no connection""#];
    assert_eq!(fixture("junit/mixed.xml").gaps, expected);
}

#[test]
fn no_duration_fails_the_import() {
    let durations = [
        ("0.25", 250_000),
        ("1,234.5", 1_234_500_000),
        ("1.234,5", 1_234_500_000),
        ("1,000,000", 1_000_000_000_000),
        ("0,5", 500_000),
        ("1e-3", 1000),
        ("2s", 2_000_000),
        ("", 0),
        ("-1", 0),
        ("NaN", 0),
        ("inf", 0),
    ];
    for (time, micros) in durations {
        let text = format!("<testsuite><testcase name='a' time='{time}'/></testsuite>");
        assert_eq!(read(&text).results[0].duration_micros, micros, "{time}");
    }
}

#[test]
fn a_forbidden_character_in_a_message_does_not_lose_the_failure() {
    let failure = "<failure message='&#0;'>got &#0;</failure>";
    let report = read(&format!(
        "<testsuite><testcase name='a'>{failure}</testcase></testsuite>"
    ));
    assert_eq!(outcomes(&report), [("a", Failed)]);
    assert_eq!(messages(&report), ["got \u{fffd}"]);
}

#[test]
fn refuses_a_report_that_is_cut_short() {
    assert_eq!(
        error_of("<testsuite>\n<testcase name='a'>"),
        "it is not valid junit: line 2: it is cut short within <testcase>"
    );
}
