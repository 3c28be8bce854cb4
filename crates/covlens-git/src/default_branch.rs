//! Finds the branch that a repository's work ends up on.

use std::path::Path;

use anyhow::Result;

use crate::ancestry::resolve;
use crate::base::MAIN_BRANCHES;
use crate::program;

/// That of `origin`, else one with a usual name, else the one that is checked out.
pub fn default_branch(dir: &Path) -> Result<Option<String>> {
    if let Some(branch) = branch_behind(dir, "refs/remotes/origin/HEAD", "refs/remotes/origin/")? {
        return Ok(Some(branch));
    }
    for prefix in ["refs/remotes/origin/", "refs/heads/"] {
        for name in MAIN_BRANCHES {
            if resolve(dir, &format!("{prefix}{name}"))?.is_some() {
                return Ok(Some(name.to_owned()));
            }
        }
    }
    current_branch(dir)
}

/// Also before its first commit.
fn current_branch(dir: &Path) -> Result<Option<String>> {
    branch_behind(dir, "HEAD", "refs/heads/")
}

pub fn is_branch_name(dir: &Path, name: &str) -> Result<bool> {
    let reference = format!("refs/heads/{name}");
    Ok(program::text_if_any(dir, &["check-ref-format", &reference])?.is_some())
}

fn branch_behind(dir: &Path, reference: &str, prefix: &str) -> Result<Option<String>> {
    let target = program::text_if_any(dir, &["symbolic-ref", "--quiet", reference])?;
    Ok(target.and_then(|it| it.strip_prefix(prefix).map(str::to_owned)))
}
