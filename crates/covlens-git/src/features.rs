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

/// One side that a merge took in, and the names under which it did.
struct Merge<'a> {
    id: &'a str,
    parent: &'a str,
    names: Branches,
}

struct Tracer<'a> {
    root: &'a Path,
    trunks: &'a [&'a str],
    commits: HashMap<&'a str, Commit<'a>>,
    tips: HashMap<String, Branches>,
}

#[derive(Default)]
pub struct Traces {
    /// For each commit that came with other branches than the trunks, those.
    pub branches_by_commit: HashMap<String, Branches>,
    /// Whether features were merged into the trunks, and HEAD was not only cut from some.
    pub is_integration: bool,
}

/// Of the commits between `base` and HEAD. The `trunks` are the branches that are no features.
pub fn trace(root: &Path, base: &str, trunks: &[&str]) -> Result<Traces> {
    let format = format!("--format=%H %P%n%(trailers:key={TRAILER},valueonly,separator=%x20)%n%s");
    let since = format!("^{base}");
    let listing = ["log", "-z", "--topo-order", "--no-show-signature", &format];
    let log = program::text(root, &[&listing[..], &["HEAD", &since, "--"]].concat())?;
    let entries = log.split('\0').filter(|it| !it.is_empty()).map(parse);
    let commits: Option<Vec<_>> = entries.collect();
    let commits = commits.context("git listed commits in an unknown form")?;
    let Some(&(head, _)) = commits.first() else {
        return Ok(Traces::default());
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
    fn trace(&self, head: &'a str) -> Result<Traces> {
        let mut merges = Vec::new();
        for (&id, commit) in &self.commits {
            for index in 1..commit.parents.len() {
                let (parent, names) = (commit.parents[index], self.merged_as(id, index)?);
                merges.push(Merge { id, parent, names });
            }
        }
        // A pull may have left a part of the trunk on the side of a merge.
        let is_of_trunk = |names: &Branches| names.iter().any(|it| self.trunks.contains(&&**it));
        let pulled = merges
            .iter()
            .filter(|it| is_of_trunk(&it.names))
            .map(|it| it.parent);
        let mut trunk = HashMap::new();
        for tip in [head].into_iter().chain(pulled) {
            self.follow_trunk(tip, &mut trunk);
        }

        let mut traces = Traces::default();
        let mut claims = Claims {
            commits: &self.commits,
            trunk: &trunk,
            branches_by_commit: HashMap::new(),
        };
        for Merge { id, parent, names } in merges {
            let target = self.commits[id].message.target;
            let is_into_trunk = trunk.contains_key(id) && self.features_among(target).is_empty();
            for name in self.features_among(names) {
                traces.is_integration |= is_into_trunk;
                claims.add_history(parent, &name);
                // A line that settles a conflict is the merge's own.
                claims.add(id, &name);
            }
        }
        for (tip, names) in &self.tips {
            for name in self.features_among(names) {
                claims.add_history(tip, &name);
            }
        }
        for (&id, commit) in &self.commits {
            traces.is_integration |= !self.features_among(&commit.in_trailer).is_empty();
            let fast_forwarded = trunk.get(id).into_iter().flatten();
            for name in self.features_among(fast_forwarded.chain(&commit.in_trailer)) {
                claims.add(id, &name);
            }
        }
        traces.branches_by_commit = claims.branches_by_commit;
        Ok(traces)
    }

    /// Notes the first parents from `tip` on, each with the branches that it was fast-forwarded to.
    fn follow_trunk(&self, tip: &'a str, trunk: &mut HashMap<&'a str, Branches>) {
        let mut fast_forwarded = Branches::new();
        let mut next = Some(tip);
        while let Some(id) = next.filter(|it| !trunk.contains_key(it))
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
            trunk.insert(id, fast_forwarded.clone());
            next = commit.parents.first().copied();
        }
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

/// A commit counts for every branch that has it, so that none looks better tested than it is.
struct Claims<'a> {
    commits: &'a HashMap<&'a str, Commit<'a>>,
    trunk: &'a HashMap<&'a str, Branches>,
    branches_by_commit: HashMap<String, Branches>,
}

impl<'a> Claims<'a> {
    fn add(&mut self, commit: &str, branch: &str) {
        let branches = self.branches_by_commit.entry(commit.to_owned());
        branches.or_default().insert(branch.to_owned());
    }

    /// All that leads up to `tip`, back to where it leaves the trunk.
    fn add_history(&mut self, tip: &'a str, branch: &str) {
        let mut seen = HashSet::new();
        let mut waiting = vec![tip];
        while let Some(id) = waiting.pop() {
            if let Some(commit) = self.commits.get(id)
                && !self.trunk.contains_key(id)
                && seen.insert(id)
            {
                self.add(id, branch);
                waiting.extend(&commit.parents);
            }
        }
    }
}
