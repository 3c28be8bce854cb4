use covlens_analysis::TestTally;
use covlens_model::{Outcome, Test};
use serde_json::{Value, json};

use super::figures;
use super::terminal::{BAD, FAINT, FAIR, GOOD, inert, styled};

fn milliseconds(test: &Test) -> f64 {
    test.duration_micros as f64 / 1000.0
}

pub fn json(test: &Test) -> Value {
    json!({
        "id": test.id,
        "suite": test.suite,
        "outcome": test.outcome.name(),
        "duration_ms": milliseconds(test),
        "message": test.message,
    })
}

pub fn render(tests: &[&Test], with_suites: bool) -> String {
    let width = tests
        .iter()
        .map(|it| it.outcome.name().len())
        .max()
        .unwrap_or(0);
    let mut text = String::new();
    for test in tests {
        let style = match test.outcome {
            Outcome::Passed => GOOD,
            Outcome::Unknown | Outcome::Skipped | Outcome::ExpectedFailure | Outcome::Flaky => FAIR,
            Outcome::Failed | Outcome::Error | Outcome::Interrupted => BAD,
        };
        text += &styled(style, format!("{:width$}", test.outcome.name()));
        text += &styled(FAINT, format!(" {:>9.1} ms  ", milliseconds(test)));
        if with_suites {
            text += &styled(FAINT, format!("[{}] ", inert(&test.suite)));
        }
        text += &inert(&test.id);
        if let Some(first_line) = test.message.as_ref().and_then(|it| it.lines().next()) {
            text += &styled(FAINT, format!("  <- {}", inert(first_line)));
        }
        text.push('\n');
    }
    if !tests.is_empty() {
        text += &format!(
            "\n{}\n",
            figures::tests(TestTally::of(tests.iter().copied()))
        );
    }
    text
}
