//! The files that the settings drop from reports.

use anyhow::{Context, Result};
use covlens_model::ProjectPath;
use ignore::gitignore::Gitignore;

use crate::Project;
use crate::sources::ignore_rules;

pub struct Ignored(Gitignore);

impl Ignored {
    pub fn by_settings(project: &Project) -> Result<Self> {
        let rules = ignore_rules(&project.settings.ignore);
        Ok(Self(rules.context("cannot use `ignore` in covlens.toml")?))
    }

    pub fn contains(&self, path: &ProjectPath) -> bool {
        (self.0.matched_path_or_any_parents(path.as_str(), false)).is_ignore()
    }
}
