//! Finds out a report's format from its content.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};

use crate::syntax::{Input, json, xml};
use crate::{Report, coverage, mutation, results};

/// The more particular ones come first.
const FORMATS: &[&Format] = &[
    &coverage::lcov::FORMAT,
    &coverage::go::FORMAT,
    &coverage::cobertura::FORMAT,
    &coverage::jacoco::FORMAT,
    &coverage::clover::FORMAT,
    &coverage::spectrum::FORMAT,
    &coverage::istanbul::FORMAT,
    &coverage::jest::WITH_COVERAGE,
    &coverage::jest::WITHOUT_COVERAGE,
    &coverage::coveragepy::FORMAT,
    &coverage::llvm_cov::FORMAT,
    &coverage::xccov::REPORT,
    &coverage::xccov::TARGETS,
    &coverage::xccov_archive::JSON,
    &coverage::xccov_archive::TEXT,
    &coverage::devel_cover::FORMAT,
    &coverage::flexcover::REPORT,
    &coverage::flexcover_log::FORMAT,
    &coverage::flexcover::METADATA,
    &coverage::teamscale::FORMAT,
    &coverage::teamscale::XML,
    &results::junit::FORMAT,
    &results::tap::FORMAT,
    &mutation::stryker::FORMAT,
    &mutation::pit::FORMAT,
    &mutation::app_test_generator::FORMAT,
];

pub struct Format {
    /// As `--from` takes it. Several formats of one tool may share it.
    pub name: &'static str,
    pub kind: Kind,
    pub(crate) reader: Reader,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Coverage,
    Results,
    Mutation,
}

pub(crate) enum Reader {
    Text {
        /// From the start of the text, which may end within a line.
        recognises: fn(&str) -> bool,
        read: fn(&mut Input, &mut Report) -> Result<()>,
    },
    Xml {
        recognises: fn(&xml::Opening) -> bool,
        read: fn(&mut Input, &mut Report) -> Result<()>,
    },
    Json {
        recognises: fn(&json::Shape) -> bool,
        read: fn(&str, &mut Report) -> Result<()>,
    },
}

/// The names that `--from` takes.
pub fn formats() -> Vec<&'static str> {
    let mut names = Vec::from_iter(FORMATS.iter().map(|it| it.name));
    names.sort_unstable();
    names.dedup();
    names
}

/// With `wanted`, the report must be in the format of that name.
pub fn read(source: impl Read, wanted: Option<&str>) -> Result<Report> {
    let mut input = Input::decoding(source)?;
    let start = input.start()?;
    let start = start.trim_start();
    ensure!(!start.is_empty(), "it is empty");
    let report = if json::may_start(start) {
        let text = input.whole()?;
        read_json(&text, wanted)?
    } else {
        read_stream(&mut input, start, wanted)?
    };
    report.finished()
}

fn read_json(text: &str, wanted: Option<&str>) -> Result<Report> {
    let shape = json::Shape::of(text)?;
    let found = FORMATS.iter().find_map(|format| match format.reader {
        Reader::Json { recognises, read } if recognises(&shape) => Some((format, read)),
        _ => None,
    });
    let (format, read) = found.with_context(|| unknown("JSON", wanted))?;
    let mut report = begin(format, wanted)?;
    read(text, &mut report).with_context(|| invalid(format))?;
    Ok(report)
}

fn read_stream(input: &mut Input, start: &str, wanted: Option<&str>) -> Result<Report> {
    let opening = start.starts_with('<').then(|| xml::Opening::of(start));
    let found = FORMATS
        .iter()
        .find_map(|format| match (&format.reader, &opening) {
            (Reader::Text { recognises, read }, None) if recognises(start) => Some((format, read)),
            (Reader::Xml { recognises, read }, Some(it)) if recognises(it) => Some((format, read)),
            _ => None,
        });
    // Text has no sure mark, so its start may be any amount of other output.
    let forced = FORMATS.iter().find_map(|format| match &format.reader {
        Reader::Text { read, .. } if Some(format.name) == wanted => Some((format, read)),
        _ => None,
    });
    let Some((format, read)) = found.or(forced) else {
        let Some(opening) = opening else {
            bail!(unknown("text", wanted));
        };
        xml::walk(input, |_| Ok(())).context("it is not well-formed XML")?;
        bail!(unknown(
            &format!("XML with the root <{}>", opening.root),
            wanted
        ));
    };
    let mut report = begin(format, wanted)?;
    read(input, &mut report).with_context(|| invalid(format))?;
    Ok(report)
}

fn begin(format: &'static Format, wanted: Option<&str>) -> Result<Report> {
    match wanted {
        Some(wanted) if wanted != format.name => {
            bail!("it is in the format {}, and not {wanted}", format.name)
        }
        _ => Ok(Report::new(format)),
    }
}

fn invalid(format: &Format) -> String {
    format!("it is not valid {}", format.name)
}

fn unknown(content: &str, wanted: Option<&str>) -> String {
    match wanted {
        Some(wanted) => format!("from line 1 it is {content}, but not in the format {wanted}"),
        None => format!(
            "from line 1 it is {content}, but neither a record written by `covlens export` nor in \
             one of the formats {}",
            formats().join(", ")
        ),
    }
}
