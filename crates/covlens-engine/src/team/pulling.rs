//! The pipeline behind `covlens pull`.

use anyhow::{Context, Result};
use covlens_client::team::{BuildSummary, TeamServer};

use super::fetching::{Fetched, commit_named};
use crate::Project;
use crate::saving::{Saving, save};

const ANCESTORS_ASKED_FOR: usize = 5000;

/// Makes the record of the revision, or of its nearest ancestor that has one, the current one.
pub fn pull(
    project: &Project,
    (server, name): (&TeamServer, &str),
    revision: Option<&str>,
) -> Result<BuildSummary> {
    let root = &project.root;
    let found = match (revision, covlens_git::head(root)) {
        (None, None) => server.newest_build(name, None, None)?,
        (Some(revision), _) => nearest(project, (server, name), &commit_named(project, revision)?)?,
        (None, Some(head)) => nearest(project, (server, name), &head.commit)?,
    };
    let found = found.with_context(|| {
        let revision = revision.unwrap_or("HEAD");
        format!("the server has no build of `{name}` for {revision} or an ancestor in this clone")
    })?;

    // `diff` finds lost lines by the base's own record, which an earlier push of the branch hides.
    let base = covlens_git::base(root, None).ok().and_then(|it| it.commit);
    let of_base = match base.filter(|_| revision.is_none()) {
        Some(commit) => server.nearest_build(name, &[commit])?,
        None => None,
    };
    for build in of_base
        .iter()
        .filter(|it| it.id != found.id)
        .chain([&found])
    {
        let fetched = Fetched::of(&server.parcel(name, build.id, true)?)?;
        save(project, fetched.build.record, fetched.texts, Saving::New)?;
    }
    Ok(found)
}

fn nearest(
    project: &Project,
    (server, name): (&TeamServer, &str),
    commit: &str,
) -> Result<Option<BuildSummary>> {
    let ancestors = match covlens_git::is_in_repository(&project.root) {
        true => covlens_git::ancestors(&project.root, commit, ANCESTORS_ASKED_FOR)?,
        false => None,
    };
    match ancestors {
        Some(commits) => server.nearest_build(name, &commits),
        None => server.newest_build(name, None, Some(commit)),
    }
}
