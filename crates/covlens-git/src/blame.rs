//! Which commits since a base made a file's lines.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use covlens_model::ProjectPath;

use crate::program;

pub struct Authorship {
    /// All that touched the file, also if nothing of theirs is left.
    pub commits: Vec<String>,
    /// Each with the work tree's lines that it made, counted by line feeds. An edit that is not
    /// committed has a commit of zeros.
    pub stretches: Vec<(String, Range<u32>)>,
}

pub fn authorship(root: &Path, base: &str, path: &ProjectPath) -> Result<Authorship> {
    // Blame does not look into a submodule, so its changes are of the commits that moved it.
    let folders = Path::new(path.folder())
        .ancestors()
        .filter_map(Path::to_str);
    let submodules = folders.filter(|it| !it.is_empty() && root.join(it).join(".git").exists());
    let submodule = submodules.last();
    let since = format!("^{base}");
    let literal = format!(":(literal){}", submodule.unwrap_or(path.as_str()));
    let listing = ["rev-list", "--no-merges", "HEAD", &since, "--", &literal];
    let commits = Vec::from_iter(program::text(root, &listing)?.lines().map(str::to_owned));
    if commits.is_empty() || submodule.is_some() {
        let stretches = Vec::new();
        return Ok(Authorship { commits, stretches });
    }
    let blaming = [
        "blame",
        "--incremental",
        "--root",
        "--no-ignore-revs-file",
        "--no-textconv",
        &since,
        "--",
        path.as_str(),
    ];
    let stretches = stretches(&program::text(root, &blaming)?);
    Ok(Authorship {
        commits,
        stretches: stretches.context("git blame answered in an unknown form")?,
    })
}

/// An entry starts with `COMMIT OLD-LINE LINE COUNT`, and ends with a `filename` line. Only a
/// commit's first entry says whether it lies at the `boundary`, which is the base's side.
fn stretches(blame: &str) -> Option<Vec<(String, Range<u32>)>> {
    let mut stretches = Vec::new();
    let mut boundary = Vec::new();
    let mut lines = blame.split('\n').filter(|it| !it.is_empty());
    while let Some(header) = lines.next() {
        let [commit, _, first, count] = header.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        for detail in lines.by_ref().take_while(|it| !it.starts_with("filename ")) {
            boundary.extend((detail == "boundary").then_some(commit));
        }
        let (first, count): (u32, u32) = (first.parse().ok()?, count.parse().ok()?);
        if !boundary.contains(&commit) {
            stretches.push((commit.to_owned(), first..first + count));
        }
    }
    Some(stretches)
}
