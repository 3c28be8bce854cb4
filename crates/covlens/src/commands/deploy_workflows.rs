use std::path::PathBuf;

use anyhow::Result;
use covlens_engine::Project;
use covlens_engine::workflows::{Deployment, WorkflowChoices};

use crate::output::{deployment, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// The repository. The files go to DIR/.github/workflows/
    #[arg(long, value_name = "DIR")]
    target: PathBuf,

    /// The project's folder within the target [default: this project if it lies there, else the root]
    #[arg(long, value_name = "FOLDER")]
    project: Option<String>,

    /// The branch to publish [default: the repository's default branch]
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,

    /// The git repository to install covlens from, unless the variable COVLENS_SOURCE names one
    #[arg(long, value_name = "URL[#REV]")]
    install_from: Option<String>,

    /// Print the workflows, and write nothing
    #[arg(long)]
    dry_run: bool,

    /// Also replace files that were edited, or are not from covlens
    #[arg(long)]
    force: bool,
}

pub fn execute(project: &Project, arguments: Arguments) -> Result<u8> {
    let choices = WorkflowChoices {
        project: arguments.project,
        branch: arguments.branch,
        install_from: arguments.install_from,
    };
    let planned = Deployment::plan(project, &arguments.target, choices)?;
    terminal::inform(&deployment::findings(&planned));
    for warning in &planned.warnings {
        terminal::warn(warning);
    }
    if !planned.has_source {
        terminal::warn(
            "the workflows do not know where to get covlens, and fail until you set the repository \
             variable COVLENS_SOURCE to its git URL, or run this again with --install-from URL",
        );
    }
    if arguments.dry_run {
        terminal::print_verbatim(deployment::preview(&planned).as_bytes())?;
    }
    if !arguments.force {
        planned.check_overwriting()?;
    }
    if !arguments.dry_run {
        planned.write()?;
        terminal::print(&deployment::outcome(&planned, &project.working_folder)?)?;
    }
    Ok(0)
}
