use std::path::PathBuf;

use anyhow::Result;
use covlens_engine::{ImportOptions, Project};

use crate::output::progress::ProgressBar;
use crate::output::summary;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files written by `covlens export`, or the folder of a mirror that has run
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Merge them with the current record
    #[arg(long)]
    append: bool,

    /// Give the record a name
    #[arg(long, value_name = "NAME")]
    label: Option<String>,
}

pub fn execute(project: &Project, arguments: Arguments) -> Result<u8> {
    let options = ImportOptions {
        files: arguments.files,
        append: arguments.append,
        label: arguments.label,
    };
    let record = covlens_engine::import(project, &options, &ProgressBar::default())?;
    summary::announce(&record);
    summary::announce_mutation(&record);
    Ok(0)
}
