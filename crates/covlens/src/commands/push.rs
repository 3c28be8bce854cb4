use anyhow::Result;
use covlens_engine::Project;
use covlens_engine::team::{self, PushOptions, UploadOutcome};

use crate::output::progress::ProgressBar;
use crate::output::terminal;
use crate::remote::Destination;

#[derive(clap::Args)]
pub struct Arguments {
    /// The branch that it is a build of [default: the one checked out, or the one that CI names]
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,

    /// Its platform. Uploads of one commit with different labels make one build [default: the record's]
    #[arg(long, value_name = "NAME")]
    label: Option<String>,

    /// Measure its change from the merge base of REV [default: as for `diff`]
    #[arg(long, value_name = "REV")]
    base: Option<String>,

    /// Push only the call graph, which needs no record
    #[arg(long, conflicts_with_all = ["label", "base"])]
    graph: bool,

    /// Push only the record
    #[arg(long, conflicts_with = "graph")]
    no_graph: bool,

    #[command(flatten)]
    destination: Destination,
}

pub fn execute(project: &Project, arguments: Arguments) -> Result<u8> {
    let destination = &arguments.destination;
    let trimmed = |name: Option<String>| name.map(|it| it.trim().to_owned());
    let options = PushOptions {
        branch: trimmed(arguments.branch),
        label: trimmed(arguments.label),
        base: arguments.base,
    };
    let server = (&destination.server()?, destination.project()?);
    let push_graph = || {
        team::push_graph(
            project,
            server,
            options.branch.as_deref(),
            &ProgressBar::default(),
        )
    };
    if arguments.graph {
        let page = push_graph()?;
        terminal::inform(&format!(
            "pushed the call graph: {}{page}",
            destination.address()?
        ));
        return Ok(0);
    }
    let receipt = team::push(project, server, &options)?;
    // The build is stored by now, and a gate may be waiting for it.
    if !arguments.no_graph
        && let Err(error) = push_graph()
    {
        terminal::warn(&format!("the call graph is not pushed: {error:#}"));
    }
    let outcome = match receipt.outcome {
        UploadOutcome::Created => "pushed a new build",
        UploadOutcome::Joined => "added to the build of this commit",
        UploadOutcome::Replaced => "replaced the earlier upload of this commit and label",
        UploadOutcome::Repeated => "the server has this upload already",
    };
    let (address, page) = (destination.address()?, receipt.build.page);
    terminal::inform(&format!("{outcome}: {address}{page}"));
    Ok(0)
}
