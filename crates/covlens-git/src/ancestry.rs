//! A commit's own facts, and the commits before it.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::Path;

use anyhow::{Context, Result};

use crate::program;

pub struct Commit {
    /// Also those that a shallow clone lacks.
    pub parents: Vec<String>,
    pub subject: String,
}

/// The commit that a revision names, if this repository has it.
pub(crate) fn resolve(dir: &Path, revision: &str) -> Result<Option<String>> {
    // After a search such as `:/fix`, the suffix would be read as part of its text.
    let revision = match revision.starts_with(":/") {
        true => revision.to_owned(),
        false => format!("{revision}^{{commit}}"),
    };
    let arguments = ["rev-parse", "-q", "--verify", "--end-of-options", &revision];
    let commit = program::text_if_any(dir, &arguments)?;
    Ok(commit.filter(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit())))
}

pub fn commit(dir: &Path, id: &str) -> Result<Commit> {
    let text = program::text(dir, &["cat-file", "commit", id])?;
    let (headers, message) = text.split_once("\n\n").unwrap_or((&text, ""));
    let parents = headers.lines().filter_map(|it| it.strip_prefix("parent "));
    Ok(Commit {
        parents: parents.map(str::to_owned).collect(),
        subject: message.lines().next().unwrap_or_default().to_owned(),
    })
}

/// The revision's commit and then up to `limit` ancestors, the fewest steps away first. `None` if
/// git does not know the revision.
pub fn ancestors(dir: &Path, revision: &str, limit: usize) -> Result<Option<Vec<String>>> {
    // A fresh checkout has `origin/main`, but no `main`.
    let tip = match resolve(dir, revision)? {
        None => resolve(dir, &format!("origin/{revision}"))?,
        known => known,
    };
    let Some(tip) = tip else { return Ok(None) };
    let count = format!("--max-count={limit}");
    let listing = program::text(dir, &["rev-list", "--parents", &count, &tip, "--"])?;
    let mut parents_of = HashMap::new();
    for line in listing.lines() {
        let mut ids = line.split(' ');
        let id = ids.next().context("git listed no commit")?;
        let mut parents = Vec::from_iter(ids.map(str::to_owned));
        if parents.is_empty() {
            parents = commit(dir, id)?.parents;
        }
        parents_of.insert(id, parents);
    }

    let mut seen = HashSet::from([tip.clone()]);
    let mut waiting = VecDeque::from([tip]);
    let mut nearest_first = Vec::new();
    while let Some(id) = waiting.pop_front() {
        let parents = parents_of.remove(&*id).unwrap_or_default().into_iter();
        waiting.extend(parents.filter(|it| seen.insert(it.clone())));
        nearest_first.push(id);
    }
    nearest_first.truncate(limit + 1);
    Ok(Some(nearest_first))
}

/// `tip` and its parents back to `base`, or to just after a merge, below which others' work may lie.
pub fn latest_commits(dir: &Path, tip: &str, base: &str) -> Result<Vec<String>> {
    let since = format!("^{base}");
    let arguments = ["rev-list", "--first-parent", "--parents", tip, &since, "--"];
    let listing = program::text(dir, &arguments)?;
    let rows = listing.lines().map(|it| Vec::from_iter(it.split(' ')));
    let single = rows.take_while(|ids| ids.len() <= 2).skip(1);
    let mut commits = vec![tip.to_owned()];
    commits.extend(single.map(|ids| ids[0].to_owned()));
    Ok(commits)
}
