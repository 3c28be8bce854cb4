use anyhow::Result;
use covlens_engine::{Project, team};

use crate::output::terminal;
use crate::remote::Destination;

#[derive(clap::Args)]
pub struct Arguments {
    /// The commit whose record is wanted [default: HEAD]
    #[arg(long, value_name = "REV")]
    commit: Option<String>,

    /// Fetch only what was pushed with this label
    #[arg(long, value_name = "NAME")]
    label: Option<String>,

    #[command(flatten)]
    destination: Destination,
}

pub fn execute(project: &Project, arguments: &Arguments) -> Result<u8> {
    let destination = &arguments.destination;
    let server = (&destination.server()?, destination.project()?);
    let (revision, label) = (arguments.commit.as_deref(), arguments.label.as_deref());
    let build = team::pull(project, server, revision, label)?;
    terminal::inform(&format!("pulled the record of {build}"));
    Ok(0)
}
