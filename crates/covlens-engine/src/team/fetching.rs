//! Brings a build from the server, to answer from it.

use anyhow::{Context, Result, anyhow, ensure};
use covlens_analysis::builds;
use covlens_client::team::{RequirementPart, TeamServer};
use covlens_git::Base;
use covlens_model::Build;
use covlens_store::{Sources, parcel};

use crate::{Change, Project, portable};

pub struct Wanted<'a> {
    pub project: &'a str,
    pub branch: Option<&'a str>,
    pub commit: Option<&'a str>,
    /// Several are merged.
    pub lanes: &'a [String],
}

pub struct Fetched {
    pub build: Build,
    pub texts: Sources,
}

/// The newest build that fits, without the files that the project ignores.
pub fn fetch(project: &Project, server: &TeamServer, wanted: &Wanted) -> Result<Fetched> {
    if !wanted.lanes.is_empty() {
        let lanes = wanted
            .lanes
            .iter()
            .map(|it| server.lane(wanted.project, it));
        let views: Result<Vec<_>> = lanes.map(|it| Ok(it?.build.view)).collect();
        return shown(server, wanted.project, &views?.join(","));
    }
    let commit = wanted.commit.map(|it| commit_named(project, it));
    let commit = commit.transpose()?;
    let found = server.newest_build(wanted.project, wanted.branch, commit.as_deref())?;
    let summary = found.with_context(|| {
        let mut text = format!("the server has no build of `{}`", wanted.project);
        text.extend(wanted.branch.map(|it| format!(" on the branch `{it}`")));
        text.extend(commit.map(|it| format!(" at the commit {it}")));
        text
    })?;
    shown(server, wanted.project, &summary.view)
}

/// The build that measures it, with only the change that its branches brought. `None` if there is
/// none, or the token does not show it.
pub fn fetch_part(server: &TeamServer, part: &RequirementPart) -> Result<Option<Fetched>> {
    let (Some(project), Some(summary)) = (&part.project, &part.build) else {
        return Ok(None);
    };
    let mut fetched = shown(server, project, &summary.view)?;
    if let (true, Ok(change)) = (part.is_traced, &mut fetched.build.change) {
        builds::narrow_to_features(change, &part.branches);
    }
    Ok(Some(fetched))
}

fn shown(server: &TeamServer, project: &str, view: &str) -> Result<Fetched> {
    let mut fetched = Fetched::of(&server.counted_parcel(project, view)?)?;
    portable::make_public(&mut fetched.build.record, None);
    Ok(fetched)
}

/// Without a clone, a hash has to do as it is.
pub(super) fn commit_named(project: &Project, revision: &str) -> Result<String> {
    if covlens_git::is_in_repository(&project.root)
        && let Some(mut commits) = covlens_git::ancestors(&project.root, revision, 0)?
    {
        return Ok(commits.remove(0));
    }
    ensure!(
        revision.len() >= 4 && revision.bytes().all(|it| it.is_ascii_hexdigit()),
        "git knows no commit `{revision}` here; give its hash"
    );
    Ok(revision.to_ascii_lowercase())
}

impl Fetched {
    pub(crate) fn of(bytes: &[u8]) -> Result<Self> {
        let unpacked = parcel::unpack(bytes, parcel::MAX_UNPACKED_MEBIBYTES);
        let (build, texts) = unpacked.context("cannot read the server's build")?;
        let has_texts = build.texts().all(|it| texts.contains_key(&it));
        ensure!(has_texts, "the server's build lacks the text of a file");
        Ok(Self { build, texts })
    }

    pub fn change(&self) -> Result<Change> {
        let change = self.build.change.as_ref();
        let change = change.map_err(|it| anyhow!("the build's change is not known: {it}"))?;
        Ok(Change {
            base: Base {
                name: change.base_name.clone(),
                commit: change.base_commit.clone(),
            },
            base_record: change.base_record,
            files: builds::file_changes(&self.build.record, change, &self.texts),
            skipped: change.skipped.clone(),
            unjudged: change.unjudged.clone(),
        })
    }
}
