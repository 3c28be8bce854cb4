use std::path::PathBuf;

use anyhow::Result;
use covlens_engine::Project;

use crate::answer;
use crate::output::progress::ProgressBar;
use crate::output::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to write the mirror: a new or empty folder, or an earlier mirror
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Instrument only this file, folder or glob (may be repeated)
    #[arg(long = "source", value_name = "PATH")]
    sources: Vec<String>,

    /// Also record the paths through each function (slower)
    #[arg(long)]
    paths: bool,
}

pub fn execute(project: &Project, arguments: Arguments) -> Result<u8> {
    let Arguments {
        out,
        sources,
        paths,
    } = arguments;
    let mirrored =
        covlens_engine::instrument(project, &out, sources, paths, &ProgressBar::default())?;
    answer::warn_of_skipped(&mirrored.skipped);
    for warning in &mirrored.warnings {
        terminal::warn(warning);
    }
    let (count, out) = (mirrored.sources, out.display());
    terminal::inform(&format!(
        "sources instrumented in {out}: {count}. Build and run it, then `covlens import {out}`"
    ));
    Ok(0)
}
