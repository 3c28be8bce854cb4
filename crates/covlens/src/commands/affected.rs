use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use covlens_engine::graph::{self, Trace};
use covlens_engine::live::{AffectedCase, affected_cases};
use covlens_engine::{Affected, AffectedOptions, Fingerprint, Project, team};
use covlens_model::graph::Graph;

use crate::answer::Standing;
use crate::output::impact::Impact;
use crate::output::progress::ProgressBar;
use crate::output::{affected_list, summary, terminal};
use crate::remote::Destination;

const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// In a large project, watching rests this many times as long as it looks.
const REST_PER_LOOK: u32 = 4;

#[derive(clap::Args)]
pub struct Arguments {
    /// Also count what has changed since the merge base with REV
    #[arg(long, value_name = "REV")]
    base: Option<String>,

    /// Run the tests, and bring the record up to date
    #[arg(long, conflicts_with = "format")]
    run: bool,

    /// Do it again whenever a file changes
    #[arg(long)]
    watch: bool,

    /// Only the tests of this suite
    #[arg(long, value_name = "NAME")]
    suite: Option<String>,

    /// Let tests overlap in one process, and credit all that do [default: one at a time]
    #[arg(long, requires = "run")]
    keep_parallel: bool,

    /// Leave out the APIs and functions that the call graph would name
    #[arg(long)]
    no_graph: bool,

    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    destination: Destination,

    /// Also list the test cases of this lane (may be repeated) [default with --project: all lanes]
    #[arg(long = "lane", value_name = "NAME")]
    lanes: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// Arguments for the test runner, one on each line
    Args,
}

pub fn execute(project: &Project, arguments: &Arguments) -> Result<u8> {
    match arguments.watch {
        true => watch(project, arguments),
        false => answer(project, arguments),
    }
}

fn answer(project: &Project, arguments: &Arguments) -> Result<u8> {
    let options = AffectedOptions {
        base: arguments.base.clone(),
        suite: arguments.suite.clone(),
        keep_parallel: arguments.keep_parallel,
        prints_to_stderr: false,
    };
    let cases = cases_in_lanes(project, arguments)?;
    if arguments.run {
        let recorded = covlens_engine::run_affected(project, &options, &ProgressBar::default())?;
        let status = recorded.map_or(0, |it| summary::announce_run(project, &it));
        summary::announce_warnings(project);
        return Ok(status);
    }

    let mut affected = covlens_engine::affected(project, &options)?;
    let trace = match arguments.no_graph || matches!(arguments.format, Format::Args) {
        true => Trace::default(),
        false => trace(project, &mut affected, &arguments.destination)?,
    };
    let impact = Impact::of(&trace);
    impact.warn_of_gaps();
    summary::announce_warnings(project);
    terminal::print(&match arguments.format {
        Format::Text => affected_list::render(&affected, cases.as_deref()) + &impact.text(),
        Format::Args => affected_list::arguments(&affected)?,
        Format::Json => {
            let standing = Standing::known(&affected.record, affected.changed_sources.clone());
            let mut fields = affected_list::json(&affected, cases.as_deref().unwrap_or_default());
            impact.add_to(&mut fields);
            standing.json(fields)
        }
    })?;
    if !arguments.watch {
        // Freeing a large record and graph would take a tenth of the time.
        std::mem::forget(impact);
        std::mem::forget((trace, affected));
    }
    Ok(0)
}

fn trace(project: &Project, affected: &mut Affected, destination: &Destination) -> Result<Trace> {
    let surroundings = || match destination.is_named() {
        true => team::surroundings(project, (&destination.server()?, destination.project()?)),
        false => Ok(Graph::default()),
    };
    graph::trace(project, affected, surroundings, &ProgressBar::default())
}

/// `None` unless the server is asked.
fn cases_in_lanes(project: &Project, arguments: &Arguments) -> Result<Option<Vec<AffectedCase>>> {
    let destination = &arguments.destination;
    if !destination.is_named() && arguments.lanes.is_empty() {
        return Ok(None);
    }
    ensure!(
        !arguments.run && !matches!(arguments.format, Format::Args),
        "no runner can run the test cases of a lane; list them as text or json"
    );
    let server = (&destination.server()?, destination.project()?);
    let base = arguments.base.as_deref();
    affected_cases(project, server, &arguments.lanes, base).map(Some)
}

/// Ends only on a signal, with the status that a shell would give for it.
fn watch(project: &Project, arguments: &Arguments) -> Result<u8> {
    let status = covlens_system::status_on_stop()?;
    let is_stopped = || status.load(Ordering::Relaxed) != 0;
    while !is_stopped() {
        let before = Fingerprint::of(&project.root);
        // The settings may have changed too, or be half written.
        let outcome = Project::find(&project.working_folder).and_then(|it| answer(&it, arguments));
        if let Err(error) = outcome {
            terminal::error(&format!("{error:#}"));
        }
        let after = Fingerprint::of(&project.root);
        let seen = match arguments.run && after.has_same_code_as(&before) {
            true => after,
            false => before,
        };
        if !is_stopped() {
            terminal::inform("watching for changes; Ctrl-C ends this");
        }
        wait_for_change(project, &seen, is_stopped);
    }
    Ok(status.load(Ordering::Relaxed) as u8)
}

fn wait_for_change(project: &Project, seen: &Fingerprint, is_stopped: impl Fn() -> bool) {
    while !is_stopped() {
        let start = Instant::now();
        let has_changed = Fingerprint::of(&project.root) != *seen;
        // Also after a change, since an editor or git may not be done yet.
        thread::sleep(POLL_INTERVAL.max(start.elapsed() * REST_PER_LOOK));
        if has_changed {
            return;
        }
    }
}
