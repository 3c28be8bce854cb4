//! Call graphs on their way to and from the server.

use anyhow::{Context, Result};
use covlens_client::team::{GraphOrigin, TeamServer};
use covlens_model::graph::Graph;
use covlens_store::parcel;

use crate::checkout::checkout_of;
use crate::{Progress, Project, dashboard_record, graph};

/// Returns the address of its page, from the server's root.
pub fn push_graph(
    project: &Project,
    (server, name): (&TeamServer, &str),
    branch: Option<&str>,
    progress: &dyn Progress,
) -> Result<String> {
    let graph = graph::for_showing(project, &dashboard_record(project)?, progress)?;
    server.upload_graph(
        name,
        &origin(project, branch)?,
        &parcel::pack_graph(&graph)?,
    )
}

/// The graphs of the other repositories, and the manual cases that the server has.
pub fn surroundings(project: &Project, (server, name): (&TeamServer, &str)) -> Result<Graph> {
    let bytes = server.surroundings(name, &origin(project, None)?)?;
    parcel::unpack_graph(&bytes, parcel::MAX_UNPACKED_MEBIBYTES)
        .context("cannot read the server's graphs")
}

fn origin(project: &Project, named_branch: Option<&str>) -> Result<GraphOrigin> {
    let (mut branch, mut default) = (named_branch.map(str::to_owned), None);
    if let Some(head) = covlens_git::head(&project.root) {
        default = covlens_git::default_branch(&project.root)?;
        let in_ci = || covlens_git::branch_in_ci(default.as_deref());
        branch = branch.or(head.branch).or_else(in_ci);
    }
    Ok(GraphOrigin {
        checkout: checkout_of(project),
        is_default: branch.is_some() && branch == default,
        branch,
    })
}
