//! Limits on the share of duplicated lines.

use anyhow::{Context, Result};

use super::{ComparedFile, Share};
use crate::Project;
use crate::settings::FILE_NAME;
use crate::thresholds::sources_of;

pub struct Limit {
    /// As written. No path means all that was compared.
    pub paths: Vec<String>,
    pub share: Share,
    /// In percent.
    pub allowed: f64,
}

impl Limit {
    pub fn is_met(&self) -> bool {
        self.share.percent() <= self.allowed
    }
}

/// Those of the `[[threshold]]` tables.
pub fn configured(project: &Project, files: &[ComparedFile]) -> Result<Vec<Limit>> {
    let mut limits = Vec::new();
    for (number, table) in (1..).zip(&project.settings.thresholds) {
        let Some(allowed) = table.duplicated else {
            continue;
        };
        let sources = sources_of(table, files.iter().map(|it| &it.path), "project")
            .with_context(|| format!("cannot use [[threshold]] number {number} in {FILE_NAME}"))?;
        limits.push(Limit {
            paths: table.paths.clone(),
            share: Share::of(files.iter().filter(|it| sources.contains(&it.path))),
            allowed: allowed.0,
        });
    }
    Ok(limits)
}
