use std::path::PathBuf;

use anyhow::{Result, bail};
use covlens_engine::{Project, TestHits, WrittenFormat};

use crate::answer::{self, Standing};
use crate::gates::{self, Gate, parse_percentage};
use crate::output::report::Report;
use crate::output::{foreign, report_json, report_markdown, report_table, source_view, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// Show this file line by line
    file: Option<PathBuf>,

    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Show only what was imported or recorded with this label
    #[arg(long, value_name = "NAME")]
    label: Option<String>,

    /// Exit with status 1 if less than N percent of the lines are covered
    #[arg(long, value_name = "N", value_parser = parse_percentage)]
    fail_under: Option<f64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    Lcov,
    Cobertura,
    /// A profile for `go tool cover`
    #[value(aliases = ["coverprofile", "gocover"])]
    Go,
    /// Istanbul's coverage-final.json
    Istanbul,
    /// The tests and their outcomes
    Junit,
    /// SonarQube's generic coverage
    #[value(alias = "sonar")]
    Sonarqube,
}

pub fn execute(project: &Project, arguments: &Arguments) -> Result<u8> {
    let label = arguments.label.as_deref();
    let record = match label {
        Some(label) => project.record_with_label(label)?,
        None => project.current_record(TestHits::Leave)?,
    };
    let file = arguments
        .file
        .as_ref()
        .map(|typed| project.file_in(&record, typed));
    let file = file.transpose()?;
    let standing = Standing::check(project, &record)?;
    let report = Report::of(&record, file, label);
    if let Some((file, label)) = file.zip(label).filter(|_| report.files.is_empty()) {
        bail!("the label `{label}` has no file {}", file.path);
    }
    answer::warn_of_outdated_mutants(&covlens_engine::outdated_mutation(project, &record));

    let print = |text: String| terminal::print(&text);
    let print_as = |format| foreign::print(project, &record, &report, format);
    match (arguments.format, file.and_then(|file| file.source)) {
        (Format::Json, _) => print(standing.json(report_json::fields(&report, file.is_some()))),
        (Format::Markdown, _) => print(report_markdown::render(&report, &standing.caveats())),
        (Format::Text, Some(hash)) => print(source_view::render(
            &report,
            &project.recorded_source(hash)?,
        )),
        (Format::Text, None) => print(report_table::render(&report)),
        (Format::Lcov, _) => print_as(WrittenFormat::Lcov),
        (Format::Cobertura, _) => print_as(WrittenFormat::Cobertura),
        (Format::Go, _) => print_as(WrittenFormat::Go),
        (Format::Istanbul, _) => print_as(WrittenFormat::Istanbul),
        (Format::Junit, _) => print_as(WrittenFormat::Junit),
        (Format::Sonarqube, _) => print_as(WrittenFormat::Sonarqube),
    }?;

    let lines = report.files.iter().map(|it| it.totals.gated()).sum();
    let mut gates = Vec::from_iter(arguments.fail_under.map(|it| Gate::total(&[], lines, it)));
    if file.is_none() && label.is_none() {
        let thresholds = covlens_engine::thresholds(project, &record, false)?;
        gates.extend(gates::on_totals(&thresholds, &record));
    }
    // Where nobody reads the report itself, what it leaves out must still be heard of.
    if !matches!(arguments.format, Format::Text | Format::Markdown) || !gates.is_empty() {
        answer::warn_of_skipped(&report.skipped);
    }
    gates::require_sound(&gates, &standing)?;
    Ok(gates::conclude(&gates))
}
