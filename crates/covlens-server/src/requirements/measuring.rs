//! A requirement as the builds that measure it.

use std::collections::HashSet;

use anyhow::Result;
use covlens_model::Ratio;

use super::Requirement;
use super::choosing::build_for;
use crate::builds::figures::Figures;
use crate::builds::listing::{self, Listed};
use crate::database::Connection;
use crate::projects::Project;

/// Branches that one build measures, so that a line which two of them brought counts once.
pub struct Measured<'a> {
    pub project: Option<&'a Project>,
    pub branches: Vec<String>,
    /// An error says why there is none.
    pub build: Result<Listed, String>,
    /// Whether the build is of another branch, into which these were merged.
    pub is_traced: bool,
}

impl Measured<'_> {
    fn lines(&self, db: &mut Connection) -> Result<Ratio> {
        let (Some(project), Ok(build)) = (self.project, &self.build) else {
            return Ok(Ratio::default());
        };
        let features = self.is_traced.then_some(&self.branches[..]);
        let is_lenient = project.settings.lenient;
        Ok(Figures::load(db, project, build.id)?.changed(features, is_lenient))
    }

    fn build_id(&self) -> Option<i64> {
        self.build.as_ref().ok().map(|it| it.id)
    }
}

pub fn measured<'a>(
    db: &mut Connection,
    requirement: &'a Requirement,
) -> Result<Vec<Measured<'a>>> {
    let mut all: Vec<Measured> = Vec::new();
    for link in &requirement.links {
        let build = build_for(db, link)?;
        let is_traced = (build.iter()).any(|it| it.branch.as_ref() != Some(&link.branch));
        let own = Measured {
            project: link.project.as_ref(),
            branches: vec![link.branch.clone()],
            build,
            is_traced,
        };
        let is_shared = |it: &&mut Measured| own.build.is_ok() && it.build_id() == own.build_id();
        match all.iter_mut().find(is_shared) {
            Some(shared) => {
                shared.branches.extend(own.branches);
                shared.is_traced &= own.is_traced;
            }
            None => all.push(own),
        }
    }
    Ok(all)
}

/// `None` while a branch has no build, or none whose change is known.
pub fn lines(db: &mut Connection, requirement: &Requirement) -> Result<Option<Ratio>> {
    let parts = measured(db, requirement)?;
    let has_change = |part: &Measured| part.build.iter().any(|it| it.summary.changed.is_some());
    if !parts.iter().all(has_change) {
        return Ok(None);
    }
    let ratios = parts.iter().map(|it| it.lines(db));
    ratios.sum::<Result<Ratio>>().map(Some)
}

pub fn builds_in_use(db: &mut Connection, project: &Project) -> Result<HashSet<i64>> {
    let mut builds = HashSet::new();
    let links = super::read(db, None)?.into_iter().flat_map(|it| it.links);
    for link in links.filter(|it| it.project.as_ref().is_some_and(|it| it.id == project.id)) {
        builds.extend(build_for(db, &link)?.map(|it| it.id));
        builds.extend(listing::head(db, project, &link.branch)?.map(|it| it.id));
    }
    Ok(builds)
}
