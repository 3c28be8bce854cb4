//! The tests that must run: for people, for scripts and for a runner.

use anyhow::Result;
use covlens_engine::live::AffectedCase;
use covlens_engine::{Affected, AffectedTest};
use covlens_model::Group;
use serde_json::{Value, json};

use super::terminal::{self, FAINT, inert, styled};

pub fn render(affected: &Affected, cases: Option<&[AffectedCase]>) -> String {
    let with_suites = affected.record.suites.len() > 1;
    let mut text = String::new();
    for test in &affected.tests {
        if with_suites {
            text += &styled(FAINT, format!("[{}] ", inert(&test.suite)));
        }
        text += &inert(&test.id);
        text += &styled(FAINT, format!("  <- {}", inert(&test.reason)));
        text.push('\n');
    }
    for suite in &affected.whole_suites {
        text += &format!(
            "all of the suite `{}`, whose runner names no tests\n",
            inert(suite)
        );
    }
    if !text.is_empty() {
        text.push('\n');
    }
    text + &conclusion(affected) + "\n" + &cases.map(render_cases).unwrap_or_default()
}

fn render_cases(cases: &[AffectedCase]) -> String {
    if cases.is_empty() {
        return "No test case of a lane is affected\n".to_owned();
    }
    let mut text = "\nTest cases to repeat:\n".to_owned();
    for case in cases {
        text += &styled(FAINT, format!("[{}] ", inert(&case.lane)));
        text += &inert(&case.name);
        text += &styled(FAINT, format!("  <- {}", inert(&case.reason)));
        text.push('\n');
    }
    text
}

fn conclusion(affected: &Affected) -> String {
    if let Some(cause) = &affected.all {
        return format!("All tests must run: {}", inert(cause));
    }
    if affected.tests.is_empty() {
        return match affected.whole_suites.is_empty() {
            true => format!(
                "No test is affected, of {} recorded",
                affected.record.tests.len()
            ),
            false => "No other test is affected".to_owned(),
        };
    }
    let durations: Vec<u64> = affected
        .tests
        .iter()
        .filter_map(|it| it.duration_micros)
        .collect();
    let new = match affected.tests.len() - durations.len() {
        0 => String::new(),
        count => format!(", and {count} new"),
    };
    let advice = match affected
        .record
        .suites
        .iter()
        .all(|it| it.command.is_empty())
    {
        true => "",
        false => ". `covlens affected --run` runs them",
    };
    format!(
        "{} of {} tests must run ({:.1} s last time){new}{advice}",
        durations.len(),
        affected.record.tests.len(),
        durations.iter().sum::<u64>() as f64 / 1e6,
    )
}

pub fn json(affected: &Affected, cases: &[AffectedCase]) -> Value {
    let test_json = |test: &AffectedTest| {
        json!({
            "id": test.id,
            "reason": test.reason,
            "suite": test.suite,
            "duration_ms": test.duration_micros.map(|it| it as f64 / 1000.0),
        })
    };
    let case_json = |case: &AffectedCase| {
        json!({
            "id": case.name,
            "reason": case.reason,
            "suite": Group::of_lane(&case.lane).suite.name,
            "duration_ms": null,
            "lane": case.lane,
        })
    };
    let tests = affected.tests.iter().map(test_json);
    json!({
        "all": affected.all.is_some(),
        "reason": affected.all,
        "tests": Vec::from_iter(tests.chain(cases.iter().map(case_json))),
        "whole_suites": affected.whole_suites,
    })
}

pub fn arguments(affected: &Affected) -> Result<String> {
    let words = affected.arguments()?;
    if affected.tests.is_empty() {
        terminal::inform("no test is affected");
    }
    Ok(words.into_iter().map(|word| word + "\n").collect())
}
