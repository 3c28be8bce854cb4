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
    label: Option<&str>,
) -> Result<BuildSummary> {
    let root = &project.root;
    let commit = match revision {
        Some(revision) => Some(commit_named(project, revision)?),
        None => covlens_git::head(root).map(|it| it.commit),
    };
    let ancestors = match commit
        .as_ref()
        .filter(|_| covlens_git::is_in_repository(root))
    {
        Some(commit) => covlens_git::ancestors(root, commit, ANCESTORS_ASKED_FOR)?,
        None => None,
    };
    let found = match ancestors {
        Some(commits) => server.nearest_build(name, &commits, label)?,
        None => server.newest_pushed_build(name, commit.as_deref())?,
    };
    let found = found.with_context(|| {
        let revision = revision.unwrap_or("HEAD");
        let labelled = label.map_or(String::new(), |it| format!(" with the label `{it}`"));
        format!("the server has no build{labelled} for {revision} or an ancestor in this clone")
    })?;
    if label.is_none() && found.labels.len() > 1 {
        let labels = found.labels.join(", ");
        project.warn(format!(
            "the record joins {labels}; --label fetches one of them"
        ));
    }

    // `diff` finds lost lines by the base's own record, which an earlier push of the branch hides.
    let base = covlens_git::base(root, None).ok().and_then(|it| it.commit);
    let of_base = match base.filter(|_| revision.is_none()) {
        Some(commit) => server.nearest_build(name, &[commit], label)?,
        None => None,
    };
    for build in of_base
        .iter()
        .filter(|it| it.id != found.id)
        .chain([&found])
    {
        let fetched = Fetched::of(&server.whole_parcel(name, build.id, label)?)?;
        save(project, fetched.build.record, fetched.texts, Saving::New)?;
    }
    Ok(found)
}
