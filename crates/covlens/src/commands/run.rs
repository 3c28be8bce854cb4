use std::ffi::OsString;
use std::sync::Arc;

use anyhow::Result;
use covlens_engine::{Project, RunOptions};

use crate::output::progress::ProgressBar;
use crate::output::summary;
use crate::remote::Live;

#[derive(clap::Args)]
pub struct Arguments {
    /// Measure only this file, folder or glob (may be repeated)
    #[arg(long = "source", value_name = "PATH")]
    sources: Vec<String>,

    /// Run only this suite; with a COMMAND, the suite that its tests belong to
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    suite: Option<String>,

    /// Give the record a name
    #[arg(long, value_name = "NAME")]
    label: Option<String>,

    /// Also count how often each line runs (slower)
    #[arg(long)]
    counts: bool,

    /// Also record the paths through each function (slower)
    #[arg(long)]
    paths: bool,

    /// Let tests overlap in one process, and credit all that do [default: one at a time]
    #[arg(long)]
    keep_parallel: bool,

    /// Add to the current record, replacing the tests that run again
    #[arg(long)]
    append: bool,

    /// What to run, after `--` [default: the project's suites]
    #[arg(trailing_var_arg = true)]
    command: Vec<OsString>,

    #[command(flatten)]
    live: Live,
}

pub fn execute(project: &Project, arguments: Arguments) -> Result<u8> {
    let options = RunOptions {
        sources: arguments.sources,
        suite: arguments.suite,
        label: arguments.label,
        counts: arguments.counts,
        paths: arguments.paths,
        keep_parallel: arguments.keep_parallel,
        prints_to_stderr: false,
        append: arguments.append,
        live: arguments.live.options()?.map(Arc::new),
        command: arguments.command,
    };
    let recorded = covlens_engine::record(project, &options, &ProgressBar::default())?;
    Ok(summary::announce_run(project, &recorded))
}
