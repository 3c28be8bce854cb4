//! Call graphs on their way to and from the server.

use anyhow::{Context, Result};
use covlens_client::team::TeamServer;
use covlens_model::graph::Graph;
use covlens_store::parcel;

use crate::{Progress, Project, dashboard_record, graph};

/// Returns the address of its page, from the server's root.
pub fn push_graph(
    project: &Project,
    (server, name): (&TeamServer, &str),
    branch: Option<&str>,
    progress: &dyn Progress,
) -> Result<String> {
    let graph = graph::for_showing(project, &dashboard_record(project)?, progress)?;
    let (own_branch, default_branch) = branches(project)?;
    let branch = branch.or(own_branch.as_deref());
    let is_default = branch.is_some() && branch == default_branch.as_deref();
    server.upload_graph(name, (branch, is_default), &parcel::pack_graph(&graph)?)
}

/// The graphs of the other projects, and the manual cases that the server has.
pub fn surroundings(project: &Project, (server, name): (&TeamServer, &str)) -> Result<Graph> {
    let bytes = server.surroundings(name, branches(project)?.0.as_deref())?;
    parcel::unpack_graph(&bytes, parcel::MAX_UNPACKED_MEBIBYTES)
        .context("cannot read the server's graphs")
}

/// The one at hand, and the default one.
fn branches(project: &Project) -> Result<(Option<String>, Option<String>)> {
    let Some(head) = covlens_git::head(&project.root) else {
        return Ok((None, None));
    };
    let default = covlens_git::default_branch(&project.root)?;
    let own = head
        .branch
        .or_else(|| covlens_git::branch_in_ci(default.as_deref()));
    Ok((own, default))
}
