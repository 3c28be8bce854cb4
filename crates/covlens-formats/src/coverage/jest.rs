//! What `jest --json` and Vitest's JSON reporter write: results, and perhaps Istanbul's coverage.

use anyhow::Result;
use covlens_model::Outcome;
use serde::Deserialize;

use super::istanbul::{self, CoverageMap};
use crate::format::Reader;
use crate::syntax::json::Shape;
use crate::{Format, Kind, Report, TestResult};

pub const WITH_COVERAGE: Format = Format {
    name: istanbul::FORMAT.name,
    kind: Kind::Coverage,
    reader: Reader::Json {
        recognises: |shape| is_run(shape) && shape.member("coverageMap").is_some(),
        read,
    },
};

pub const WITHOUT_COVERAGE: Format = Format {
    name: istanbul::FORMAT.name,
    kind: Kind::Results,
    reader: Reader::Json {
        recognises: is_run,
        read,
    },
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    test_results: Vec<TestFile>,
    coverage_map: Option<CoverageMap>,
    #[serde(default)]
    was_interrupted: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TestFile {
    name: String,
    status: Option<String>,
    message: Option<String>,
    assertion_results: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    #[serde(default)]
    ancestor_titles: Vec<String>,
    title: String,
    status: String,
    #[serde(rename = "duration")]
    milliseconds: Option<f64>,
    failure_messages: Option<Vec<String>>,
    /// Above 1 if it was retried.
    invocations: Option<u32>,
}

fn is_run(shape: &Shape) -> bool {
    shape.has("testResults") && (shape.has("numTotalTests") || shape.has("coverageMap"))
}

fn read(text: &str, report: &mut Report) -> Result<()> {
    let run: Run = serde_json::from_str(text)?;
    if run.was_interrupted {
        report.gaps.push("Jest was interrupted".to_owned());
    }
    for file in run.test_results {
        report.results.extend(file.results());
    }
    (run.coverage_map).map_or(Ok(()), |files| istanbul::add_files(files, report))
}

impl TestFile {
    fn results(self) -> Vec<TestResult> {
        let tests = self.assertion_results.into_iter();
        let mut results = Vec::from_iter(tests.map(|it| it.result(&self.name)));
        // A file that does not load, or whose `afterAll` throws, fails with no test to blame.
        let has_failed = self.status.as_deref() == Some("failed");
        if has_failed && !results.iter().any(|it| it.outcome.is_bad()) {
            results.push(TestResult {
                id: self.name,
                outcome: Outcome::Error,
                duration_micros: 0,
                message: self.message.filter(|it| !it.is_empty()),
            });
        }
        results
    }
}

impl Test {
    fn result(self, file: &str) -> TestResult {
        let outcome = match &*self.status {
            "passed" if self.invocations > Some(1) => Outcome::Flaky,
            "passed" => Outcome::Passed,
            "failed" => Outcome::Failed,
            "pending" | "skipped" | "todo" | "disabled" => Outcome::Skipped,
            _ => Outcome::Unknown,
        };
        let mut titles = self.ancestor_titles;
        // Older versions of Vitest list the file as a suite without a name.
        titles.retain(|it| !it.is_empty());
        titles.push(self.title);
        let message = self.failure_messages.map(|it| it.join("\n"));
        TestResult {
            id: format!("{file}::{}", titles.join(" > ")),
            outcome,
            duration_micros: (self.milliseconds.unwrap_or(0.0) * 1e3).round() as u64,
            message: message.filter(|it| !it.is_empty()),
        }
    }
}
