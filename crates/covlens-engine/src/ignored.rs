//! The files that patterns as in `.gitignore` leave out.

use anyhow::{Context, Result};
use covlens_model::ProjectPath;
use ignore::gitignore::Gitignore;

use crate::Project;
use crate::sources::ignore_rules;

pub struct Ignored(Gitignore);

impl Ignored {
    pub fn by(patterns: &[String]) -> Result<Self> {
        ignore_rules(patterns).map(Self)
    }

    pub(crate) fn by_settings(project: &Project) -> Result<Self> {
        Self::by(&project.settings.ignore).context("cannot use `ignore` in covlens.toml")
    }

    pub fn contains(&self, path: &ProjectPath) -> bool {
        (self.0.matched_path_or_any_parents(path.as_str(), false)).is_ignore()
    }
}
