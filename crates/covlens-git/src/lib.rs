//! What git knows about a project, asked of the `git` program.
//!
//! Internal to covlens, with no stable API.

use std::path::Path;
use std::process::{Command, Stdio};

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
    let output = Command::new("git")
        .args(["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"])
        .current_dir(dir)
        .stdin(Stdio::null())
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    let text = String::from_utf8_lossy(&output.stdout);
    let mut lines = text.lines();
    Some(Head {
        commit: lines.next()?.to_owned(),
        branch: lines.next()?.strip_prefix("refs/heads/").map(str::to_owned),
    })
}
