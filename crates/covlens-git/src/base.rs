//! Finds the commit that a change starts from.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::ancestry::{self, resolve};
use crate::{ci, head, is_in_repository, program};

const REMOTES: [&str; 2] = ["origin", "upstream"];
pub(crate) const MAIN_BRANCHES: [&str; 3] = ["main", "master", "trunk"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Base {
    /// The revision as it was given or found.
    pub name: String,
    /// Its merge base with what is checked out. `None` stands for the empty tree.
    pub commit: Option<String>,
}

/// Without a `revision`, that of the pull request in CI, or else the main branch.
pub fn base(root: &Path, revision: Option<&str>) -> Result<Base> {
    ensure!(
        is_in_repository(root),
        "{} is not in a git repository, so there is no base to compare it with",
        root.display()
    );
    let Some(tip) = resolve(root, "HEAD")? else {
        return Ok(empty_tree(revision.unwrap_or("HEAD")));
    };
    // During a merge the work tree already holds the other side's commits.
    let tips = [Some(tip), resolve(root, "MERGE_HEAD")?];
    let history = History {
        root,
        tips: tips.into_iter().flatten().collect(),
    };
    match (revision, ci::target()) {
        (Some(revision), _) => history.typed_base(revision),
        (None, Some(target)) => history.pull_request_base(&target),
        (None, None) => history.main_base(),
    }
}

fn empty_tree(name: &str) -> Base {
    Base {
        name: name.to_owned(),
        commit: None,
    }
}

struct History<'a> {
    root: &'a Path,
    /// The commits that the work tree stems from.
    tips: Vec<String>,
}

impl History<'_> {
    fn typed_base(&self, revision: &str) -> Result<Base> {
        // A fresh checkout has `origin/main`, but no `main`.
        if let Some(base) = self.first_known(&[revision, &format!("origin/{revision}")])? {
            return Ok(base);
        }
        if self.is_parent_of_root(revision)? {
            return Ok(empty_tree(revision));
        }
        let hint = match self.is_shallow()? || revision.starts_with("origin/") {
            true => format!("; fetch it with `{}`", self.fetch_for(revision)?),
            false => String::new(),
        };
        bail!("git knows no commit `{revision}`{hint}")
    }

    fn pull_request_base(&self, target: &ci::Target) -> Result<Base> {
        let branch = &target.branch;
        let remote = format!("origin/{branch}");
        let names = target.commit.iter().chain([&remote, branch]);
        match self.first_known(&names.map(String::as_str).collect::<Vec<_>>())? {
            Some(base) => Ok(base),
            None => bail!(
                "this clone lacks the pull request's base `{branch}`; fetch it with `{}`",
                self.fetch_for(&remote)?
            ),
        }
    }

    fn main_base(&self) -> Result<Base> {
        let mut branches = self.main_branches()?;
        self.drop_own_topic(&mut branches)?;
        let Some((first_name, _)) = branches.first() else {
            let hint = match self.is_shallow()? {
                true => format!(", after `{}`", self.fetch_for("origin/main")?),
                false => String::new(),
            };
            bail!("cannot find the main branch; name the base with --base{hint}");
        };
        let mut bases = Vec::new();
        for (name, commit) in &branches {
            if let Some(commit) = self.merge_base(commit)? {
                let distance = match branches.len() {
                    1 => 0,
                    _ => self.commits_since(&commit)?,
                };
                let (name, commit) = (name.clone(), Some(commit));
                bases.push((distance, Base { name, commit }));
            }
        }
        match bases.into_iter().min_by_key(|(distance, _)| *distance) {
            Some((_, nearest)) => Ok(nearest),
            None => Err(self.no_merge_base(first_name)?),
        }
    }

    /// A clone of someone's work tree takes the branch that was checked out there for the default
    /// one. Compared with itself, that topic would have no change.
    fn drop_own_topic(&self, branches: &mut Vec<(String, String)>) -> Result<()> {
        let unusual_name = |name: &str| {
            let (_remote, branch) = name.split_once('/')?;
            (!MAIN_BRANCHES.contains(&branch)).then(|| branch.to_owned())
        };
        if branches
            .iter()
            .all(|(name, _)| unusual_name(name).is_none())
        {
            return Ok(());
        }
        let own = head(self.root).and_then(|it| it.branch);
        if own.is_some() && (branches.len() > 1 || self.is_shallow()?) {
            branches.retain(|(name, _)| unusual_name(name) != own);
        }
        Ok(())
    }

    /// Names and commits, with each commit once.
    fn main_branches(&self) -> Result<Vec<(String, String)>> {
        let mut patterns = Vec::from(MAIN_BRANCHES.map(|name| format!("refs/heads/{name}")));
        for remote in REMOTES {
            let names = MAIN_BRANCHES.iter().chain(&["HEAD"]);
            patterns.extend(names.map(|name| format!("refs/remotes/{remote}/{name}")));
        }
        let format = "--format=%(refname) %(objectname) %(symref:lstrip=2) %(HEAD)";
        let mut arguments = vec!["for-each-ref", "--sort=-refname", format];
        arguments.extend(patterns.iter().map(String::as_str));
        let listing = program::text(self.root, &arguments)?;

        let mut branches: Vec<(String, String)> = Vec::new();
        let mut seen = HashSet::new();
        for line in listing.lines() {
            let [reference, commit, target, mark] = line.splitn(4, ' ').collect::<Vec<_>>()[..]
            else {
                continue;
            };
            let own_name = reference.splitn(3, '/').last().unwrap_or(reference);
            let name = if target.is_empty() { own_name } else { target };
            // On the main branch itself, commits that are not yet pushed are part of the change.
            let yields_to_remote =
                mark == "*" && listing.contains(&format!("refs/remotes/origin/{name} "));
            if patterns.iter().any(|it| it == reference) && !yields_to_remote && seen.insert(commit)
            {
                branches.push((name.to_owned(), commit.to_owned()));
            }
        }
        Ok(branches)
    }

    fn first_known(&self, names: &[&str]) -> Result<Option<Base>> {
        for &name in names {
            let Some(commit) = resolve(self.root, name)? else {
                continue;
            };
            let Some(commit) = self.merge_base(&commit)? else {
                return Err(self.no_merge_base(name)?);
            };
            let (name, commit) = (name.to_owned(), Some(commit));
            return Ok(Some(Base { name, commit }));
        }
        Ok(None)
    }

    fn merge_base(&self, commit: &str) -> Result<Option<String>> {
        let mut arguments = vec!["merge-base", commit];
        arguments.extend(self.tips.iter().map(String::as_str));
        program::text_if_any(self.root, &arguments)
    }

    fn commits_since(&self, commit: &str) -> Result<u64> {
        let excluded = format!("^{commit}");
        let mut arguments = vec!["rev-list", "--count", &excluded];
        arguments.extend(self.tips.iter().map(String::as_str));
        let count = program::text(self.root, &arguments)?;
        count.parse().context("git gave no count of commits")
    }

    fn is_parent_of_root(&self, revision: &str) -> Result<bool> {
        let mut suffixes = ["^", "^1", "~", "~1"].into_iter();
        let Some(child) = suffixes.find_map(|suffix| revision.strip_suffix(suffix)) else {
            return Ok(false);
        };
        let Some(child) = resolve(self.root, child)? else {
            return Ok(false);
        };
        Ok(ancestry::commit(self.root, &child)?.parents.is_empty())
    }

    fn is_shallow(&self) -> Result<bool> {
        Ok(program::text(self.root, &["rev-parse", "--is-shallow-repository"])? == "true")
    }

    fn no_merge_base(&self, name: &str) -> Result<anyhow::Error> {
        Ok(match self.is_shallow()? {
            true => anyhow!(
                "this shallow clone has no merge base with `{name}`; fetch it with `{}`",
                self.fetch_for(name)?
            ),
            false => {
                anyhow!("`{name}` has no commit in common with HEAD; name another with --base")
            }
        })
    }

    /// The command that brings the revision, with all history.
    fn fetch_for(&self, revision: &str) -> Result<String> {
        let depth = if self.is_shallow()? {
            " --unshallow"
        } else {
            ""
        };
        let (remote, branch) = match revision.split_once('/') {
            Some((remote, branch)) if REMOTES.contains(&remote) => (remote, branch),
            _ => ("origin", revision),
        };
        let is_plain = |it: char| it.is_alphanumeric() || "-_./".contains(it);
        let is_commit = branch.len() >= 7 && branch.chars().all(|it| it.is_ascii_hexdigit());
        // A clone of one branch fetches no other unless it is told where to put it.
        Ok(match branch.chars().all(is_plain) && !is_commit {
            true => format!("git fetch{depth} {remote} +{branch}:refs/remotes/{remote}/{branch}"),
            false => format!("git fetch{depth} {remote}"),
        })
    }
}
