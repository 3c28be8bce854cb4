use std::path::PathBuf;

use anyhow::Result;
use covlens_engine::Project;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to write it
    file: PathBuf,
}

pub fn execute(project: &Project, arguments: &Arguments) -> Result<u8> {
    covlens_engine::export(project, &arguments.file)?;
    Ok(0)
}
