//! Our own neutral format: tests, their outcomes, and the functions that each reached.
//! docs/spectrum.md defines it.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context as _, Result, ensure};
use covlens_model::Outcome;
use serde::Deserialize;

use crate::entry::Entry;
use crate::format::Reader;
use crate::{Context, Format, Kind, Report, ReportedPath, TestResult};

pub const FORMAT: Format = Format {
    name: "spectrum",
    kind: Kind::Coverage,
    reader: Reader::Json {
        recognises: |shape| shape.has("spectrum") && shape.member("spectrum").is_none(),
        read,
    },
};

/// Read first, since another version may have other members.
#[derive(Deserialize)]
struct Version {
    spectrum: u32,
}

#[derive(Deserialize)]
struct Document {
    functions: Vec<Function>,
    tests: Vec<Test>,
    #[serde(default)]
    outside_tests: Vec<usize>,
    #[serde(default)]
    checksums: BTreeMap<String, u32>,
    complete: Option<bool>,
}

#[derive(Deserialize)]
struct Function {
    path: String,
    name: String,
    line: Option<u32>,
    end_line: Option<u32>,
}

#[derive(Deserialize)]
struct Test {
    id: String,
    outcome: String,
    duration_ms: Option<f64>,
    message: Option<String>,
    reached: Vec<usize>,
}

fn read(text: &str, report: &mut Report) -> Result<()> {
    let Version { spectrum } = serde_json::from_str(text)?;
    ensure!(spectrum == 1, "its `spectrum` is {spectrum}, and not 1");
    let document: Document = serde_json::from_str(text)?;
    let functions = &document.functions;
    check(functions)?;
    add(report, functions, &Context::Total, 0..functions.len())?;
    add(report, functions, &Context::Outside, document.outside_tests)
        .context("in `outside_tests`")?;
    for test in document.tests {
        let id = test.id.clone();
        (test.add_to(report, functions)).with_context(|| format!("in the test {id:?}"))?;
    }
    for (path, checksum) in document.checksums {
        let path = ReportedPath::from(path.trim());
        if report.files.contains_key(&path) {
            report.checksums.insert(path, checksum);
        }
    }
    if document.complete == Some(false) {
        let gap = "a spectrum says that its run was cut short";
        report.gaps.push(gap.to_owned());
    }
    Ok(())
}

fn check(functions: &[Function]) -> Result<()> {
    let mut seen = HashSet::new();
    for Function {
        path,
        name,
        line,
        end_line,
    } in functions
    {
        ensure!(!name.is_empty(), "a function in {path:?} has no name");
        ensure!(
            *line != Some(0),
            "the function {name:?} has the `line` 0, and lines start at 1"
        );
        ensure!(
            end_line.is_none_or(|end| line.is_some_and(|it| it <= end)),
            "the function {name:?} needs a `line` that is not past its `end_line`"
        );
        ensure!(
            seen.insert((path, name, line)),
            "the function {name:?} of {path:?} is listed twice"
        );
    }
    Ok(())
}

/// `Context::Total` only lists them. For any other, they were reached.
fn add(
    report: &mut Report,
    functions: &[Function],
    context: &Context,
    indexes: impl IntoIterator<Item = usize>,
) -> Result<()> {
    let count = u64::from(*context != Context::Total);
    let mut entries: BTreeMap<&str, Entry> = BTreeMap::new();
    for index in indexes {
        let function = functions.get(index);
        let function = function.with_context(|| format!("`functions` lacks the index {index}"))?;
        let entry = entries.entry(&function.path).or_default();
        entry.has_only_functions = true;
        let line = function.line.unwrap_or(1);
        entry.add_function(&function.name, line, function.end_line, count);
    }
    (entries.into_iter()).try_for_each(|(path, entry)| report.add(path, context.clone(), entry))
}

impl Test {
    fn add_to(self, report: &mut Report, functions: &[Function]) -> Result<()> {
        ensure!(!self.id.is_empty(), "its `id` is empty");
        let outcome = Outcome::from_name(&self.outcome).with_context(|| {
            format!(
                "the `outcome` {:?} is none of passed, failed, error, skipped, expected-failure, \
                 flaky, interrupted and unknown",
                self.outcome
            )
        })?;
        let context = Context::Test(self.id.as_str().into());
        add(report, functions, &context, self.reached)?;
        report.measured_tests.push(self.id.as_str().into());
        report.results.push(TestResult {
            id: self.id,
            outcome,
            duration_micros: (self.duration_ms.unwrap_or(0.0) * 1e3).round() as u64,
            message: self.message.filter(|it| !it.is_empty()),
        });
        Ok(())
    }
}
