//! Traces the commits since a base to the branches that brought them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result};

use crate::merge_message::MergeMessage;
use crate::program;

/// Names the branch of a commit that has lost its history, as by a squash.
const TRAILER: &str = "Feature-Branch";

pub type Branches = BTreeSet<String>;

struct Commit<'a> {
    parents: Vec<&'a str>,
    message: MergeMessage<'a>,
    in_trailer: Branches,
}

struct Tracer<'a> {
    root: &'a Path,
    trunks: &'a [&'a str],
    commits: HashMap<&'a str, Commit<'a>>,
    tips: HashMap<String, Branches>,
}

/// For each commit between `base` and HEAD that came with other branches than the `trunks`, those.
pub fn branches_by_commit(
    root: &Path,
    base: &str,
    trunks: &[&str],
) -> Result<HashMap<String, Branches>> {
    let format = format!("--format=%H %P%n%(trailers:key={TRAILER},valueonly,separator=%x20)%n%s");
    let since = format!("^{base}");
    let listing = ["log", "-z", "--topo-order", "--no-show-signature", &format];
    let log = program::text(root, &[&listing[..], &["HEAD", &since, "--"]].concat())?;
    let entries = log.split('\0').filter(|it| !it.is_empty()).map(parse);
    let commits: Option<Vec<_>> = entries.collect();
    let commits = commits.context("git listed commits in an unknown form")?;
    let Some(&(head, _)) = commits.first() else {
        return Ok(HashMap::new());
    };
    let mut tips: HashMap<String, Branches> = HashMap::new();
    for (commit, name) in branch_tips(root, &[])? {
        tips.entry(commit).or_default().insert(name);
    }
    let tracer = Tracer {
        root,
        trunks,
        commits: commits.into_iter().collect(),
        tips,
    };
    tracer.trace(head)
}

fn parse(entry: &str) -> Option<(&str, Commit<'_>)> {
    let mut lines = entry.splitn(3, '\n');
    let mut ids = lines.next()?.split_whitespace();
    let id = ids.next()?;
    let commit = Commit {
        parents: ids.collect(),
        in_trailer: (lines.next()?.split_whitespace().map(str::to_owned)).collect(),
        message: MergeMessage::of(lines.next()?),
    };
    Some((id, commit))
}

/// Local and remote ones, each as its commit and its name without the remote.
fn branch_tips(root: &Path, filters: &[&str]) -> Result<Vec<(String, String)>> {
    let listing = ["for-each-ref", "--format=%(objectname) %(refname)"];
    let arguments = [&listing[..], filters, &["refs/heads", "refs/remotes"]].concat();
    let parse = |line: &str| {
        let (commit, reference) = line.split_once(' ')?;
        let name = match reference.strip_prefix("refs/remotes/") {
            Some(remote) => remote.split_once('/')?.1,
            None => reference.strip_prefix("refs/heads/")?,
        };
        (name != "HEAD").then(|| (commit.to_owned(), name.to_owned()))
    };
    let listing = program::text(root, &arguments)?;
    Ok(listing.lines().filter_map(parse).collect())
}

impl<'a> Tracer<'a> {
    /// Goes through each chain of first parents from its oldest commit, and into what each merge
    /// brought before going on. So a commit belongs to the first branch that brought it.
    fn trace(&self, head: &'a str) -> Result<HashMap<String, Branches>> {
        let mut traced = HashMap::new();
        let mut seen = HashSet::new();
        let mut waiting = self.chain(head, &Branches::new(), &seen);
        while let Some((id, mut branches)) = waiting.pop() {
            if !seen.insert(id) {
                continue;
            }
            let commit = &self.commits[id];
            for index in 1..commit.parents.len() {
                let named = self.merged_as(id, index)?;
                let merged = match named.is_empty() {
                    true => branches.clone(),
                    false => self.features_among(named),
                };
                waiting.extend(self.chain(commit.parents[index], &merged, &seen));
                // A line that settles a conflict is the merge's own.
                if branches.is_empty() && commit.parents.len() == 2 {
                    branches = merged;
                }
            }
            if !commit.in_trailer.is_empty() {
                branches = self.features_among(&commit.in_trailer);
            }
            if !branches.is_empty() {
                traced.insert(id.to_owned(), branches);
            }
        }
        Ok(traced)
    }

    /// The first parents from `tip` on that are new, each with its branches.
    fn chain(
        &self,
        tip: &'a str,
        merged: &Branches,
        seen: &HashSet<&str>,
    ) -> Vec<(&'a str, Branches)> {
        let mut chain = Vec::new();
        let mut fast_forwarded = Branches::new();
        let mut next = Some(tip);
        while let Some(id) = next.filter(|it| !seen.contains(it))
            && let Some(commit) = self.commits.get(id)
        {
            let at_tip = self.features_among(self.tips.get(id).into_iter().flatten());
            let message = &commit.message;
            if commit.parents.len() > 1 {
                // An octopus that began with a fast-forward names its first parent too.
                let has_first = message.merged.len() == commit.parents.len();
                let first = message.merged.first().filter(|_| has_first);
                fast_forwarded = self.features_among(first.or(message.target.as_ref()));
            } else if !at_tip.is_empty() {
                fast_forwarded = at_tip;
            }
            let mut branches = merged.clone();
            branches.extend(fast_forwarded.iter().filter(|_| merged.is_empty()).cloned());
            chain.push((id, branches));
            next = commit.parents.first().copied();
        }
        chain
    }

    /// The names under which a merge took in its parent with this index.
    fn merged_as(&self, id: &str, index: usize) -> Result<Branches> {
        let commit = &self.commits[id];
        let (parent, in_message) = (commit.parents[index], &commit.message.merged);
        if !commit.in_trailer.is_empty() {
            return Ok(commit.in_trailer.clone());
        }
        if let ([name], 2) = (&in_message[..], commit.parents.len()) {
            return Ok(Branches::from([(*name).to_owned()]));
        }
        if let Some(at_tip) = self.tips.get(parent) {
            return Ok(at_tip.clone());
        }
        let from_last = commit.parents.len() - 1 - index;
        if let Some(name) = in_message.iter().nth_back(from_last) {
            return Ok(Branches::from([(*name).to_owned()]));
        }
        if !self.commits.contains_key(parent) {
            return Ok(Branches::new());
        }
        let moved_on = branch_tips(self.root, &["--contains", parent, "--no-contains", id])?;
        Ok(moved_on.into_iter().map(|(_, name)| name).collect())
    }

    fn features_among(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Branches {
        let names = names.into_iter().map(|it| it.as_ref().to_owned());
        names.filter(|it| !self.trunks.contains(&&**it)).collect()
    }
}
