//! What the user chose on the command line. The workflows keep it for their next update.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

const BRANCH_WITHOUT_GIT: &str = "main";

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct WorkflowChoices {
    /// From the repository's root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// A git URL, with `#REVISION` or without.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub install_from: Option<String>,
}

impl WorkflowChoices {
    pub(super) fn completed(
        self,
        current_root: &Path,
        repository: &Path,
        earlier: Option<Self>,
    ) -> Result<Self> {
        let earlier = earlier.unwrap_or_default();
        let current = current_root.strip_prefix(repository).ok();
        let current = current.and_then(Path::to_str).filter(|it| !it.is_empty());
        let install_from = self.install_from.or(earlier.install_from);
        ensure!(
            !install_from.as_deref().is_some_and(has_credentials),
            "the source holds credentials, which would be committed with the workflows"
        );
        Ok(Self {
            project: (self.project.or(current.map(str::to_owned))).or(earlier.project),
            branch: self.branch.or(earlier.branch),
            install_from,
        })
    }

    pub(super) fn project_root(&self, repository: &Path) -> Result<PathBuf> {
        let folder = self.project.as_deref().unwrap_or(".");
        let root = repository.join(folder).canonicalize().ok();
        root.filter(|it| it.is_dir() && it.starts_with(repository))
            .with_context(|| {
                let repository = repository.display();
                format!("the project `{folder}` is no folder in {repository}; give --project")
            })
    }

    pub(super) fn published_branch(&self, repository: &Path) -> Result<String> {
        if let Some(branch) = &self.branch {
            let is_valid = covlens_git::is_branch_name(repository, branch)?;
            ensure!(is_valid, "`{branch}` cannot be the name of a branch");
            return Ok(branch.clone());
        }
        if !covlens_git::is_in_repository(repository) {
            return Ok(BRANCH_WITHOUT_GIT.to_owned());
        }
        covlens_git::default_branch(repository)?
            .context("cannot tell the default branch; name it with --branch")
    }
}

/// Over HTTP, a token may also stand in the place of the user's name.
fn has_credentials(url: &str) -> bool {
    let (scheme, rest) = url.split_once("://").unwrap_or_default();
    let authority = rest.split('/').next().unwrap_or_default();
    let user = authority.rsplit_once('@').map(|(user, _host)| user);
    user.is_some_and(|user| scheme.starts_with("http") || user.contains(':'))
}
