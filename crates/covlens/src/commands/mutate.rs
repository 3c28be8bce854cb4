use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use covlens_engine::{ImportedMutants, MutateOptions, Mutated, Project, Shard};
use covlens_model::{MutantStatus, Ratio, Record, ReportedMutation};

use super::trials::{DEFAULT_SLACK, EXIT_INTERRUPTED, Jobs, parse_seconds};
use crate::EXIT_GATE;
use crate::answer::{self, Standing};
use crate::gates::parse_percentage;
use crate::output::progress::ProgressBar;
use crate::output::{
    figures, imported_mutants, mutants, mutants_json, mutants_view, summary, terminal,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Mutate only these files, folders or globs [default: all sources]
    #[arg(value_name = "PATH")]
    paths: Vec<String>,

    /// Mutate only the lines that have changed since the main branch
    #[arg(long)]
    changed: bool,

    /// Mutate only the lines that have changed since the merge base of REV
    #[arg(long, value_name = "REV")]
    base: Option<String>,

    #[command(flatten)]
    jobs: Jobs,

    /// Try only the Kth of N even parts, counted from 1; `import` merges their exports
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,

    /// Print the patch that makes this mutant, and run nothing
    #[arg(long, value_name = "ID", conflicts_with_all = ["shard", "fail_under", "afresh"])]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    show: Option<String>,

    /// Exit with status 1 if the tests notice less than N percent of the mutants
    #[arg(long, value_name = "N", value_parser = parse_percentage)]
    fail_under: Option<f64>,

    /// How much longer than four times its usual duration a test may take
    #[arg(long, value_name = "SECONDS", default_value = DEFAULT_SLACK, value_parser = parse_seconds)]
    timeout: Duration,

    /// Try every mutant again, even if its last verdict still holds
    #[arg(long)]
    afresh: bool,

    /// Show the mutants of imported reports, and run nothing [default: where no run is recorded]
    #[arg(long, conflicts_with_all = ["changed", "base", "shard", "show", "afresh"])]
    imported: bool,

    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Each survivor as a small diff
    Text,
    /// In the schema of Stryker's reports
    Json,
}

pub fn execute(project: &Project, arguments: Arguments) -> Result<u8> {
    if let Some(id) = &arguments.show {
        terminal::print_verbatim(&covlens_engine::patch(project, id)?)?;
        return Ok(0);
    }
    if let Some(imported) = imported_to_show(project, &arguments)? {
        return show_imported(&imported, &arguments);
    }
    let options = MutateOptions {
        paths: arguments.paths,
        only_changed: arguments.changed || arguments.base.is_some(),
        base: arguments.base,
        shard: arguments.shard,
        jobs: arguments.jobs.count()?,
        slack: arguments.timeout,
        afresh: arguments.afresh,
        takes_record_as_it_is: false,
    };
    let mutated = covlens_engine::mutate(project, &options, &ProgressBar::default())?;
    for warning in mutants::warnings(&mutated) {
        terminal::warn(&terminal::inert(&warning));
    }
    summary::announce_warnings(project);
    answer::warn_of_skipped(&mutated.unreadable);
    terminal::print(&match arguments.format {
        Format::Text => mutants_view::render(&mutated),
        Format::Json => {
            let standing = Standing::known(&mutated.record, Default::default());
            standing.json(mutants_json::fields(&mutated))
        }
    })?;
    if mutated.was_interrupted {
        terminal::warn("interrupted; the same command goes on from here");
        return Ok(EXIT_INTERRUPTED);
    }
    arguments.fail_under.map_or(Ok(0), |it| gate(&mutated, it))
}

fn imported_to_show(project: &Project, arguments: &Arguments) -> Result<Option<ImportedMutants>> {
    if arguments.afresh
        || arguments.changed
        || arguments.base.is_some()
        || arguments.shard.is_some()
    {
        return Ok(None);
    }
    let found = covlens_engine::imported_mutants(project, &arguments.paths)?;
    if arguments.imported {
        return found
            .context("no mutants are imported; `covlens import` reads them")
            .map(Some);
    }
    let has_no_run = |record: &Record| record.suites.iter().all(|it| it.command.is_empty());
    Ok(found.filter(|it| has_no_run(&it.record) && !it.record.reported_mutation.is_empty()))
}

fn show_imported(imported: &ImportedMutants, arguments: &Arguments) -> Result<u8> {
    let files = Vec::from_iter(&imported.record.reported_mutation);
    ensure!(
        !files.is_empty(),
        "no imported mutant is in {}",
        arguments.paths.join(", ")
    );
    let standing = Standing::known(&imported.record, imported.outdated.clone());
    answer::warn_of_outdated_mutants(&imported.outdated);
    terminal::print(&match arguments.format {
        Format::Text => imported_mutants::render(&files),
        Format::Json => standing.json(imported_mutants::fields(&files)),
    })?;
    let Some(required) = arguments.fail_under else {
        return Ok(0);
    };
    ensure!(
        !standing.is_stale(),
        "a gate cannot judge the mutants of other sources; import a new report"
    );
    let mut mutants = files.iter().flat_map(|it| &it.mutants);
    ensure!(
        mutants.all(|it| it.status != MutantStatus::Pending),
        "a gate cannot judge while mutants are pending"
    );
    Ok(judge(ReportedMutation::score(files), required))
}

fn gate(mutated: &Mutated, required: f64) -> Result<u8> {
    if let Some(file) = mutated.unreadable.first() {
        bail!("a gate cannot judge while a file cannot be mutated: {file}");
    }
    if let Some(reason) = mutants::obstacles(mutated).keys().next() {
        bail!("a gate cannot judge while mutants cannot be tried: {reason}");
    }
    Ok(judge(mutants::score(mutated), required))
}

fn judge(score: Ratio, required: f64) -> u8 {
    if score.percent().is_none_or(|it| it >= required) {
        return 0;
    }
    terminal::error(&format!(
        "the tests notice {} of the mutants, less than the {required}% required",
        figures::percent(Some(score))
    ));
    EXIT_GATE
}
