use std::path::PathBuf;

use anyhow::{Context, Result};
use covlens_engine::Project;
use covlens_engine::live::scripts_for_plugin;

use crate::answer;
use crate::output::progress::ProgressBar;
use crate::output::terminal;
use crate::remote::Live;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to write the mirror: a new or empty folder, or an earlier mirror
    #[arg(long, value_name = "DIR", required_unless_present = "for_plugin")]
    out: Option<PathBuf>,

    /// Print the instrumented scripts, for the npm package
    #[arg(long, hide = true, conflicts_with = "out")]
    for_plugin: bool,

    /// Instrument only this file, folder or glob (may be repeated)
    #[arg(long = "source", value_name = "PATH")]
    sources: Vec<String>,

    /// Also record the paths through each function (slower)
    #[arg(long)]
    paths: bool,

    #[command(flatten)]
    live: Live,
}

pub fn execute(project: &Project, arguments: Arguments) -> Result<u8> {
    let (sources, has_paths) = (arguments.sources, arguments.paths);
    let (live, progress) = (arguments.live.options()?, &ProgressBar::default());
    let Some(out) = arguments.out else {
        let live = live.context("name the project on the server with --project")?;
        let scripts = scripts_for_plugin(project, sources, has_paths, &live, progress)?;
        terminal::print(&scripts.to_string())?;
        return Ok(0);
    };
    let mirrored =
        covlens_engine::instrument(project, &out, sources, has_paths, live.as_ref(), progress)?;
    answer::warn_of_skipped(&mirrored.skipped);
    for warning in &mirrored.warnings {
        terminal::warn(warning);
    }
    let (count, out) = (mirrored.sources, out.display());
    let then = match mirrored.page {
        Some(page) => format!("and it reports to {page}"),
        None if mirrored.has_logs => format!("then `covlens import {out}`"),
        None => "then import what it writes".to_owned(),
    };
    terminal::inform(&format!(
        "sources instrumented in {out}: {count}. Build and run it, {then}"
    ));
    mirrored.advice.iter().for_each(|it| terminal::inform(it));
    Ok(0)
}
