//! What git knows about a project, asked of the `git` program.
//!
//! Internal to covlens, with no stable API.

mod ancestry;
mod base;
mod blame;
mod blobs;
mod changes;
mod ci;
mod default_branch;
mod features;
mod merge_message;
mod program;

use std::path::Path;

use anyhow::Result;

pub use ancestry::{Commit, ancestors, commit, latest_commits};
pub use base::{Base, base};
pub use blame::{Authorship, authorship};
pub use blobs::blobs;
pub use changes::{ChangedFile, Changes, changed_files, changed_outside, changes};
pub use ci::branch as branch_in_ci;
pub use default_branch::{default_branch, is_branch_name};
pub use features::{Branches, Traces, trace};

/// What is checked out. A detached head has no branch.
#[derive(Debug, PartialEq, Eq)]
pub struct Head {
    pub commit: String,
    pub branch: Option<String>,
}

pub fn is_in_repository(dir: &Path) -> bool {
    dir.ancestors().any(|folder| folder.join(".git").exists())
}

/// `None` outside a repository, before the first commit, and without git.
pub fn head(dir: &Path) -> Option<Head> {
    if !is_in_repository(dir) {
        return None;
    }
    let arguments = ["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"];
    let text = program::text(dir, &arguments).ok()?;
    let mut lines = text.lines();
    Some(Head {
        commit: lines.next()?.to_owned(),
        branch: lines.next()?.strip_prefix("refs/heads/").map(str::to_owned),
    })
}

/// The way from the repository's root to `dir`: nothing, or a path that ends in `/`.
pub fn prefix(dir: &Path) -> Result<String> {
    program::text(dir, &["rev-parse", "--show-prefix"])
}

/// That of `origin`, so that all clones agree on it, or else that of its folder.
pub fn repository_name(dir: &Path) -> Result<String> {
    let place = match program::text_if_any(dir, &["config", "--get", "remote.origin.url"])? {
        Some(address) => address,
        None => program::text(dir, &["rev-parse", "--show-toplevel"])?,
    };
    let place = place.trim_end_matches('/').trim_end_matches(".git");
    let name = place
        .rsplit(['/', ':'])
        .find(|it| !matches!(*it, "" | "." | ".."));
    Ok(name.unwrap_or_default().to_owned())
}

/// In seconds since 1970. `None` if git does not know the commit.
pub fn commit_time(dir: &Path, commit: &str) -> Option<u64> {
    let arguments = [
        "log",
        "-1",
        "--no-show-signature",
        "--format=%ct",
        commit,
        "--",
    ];
    program::text(dir, &arguments).ok()?.parse().ok()
}

/// How many commits lead up to this one, as far as the clone has them.
pub fn ancestor_count(dir: &Path, commit: &str) -> Option<u64> {
    let count = program::text(dir, &["rev-list", "--count", commit, "--"]).ok()?;
    count.parse::<u64>().ok()?.checked_sub(1)
}
