use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use covlens_engine::team::Fetched;
use covlens_engine::{Project, Sources, TestHits, WrittenFormat};
use covlens_model::Record;

use crate::answer::{self, Standing};
use crate::gates::{self, Gate, parse_percentage};
use crate::output::report::Report;
use crate::output::{
    foreign, functions, report_json, report_markdown, report_table, source_view, terminal, trend,
    unmeasured,
};
use crate::remote::Choice;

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

    /// List every function with its coverage and complexity, the riskiest first
    #[arg(long)]
    functions: bool,

    /// Show the totals of each snapshot in coverage_history/ instead
    #[arg(long, conflicts_with_all = ["file", "label", "fail_under", "functions"])]
    history: bool,

    #[command(flatten)]
    remote: Choice,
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
    if arguments.history {
        ensure!(
            !arguments.remote.is_made(),
            "`--history` is of coverage_history/; the server's pages have its trends"
        );
        return show_trend(project, arguments.format);
    }
    if arguments.functions && !matches!(arguments.format, Format::Text | Format::Json) {
        bail!("`--functions` is shown as text or json");
    }
    match arguments.remote.is_made() {
        true => of_build(project, arguments),
        false => of_local_record(project, arguments),
    }
}

fn of_local_record(project: &Project, arguments: &Arguments) -> Result<u8> {
    let record = match &arguments.label {
        Some(label) => project.record_with_label(label)?,
        None => project.current_record(TestHits::Leave)?,
    };
    let record = &*answer::kept_until_exit(record);
    let standing = Standing::check(project, record)?;
    answer::warn_of_outdated_mutants(&covlens_engine::outdated_mutation(project, record));
    show(project, (record, None), &standing, arguments, || {
        let thresholds = covlens_engine::thresholds(project, record, false)?;
        Ok(gates::on_totals(&thresholds, record))
    })
}

fn of_build(project: &Project, arguments: &Arguments) -> Result<u8> {
    let server = arguments.remote.destination.server()?;
    let (Fetched { build, texts }, name) = arguments.remote.fetch(project, &server)?;
    let labels = build.labels();
    if let Some(label) = arguments.label.as_ref().filter(|it| !labels.contains(it)) {
        bail!("the build has no label `{label}`; it has {labels:?}");
    }
    let (record, standing) = (&build.record, Standing::of_build(&build));
    show(
        project,
        (record, Some(&texts)),
        &standing,
        arguments,
        || {
            let gate = gates::on_total_of_build(&server.thresholds(&name)?, record);
            Ok(Vec::from_iter(gate))
        },
    )
}

/// Without `texts`, they are the project's. `standing_gates` hold for a report of everything.
fn show(
    project: &Project,
    (record, texts): (&Record, Option<&Sources>),
    standing: &Standing,
    arguments: &Arguments,
    standing_gates: impl FnOnce() -> Result<Vec<Gate>>,
) -> Result<u8> {
    let label = arguments.label.as_deref();
    let file = arguments.file.as_ref();
    let file = file
        .map(|typed| project.file_in(record, typed))
        .transpose()?;
    let report = Report::of(record, file, label);
    if let Some((file, label)) = file.zip(label).filter(|_| report.files.is_empty()) {
        bail!("the label `{label}` has no file {}", file.path);
    }

    let source = |hash| match texts {
        Some(texts) => Ok(texts[&hash].clone()),
        None => project.recorded_source(hash),
    };
    let in_detail = file.is_some() || arguments.functions;
    let print = |text: String| terminal::print(&text);
    let print_as = |format| foreign::print(project, (record, texts), &report, format);
    match (arguments.format, file.and_then(|file| file.source)) {
        (Format::Json, _) => print(standing.json(report_json::fields(&report, in_detail))),
        (Format::Markdown, _) => print(report_markdown::render(&report, &standing.caveats())),
        (Format::Text, _) if arguments.functions => print(function_list(&report)),
        (Format::Text, Some(hash)) => print(source_view::render(&report, &source(hash)?)),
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
        gates.extend(standing_gates()?);
    }
    // Where nobody reads the report itself, what it leaves out must still be heard of.
    if !matches!(arguments.format, Format::Text | Format::Markdown) || !gates.is_empty() {
        answer::warn_of_skipped(&report.skipped);
    }
    gates::require_sound(&gates, standing)?;
    Ok(gates::conclude(&gates))
}

fn function_list(report: &Report) -> String {
    if report.files.iter().any(|it| it.functions.is_none()) {
        terminal::warn("files from other tools' reports are left out, since they lack complexity");
    }
    functions::table(&report.functions(|_| true)) + &unmeasured::list(&report.skipped)
}

fn show_trend(project: &Project, format: Format) -> Result<u8> {
    let history = covlens_engine::history(project)?;
    let current = project.current_record_if_any(TestHits::Leave)?;
    let answer = match format {
        Format::Text => trend::text(&history, current.as_ref()),
        Format::Json => format!("{}\n", trend::json(&history, current.as_ref())),
        _ => bail!("`--history` is shown as text or json"),
    };
    for (path, cause) in &history.unreadable {
        terminal::warn(&terminal::inert(&format!("left out {path}: {cause}")));
    }
    terminal::print(&answer)?;
    Ok(0)
}
