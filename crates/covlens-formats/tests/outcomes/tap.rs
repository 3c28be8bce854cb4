use covlens_model::Outcome::{ExpectedFailure, Failed, Passed, Skipped};

use crate::{error_of, fixture, fixture_text, is_taken_for, messages, outcomes, read};

#[test]
fn reads_unindented_points_and_their_directives() {
    let report = fixture("tap/directives.tap");
    let expected = [
        (r"issue # SKIP \ stays", Passed),
        ("adds", Failed),
        ("tax", ExpectedFailure),
        ("4", Skipped),
        ("see http://shop.example/#skip", Passed),
        ("buffered", Passed),
    ];
    assert_eq!(outcomes(&report), expected);
    assert!(report.gaps.is_empty());
    assert!(report.has_local_test_names);
}

#[test]
fn takes_messages_and_durations_from_a_point_and_not_from_the_next_subtest() {
    let report = fixture("tap/directives.tap");
    let failure = "error: |-\n  Bail out! is only text here\nwanted 3";
    assert_eq!(messages(&report), [failure, "rounds down", "no bank"]);
    let durations = Vec::from_iter(report.results.iter().map(|it| it.duration_micros));
    assert_eq!(durations, [1500, 2250, 0, 0, 0, 0]);
}

#[test]
fn crlf_changes_nothing() {
    for path in ["tap/directives.tap", "tap/prove.tap"] {
        let (plain, windows) = (
            fixture(path),
            read(&fixture_text(path).replace('\n', "\r\n")),
        );
        assert_eq!((plain.results, plain.gaps), (windows.results, windows.gaps));
    }
}

#[test]
fn stops_at_a_bail_out() {
    let report = fixture("tap/bail-out.tap");
    assert_eq!(outcomes(&report), [("opens", Passed)]);
    assert_eq!(report.gaps, ["the tests bailed out: no bank"]);
}

#[test]
fn holds_each_file_of_prove_against_its_own_plan() {
    let report = fixture("tap/prove.tap");
    let ids = Vec::from_iter(report.results.iter().map(|it| &it.id));
    assert_eq!(ids, ["adds", "2", "rounds", "opens", "sends"]);
    let gaps = [
        "t/bank.t planned 3 but ran 1",
        "t/post.t exited with status 3",
        "t/gift.t ended without a plan",
    ];
    assert_eq!(report.gaps, gaps);
}

#[test]
fn reads_joined_streams() {
    let report = read("1..1\nok 1\nok 1\nok 2\n1..2\n1..0 # SKIP\nTAP version 13\nok\n1..1");
    assert_eq!(report.results.len(), 4);
    assert!(report.gaps.is_empty(), "{:?}", report.gaps);
}

#[test]
fn an_unclosed_yaml_block_hides_no_point() {
    let report = read("1..2\nok 1\n  ---\n  a: b\nnot ok 2\n");
    assert_eq!(outcomes(&report), [("1", Passed), ("2", Failed)]);
}

#[test]
fn a_plan_that_is_missing_or_not_met_is_a_gap() {
    let gaps = [
        ("ok 1 - a\n", "the tests ended without a plan"),
        ("1..2\nok 1", "the tests planned 2 but ran 1"),
        ("1..1\nok 1\nok 2\n", "the tests planned 1 but ran 2"),
        ("1..1\nok 4\n", "the tests planned 1 but ran one numbered 4"),
    ];
    for (text, gap) in gaps {
        assert_eq!(read(text).gaps, [gap]);
    }
}

#[test]
fn refuses_a_stream_that_is_cut_short() {
    assert_eq!(
        error_of("ok 1 - a\nok 2 - b"),
        "it is not valid tap: line 2: it is cut short within the line, and has no plan"
    );
}

#[test]
fn does_not_claim_other_text() {
    let texts = [
        "ok  \texample.com/shop\t0.1s\nok  \texample.com/bank\t(cached)\n",
        "fetching\nexample.com ...\nok  \texample.com/shop\t0.1s\n",
        "ok 1 more thing to say\nok then\n",
        "Connecting\nok\nCopying\nok 200\n",
        "It prints:\n```\n1..1\nok 1\n```\n",
        "test cart::adds ... ok\ntest result: ok. 1 passed\n",
        "The range is\n1..5\n",
    ];
    for text in texts {
        assert!(!is_taken_for("tap", text), "{text}");
    }
}

#[test]
fn other_text_is_refused_even_if_it_is_said_to_be_tap() {
    let error = covlens_formats::read(&b"hello\n"[..], Some("tap")).err();
    assert!(format!("{:#}", error.unwrap()).ends_with("it has no plan and no test"));
}
