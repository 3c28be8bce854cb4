use std::path::PathBuf;

use anyhow::{Context, Result};
use covlens_engine::{Project, TestHits};
use covlens_model::Ratio;

use crate::EXIT_GATE;
use crate::answer::{self, Standing};
use crate::output::report::Report;
use crate::output::{figures, report_json, report_markdown, report_table, source_view, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// Show this file line by line
    file: Option<PathBuf>,

    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Exit with status 1 if less than N percent of the lines are covered
    #[arg(long, value_name = "N", value_parser = parse_percentage)]
    fail_under: Option<f64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

fn parse_percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number
        .filter(|it| (0.0..=100.0).contains(it))
        .ok_or("give a number from 0 to 100")
}

pub fn execute(project: &Project, arguments: &Arguments) -> Result<u8> {
    let record = project.current_record(TestHits::Leave)?;
    let file = arguments
        .file
        .as_ref()
        .map(|typed| project.file_in(&record, typed));
    let file = file.transpose()?;
    let standing = Standing::check(project, &record)?;
    let report = Report::of(&record, file);

    let text = match (arguments.format, file.and_then(|file| file.source)) {
        (Format::Json, _) => standing.json(report_json::fields(&report, file.is_some())),
        (Format::Markdown, _) => report_markdown::render(&report, &standing.caveats()),
        (Format::Text, Some(hash)) => source_view::render(&report, &project.recorded_source(hash)?),
        (Format::Text, None) => report_table::render(&report),
    };
    terminal::print(&text)?;
    // Where nobody reads the report itself, what it leaves out must still be heard of.
    if matches!(arguments.format, Format::Json) || arguments.fail_under.is_some() {
        answer::warn_of_skipped(&report.skipped);
    }

    let Some(threshold) = arguments.fail_under else {
        return Ok(0);
    };
    standing.require_fit_for_gate()?;
    let lines = report.totals.lines.filter(|lines| lines.total > 0);
    let lines = lines.context("a gate cannot judge a record in which no line was measured")?;
    if reaches(lines, threshold) {
        return Ok(0);
    }
    let figure = figures::percent(Some(lines));
    terminal::error(&format!(
        "{figure} of the lines are covered, less than the {threshold}% required"
    ));
    Ok(EXIT_GATE)
}

fn reaches(ratio: Ratio, threshold: f64) -> bool {
    ratio.percent().is_some_and(|percent| percent >= threshold)
}
