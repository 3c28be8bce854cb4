use covlens_formats::{TestResult, WrittenFormat};
use covlens_model::{Outcome, Test};
use fastrand::Rng;

use crate::records::SEEDS;
use crate::trip::written;

/// Each with the id that is read again: JUnit keeps no separator between class and name.
const IDS: [(&str, &str); 6] = [
    ("shop.CartTest.adds", "shop.CartTest.adds"),
    ("example.com/m.TestX/sub", "example.com/m.TestX/sub"),
    ("t/basic.t", "t/basic.t"),
    ("adds <&\"'> é ]]>", "adds <&\"'> é ]]>"),
    ("a.py::TestA::test_b[x::y]", "a.py::TestA.test_b[x::y]"),
    ("a.test.js::cart > adds", "a.test.js.cart > adds"),
];

/// Each with the one that is read again.
const OUTCOMES: [(Outcome, Outcome); 7] = [
    (Outcome::Passed, Outcome::Passed),
    (Outcome::Failed, Outcome::Failed),
    (Outcome::Error, Outcome::Error),
    (Outcome::Skipped, Outcome::Skipped),
    (Outcome::Flaky, Outcome::Flaky),
    (Outcome::Interrupted, Outcome::Error),
    (Outcome::ExpectedFailure, Outcome::Skipped),
];

const MESSAGES: [&str; 3] = ["1 != 2", "<a href=\"&amp;\"> ]]>", "first\n\tsecond é"];

fn test_and_result(rng: &mut Rng) -> (Test, TestResult) {
    let (id, read_id) = IDS[rng.usize(..IDS.len())];
    let (outcome, read_outcome) = OUTCOMES[rng.usize(..OUTCOMES.len())];
    let has_message = outcome != Outcome::Passed && rng.bool();
    let test = Test {
        outcome,
        duration_micros: rng.u64(..1 << 36),
        message: has_message.then(|| MESSAGES[rng.usize(..MESSAGES.len())].to_owned()),
        ..Test::begun(String::new(), id.to_owned())
    };
    let result = TestResult {
        id: read_id.to_owned(),
        outcome: read_outcome,
        duration_micros: test.duration_micros,
        message: test.message.clone(),
    };
    (test, result)
}

#[test]
fn junit_keeps_names_outcomes_durations_and_messages() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (tests, results): (Vec<_>, Vec<_>) =
            (0..seed % 10).map(|_| test_and_result(rng)).unzip();
        let (text, warnings) = written(WrittenFormat::Junit, &[], &tests);
        assert_eq!(warnings, [""; 0]);
        let report = covlens_formats::read(text.as_bytes(), None).unwrap();
        assert_eq!(report.results, results, "seed {seed}");
    }
}
