//! Teamscale's testwise coverage, versions 1 and 2, and the XML that came before them.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result, ensure};
use covlens_model::Outcome;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::entry::Entry;
use crate::format::Reader;
use crate::syntax::json::Shape;
use crate::syntax::xml::{self, Step};
use crate::syntax::{Input, numbers, quoted};
use crate::{Context, Format, Kind, PathStyle, Report, TestResult};

pub const FORMAT: Format = Format {
    name: "teamscale",
    kind: Kind::Coverage,
    reader: Reader::Json { recognises, read },
};

pub const XML: Format = Format {
    name: FORMAT.name,
    kind: Kind::Coverage,
    reader: Reader::Xml {
        recognises: |opening| opening.root == "report" && opening.first_child == "test",
        read: read_xml,
    },
};

const TOP_LEVEL_KEYS: [&str; 5] = ["version", "partial", "files", "executionUnits", "tests"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Document {
    version: Option<u32>,
    partial: bool,
    files: Vec<File>,
    tests: Vec<Test>,
    execution_units: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    path: String,
    coverable_lines: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    uniform_path: String,
    parameters: Option<Vec<Parameter>>,
    #[serde(rename = "duration")]
    seconds: Option<f64>,
    result: Option<String>,
    message: Option<String>,
    /// In version 1.
    paths: Option<Vec<Folder>>,
    /// In version 2: the lines of each file, by its index.
    coverage: Option<BTreeMap<usize, String>>,
}

#[derive(Deserialize)]
struct Parameter {
    value: String,
}

#[derive(Deserialize)]
struct Folder {
    path: Option<String>,
    files: Vec<CoveredFile>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CoveredFile {
    file_name: String,
    covered_lines: String,
}

fn recognises(shape: &Shape) -> bool {
    let Shape::Object(members) = shape else {
        return false;
    };
    let first_has = |list, key| (shape.member(list)?.first()).map(|it| it.has(key));
    first_has("tests", "uniformPath").unwrap_or_else(|| {
        let has_no_tests = shape.member("tests").is_some_and(|it| it.is_empty());
        let lists_files = shape.has("version") && first_has("files", "path") == Some(true);
        let has_only_own_keys = members.keys().all(|it| TOP_LEVEL_KEYS.contains(&&**it));
        has_only_own_keys && (has_no_tests || lists_files)
    })
}

fn read(text: &str, report: &mut Report) -> Result<()> {
    let document: Document = serde_json::from_str(text)?;
    let version = document.version.unwrap_or(1);
    ensure!(version <= 2, "its `version` is {version}, and not 1 or 2");
    if document.partial {
        report.warn("it is marked as partial, so it holds only some of the tests");
    }
    if !document.execution_units.is_empty() {
        report.warn("it has execution units, which are left out");
    }
    for file in &document.files {
        let added = file.add_coverable_lines(report);
        added.with_context(|| format!("in {:?}", file.path))?;
    }
    for test in document.tests {
        let id = test.id();
        let added = test.add_coverage(&id, &document.files, report);
        added.with_context(|| format!("in the test {id:?}"))?;
        report.results.push(test.into_result(id));
    }
    // Teamscale's Java agent writes version 1, with packages for folders.
    let is_of_jvm = |path: &str| path.ends_with(".java") || path.ends_with(".kt");
    if version < 2 && report.files.keys().any(|it| is_of_jvm(&it.path)) {
        report.path_style = PathStyle::Package;
    }
    Ok(())
}

/// Only the Java agent wrote it. It does not tell how a test ended.
fn read_xml(input: &mut Input, report: &mut Report) -> Result<()> {
    report.path_style = PathStyle::Package;
    let (mut context, mut folder, mut path) = (Context::Outside, String::new(), String::new());
    xml::walk(input, |step| {
        let Step::Open(element) = step else {
            return Ok(());
        };
        match (element.parent, element.name) {
            ("report", "test") => {
                let [id, older_id] = element.attributes(["uniformPath", "externalId"])?;
                let id = element.require("uniformPath", id.or(older_id))?;
                context = Context::Test(id.as_ref().into());
                report.results.push(TestResult {
                    id: id.into_owned(),
                    outcome: Outcome::Unknown,
                    duration_micros: 0,
                    message: None,
                });
            }
            ("test", "path") => folder = element.required("name")?.into_owned(),
            ("path", "file") => path = path_in(&folder, &element.required("name")?),
            ("file", "lines") => {
                let mut entry = entry_of(&element.required("nr")?, 1, report)?;
                entry.lacks_missed_lines = true;
                report.add(&path, context.clone(), entry)?;
            }
            _ => {}
        }
        Ok(())
    })
}

impl File {
    fn add_coverable_lines(&self, report: &mut Report) -> Result<()> {
        let Some(ranges) = &self.coverable_lines else {
            return Ok(());
        };
        let entry = entry_of(ranges, 0, report)?;
        report.add(&self.path, Context::Total, entry)
    }
}

impl Test {
    fn id(&self) -> String {
        let values = Vec::from_iter(self.parameters.iter().flatten().map(|it| &*it.value));
        match values.is_empty() {
            true => self.uniform_path.clone(),
            false => format!("{}[{}]", self.uniform_path, values.join(", ")),
        }
    }

    fn add_coverage(&self, id: &str, files: &[File], report: &mut Report) -> Result<()> {
        let context = Context::Test(id.into());
        let mut add = |path: &str, ranges: &str, lacks_missed_lines: bool| {
            let added = entry_of(ranges, 1, report).and_then(|mut entry| {
                entry.lacks_missed_lines = lacks_missed_lines;
                report.add(path, context.clone(), entry)
            });
            added.with_context(|| format!("in {path:?}"))
        };
        for folder in self.paths.iter().flatten() {
            for file in &folder.files {
                let path = path_in(folder.path.as_deref().unwrap_or_default(), &file.file_name);
                add(&path, &file.covered_lines, true)?;
            }
        }
        for (&index, ranges) in self.coverage.iter().flatten() {
            let file = files.get(index);
            let file = file.with_context(|| format!("`files` lacks the index {index}"))?;
            add(&file.path, ranges, file.coverable_lines.is_none())?;
        }
        Ok(())
    }

    fn into_result(self, id: String) -> TestResult {
        let has_run = self.paths.is_some_and(|it| !it.is_empty())
            || self.coverage.is_some_and(|it| !it.is_empty());
        let outcome = match self.result.as_deref() {
            Some("PASSED") => Outcome::Passed,
            Some("FAILURE") => Outcome::Failed,
            Some("ERROR") => Outcome::Error,
            Some("IGNORED" | "SKIPPED") => Outcome::Skipped,
            // Version 1 also lists the tests that were not selected.
            None if !has_run => Outcome::Skipped,
            _ => Outcome::Unknown,
        };
        TestResult {
            id,
            outcome,
            duration_micros: (self.seconds.unwrap_or(0.0) * 1e6).round() as u64,
            message: self.message.filter(|it| !it.is_empty()),
        }
    }
}

fn path_in(folder: &str, name: &str) -> String {
    match folder {
        "" => name.to_owned(),
        _ => format!("{}/{name}", folder.trim_end_matches('/')),
    }
}

/// The ranges are like `3,7-9`.
fn entry_of(ranges: &str, count: u64, report: &mut Report) -> Result<Entry> {
    let mut entry = Entry::default();
    for range in ranges.split(',').filter(|it| !it.trim().is_empty()) {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (first, last) = (numbers::whole(first)?, numbers::whole(last)?);
        ensure!(first <= last, "the range {} is reversed", quoted(range));
        report.spell_out(last - first)?;
        entry.lines.extend((first..=last).map(|it| (it, count)));
    }
    Ok(entry)
}
