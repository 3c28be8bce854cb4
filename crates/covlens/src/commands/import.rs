use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser};
use covlens_engine::{ImportOptions, Project};

use crate::output::progress::ProgressBar;
use crate::output::{summary, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// Reports of other tools, files written by `covlens export`, or the folder of a mirror that has run
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Merge them with the current record
    #[arg(long)]
    append: bool,

    /// Give the record a name, such as a platform's, that keeps it apart in a merge
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    label: Option<String>,

    /// Take the files to be in this format [default: what their content shows]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(covlens_engine::import_formats()))]
    from: Option<String>,

    /// Match the reports' paths only to files in this folder
    #[arg(long, value_name = "DIR")]
    within: Option<PathBuf>,

    /// Keep the reports' coverage only of this file, folder or glob (may be repeated)
    #[arg(long = "source", value_name = "PATH")]
    sources: Vec<String>,
}

pub fn execute(project: &Project, arguments: Arguments) -> Result<u8> {
    let options = ImportOptions {
        files: arguments.files,
        append: arguments.append,
        label: arguments.label,
        format: arguments.from.map(|it| it.to_lowercase()),
        within: arguments.within,
        sources: arguments.sources,
    };
    let imported = covlens_engine::import(project, &options, &ProgressBar::default())?;
    for warning in &imported.warnings {
        terminal::warn(&terminal::inert(warning));
    }
    summary::announce_import(&imported.record);
    Ok(0)
}
