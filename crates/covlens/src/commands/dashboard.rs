use std::ffi::OsString;

use anyhow::{Result, ensure};
use covlens_engine::{DashboardOptions, MutateOptions, Project, RunOptions};
use covlens_model::Record;

use super::trials::{DEFAULT_SLACK, EXIT_INTERRUPTED, Jobs, parse_seconds};
use crate::answer::Standing;
use crate::output::progress::ProgressBar;
use crate::output::{mutants, summary, terminal};
use crate::{EXIT_GATE, EXIT_TROUBLE};

#[derive(clap::Args)]
pub struct Arguments {
    /// First record the tests with paths, try all mutants, and fetch CPAN Testers' reports
    #[arg(long)]
    all: bool,

    /// Open the site in a browser
    #[arg(long)]
    open: bool,

    /// Also archive this commit's figures in coverage_history/
    #[arg(long)]
    snapshot: bool,

    /// Show the lines that have changed since the merge base of REV [default: as `diff` does]
    #[arg(long, value_name = "REV")]
    base: Option<String>,

    /// With --all, measure only this file, folder or glob (may be repeated)
    #[arg(long = "source", value_name = "PATH", requires = "all")]
    sources: Vec<String>,

    #[command(flatten)]
    jobs: Jobs,

    /// With --all, what to run, after `--` [default: the project's suites]
    #[arg(last = true, requires = "all")]
    command: Vec<OsString>,
}

pub fn execute(project: &Project, arguments: Arguments) -> Result<u8> {
    let progress = ProgressBar::default();
    let cpan_testers = covlens_engine::cpan::for_dashboard(project, arguments.all, &progress);
    let status = match arguments.all {
        true => measure_all(project, &arguments)?,
        false => 0,
    };
    let record = covlens_engine::dashboard_record(project)?;
    if record == Record::default() {
        terminal::warn("nothing is recorded yet; `covlens dashboard --all` fills the site");
    }
    let standing = Standing::check(project, &record)?;
    let fitness = match arguments.snapshot {
        true => require_fit_for_snapshot(&record, &standing),
        false => Ok(()),
    };
    let options = DashboardOptions {
        caveats: standing.caveats(),
        is_stale: standing.is_stale(),
        base: arguments.base,
        archives_snapshot: arguments.snapshot && fitness.is_ok(),
        cpan_testers,
    };
    let built = covlens_engine::dashboard(project, record, &options, &progress)?;
    terminal::print(&format!("{}\n", built.front_page.display()))?;
    if let Some(path) = built.snapshot {
        terminal::inform(&format!("archived the figures as {path}; commit that file"));
    }
    if arguments.open
        && let Err(error) = opener::open_browser(&built.front_page)
    {
        terminal::warn(&format!("cannot open a browser: {error}"));
    }
    fitness.map(|()| status)
}

/// Trouble with mutants does not keep the rest from being shown.
fn measure_all(project: &Project, arguments: &Arguments) -> Result<u8> {
    let progress = ProgressBar::default();
    let mutating = MutateOptions {
        paths: Vec::new(),
        only_changed: false,
        base: None,
        shard: None,
        jobs: arguments.jobs.count()?,
        slack: parse_seconds(DEFAULT_SLACK).expect("it is a number of seconds"),
        afresh: false,
        takes_record_as_it_is: true,
    };
    let recording = RunOptions {
        sources: arguments.sources.clone(),
        command: arguments.command.clone(),
        paths: true,
        prints_to_stderr: true,
        ..RunOptions::default()
    };
    let recorded = covlens_engine::record(project, &recording, &progress)?;
    let status = match summary::announce_run(project, &recorded) {
        0 => 0,
        EXIT_INTERRUPTED => return Ok(EXIT_INTERRUPTED),
        _ => EXIT_GATE,
    };
    drop(recorded);
    match covlens_engine::mutate(project, &mutating, &progress) {
        Ok(mutated) => {
            for warning in mutants::warnings(&mutated) {
                terminal::warn(&terminal::inert(&warning));
            }
            Ok(if mutated.was_interrupted {
                EXIT_INTERRUPTED
            } else {
                status
            })
        }
        Err(error) => {
            terminal::error(&format!("no mutant was tried: {error:#}"));
            Ok(if status == 0 { EXIT_TROUBLE } else { status })
        }
    }
}

/// A snapshot is kept for good, so it must hold the whole truth about its commit.
fn require_fit_for_snapshot(record: &Record, standing: &Standing) -> Result<()> {
    ensure!(
        !record.files.is_empty(),
        "no snapshot is archived, since no coverage is recorded"
    );
    let caveats = standing.caveats();
    ensure!(
        caveats.is_empty(),
        "no snapshot is archived, since {}",
        terminal::inert(&caveats[0])
    );
    Ok(())
}
