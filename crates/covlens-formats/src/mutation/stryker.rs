//! The mutation-testing report schema, which Stryker, Infection and others write.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};
use covlens_model::{MutantStatus, Position, ReportedMutant, Span};
use serde::Deserialize;
use serde_json::Value;

use super::files::checked_line;
use crate::format::Reader;
use crate::syntax::json::Shape;
use crate::syntax::{numbers, quoted};
use crate::{Format, Kind, MutatedFile, Report, limits};

pub const FORMAT: Format = Format {
    name: "stryker",
    kind: Kind::Mutation,
    reader: Reader::Json { recognises, read },
};

/// A test's name is repeated for each mutant that it covers, so a longer one is cut.
const TEST_NAME_CHARACTERS: usize = 1000;

fn recognises(shape: &Shape) -> bool {
    let Some(files @ Shape::Object(_)) = shape.member("files") else {
        return false;
    };
    match files.first() {
        Some(file) => file.has("mutants"),
        None => shape.has("schemaVersion") && shape.has("thresholds"),
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    files: BTreeMap<String, File>,
    test_files: Option<BTreeMap<String, TestFile>>,
    project_root: Option<String>,
}

#[derive(Deserialize)]
struct File {
    language: Option<String>,
    source: Option<String>,
    mutants: Vec<Mutant>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Mutant {
    id: Option<Id>,
    mutator_name: String,
    location: Location,
    status: Status,
    status_reason: Option<String>,
    replacement: Option<String>,
    description: Option<String>,
    killed_by: Option<Vec<Id>>,
    covered_by: Option<Vec<Id>>,
}

#[derive(Deserialize)]
struct Location {
    start: Place,
    end: Option<Place>,
}

/// Both start at 1.
#[derive(Deserialize)]
struct Place {
    line: u32,
    column: u32,
}

#[derive(Deserialize)]
struct TestFile {
    tests: Vec<Test>,
}

#[derive(Deserialize)]
struct Test {
    id: Id,
    name: String,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
#[serde(try_from = "Value")]
struct Id(String);

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Status(MutantStatus);

type TestNames = HashMap<Id, String>;

fn read(text: &str, report: &mut Report) -> Result<()> {
    let document: Document = serde_json::from_str(text)?;
    let root = document.project_root.filter(|it| !it.trim().is_empty());
    report.roots.extend(root);
    let names = test_names(document.test_files.unwrap_or_default());
    for (path, file) in document.files {
        let mutants = file.mutants.into_iter();
        let mutants: Result<_> = mutants.map(|it| it.reported(&names, report)).collect();
        report.mutated.push(MutatedFile {
            mutants: mutants.with_context(|| format!("the file {}", quoted(&path)))?,
            path: path.into(),
            text: file.source,
            language: file.language.unwrap_or_default(),
        });
    }
    Ok(())
}

fn test_names(files: BTreeMap<String, TestFile>) -> TestNames {
    let tests = files.into_values().flat_map(|it| it.tests);
    let named = tests.map(|it| (it.id, cut(&it.name, TEST_NAME_CHARACTERS)));
    named.collect()
}

fn cut(text: &str, characters: usize) -> String {
    text.chars().take(characters).collect()
}

impl Mutant {
    fn reported(self, names: &TestNames, report: &mut Report) -> Result<ReportedMutant> {
        // `testFiles` is optional, and without it the id is all that there is.
        let name_of = |id: Id| names.get(&id).cloned().unwrap_or(id.0);
        let named = |ids: Option<Vec<Id>>| ids.into_iter().flatten().map(name_of).collect();
        let mut description = self.description.filter(|it| !it.is_empty());
        // Older versions tell the outcome there, which would set a mutant apart from itself in
        // another report.
        let outcome = description.take_if(|it| it.starts_with("Killed by"));
        let reason = self.status_reason.filter(|it| !it.is_empty()).or(outcome);
        Ok(ReportedMutant {
            line: checked_line(self.location.start.line, report)?,
            span: self.location.span()?,
            mutator: self.mutator_name,
            replacement: self.replacement,
            description,
            occurrence: 0,
            status: self.status.0,
            id: self.id.map(|it| it.0),
            reason: reason.map(|it| cut(&it, limits::MESSAGE_CHARACTERS)),
            killed_by: named(self.killed_by),
            covered_by: named(self.covered_by),
        })
    }
}

impl Location {
    /// `None` if it marks no stretch of the file.
    fn span(&self) -> Result<Option<Span>> {
        let Some(end) = &self.end else {
            return Ok(None);
        };
        numbers::within_line_limit(end.line.into())?;
        let [start, end] = [&self.start, end].map(|it| Position {
            line: it.line,
            column: it.column.saturating_sub(1),
        });
        Ok((start.line > 0 && start <= end).then_some(Span { start, end }))
    }
}

impl TryFrom<Value> for Id {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::String(text) => Ok(Self(text)),
            Value::Number(number) => Ok(Self(number.to_string())),
            _ => Err("an id is neither a string nor a number"),
        }
    }
}

impl TryFrom<String> for Status {
    type Error = String;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Ok(Self(match &*name {
            "Killed" => MutantStatus::Killed,
            "Timeout" => MutantStatus::Timeout,
            "Survived" => MutantStatus::Survived,
            "NoCoverage" => MutantStatus::NoCoverage,
            "RuntimeError" => MutantStatus::RuntimeError,
            // The second names are not the schema's, but reports on C# have them.
            "CompileError" | "BuildError" => MutantStatus::CompileError,
            "Ignored" | "Skipped" => MutantStatus::Ignored,
            "Pending" => MutantStatus::Pending,
            _ => return Err(format!("the status {} is unknown", quoted(&name))),
        }))
    }
}
