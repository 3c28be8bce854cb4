//! The files that patterns as in `.gitignore` leave out.

use anyhow::{Context, Result};
use covlens_model::ProjectPath;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::Project;

pub struct Ignored(Gitignore);

impl Ignored {
    pub fn by(patterns: &[String]) -> Result<Self> {
        let mut rules = GitignoreBuilder::new(".");
        for pattern in patterns {
            let anchored = pattern.strip_prefix("./").map(|rest| format!("/{rest}"));
            rules.add_line(None, anchored.as_ref().unwrap_or(pattern))?;
        }
        Ok(Self(rules.build()?))
    }

    pub(crate) fn by_settings(project: &Project) -> Result<Self> {
        Self::by(&project.settings.ignore).context("cannot use `ignore` in covlens.toml")
    }

    pub fn contains(&self, path: &ProjectPath) -> bool {
        (self.0.matched_path_or_any_parents(path.as_str(), false)).is_ignore()
    }
}
