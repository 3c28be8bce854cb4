//! A requirement as the builds that measure it.

use std::collections::HashSet;

use anyhow::Result;
use covlens_model::Ratio;

use super::Requirement;
use super::choosing::build_for;
use crate::builds::figures::Figures;
use crate::builds::listing::{self, Listed};
use crate::builds::view::{MOST_LANES, View};
use crate::database::Connection;
use crate::projects::Project;

/// Branches that one build measures, so that a line which two of them brought counts once.
pub struct Measured<'a> {
    pub project: Option<&'a Project>,
    pub branches: Vec<String>,
    /// An error says why there is none.
    pub build: Result<Listed, String>,
    /// Whether the build may have other branches too, whose lines then do not count.
    pub is_traced: bool,
    /// What ran in these counts too: the lanes that run any of the branches, and, if a lane measures
    /// them, what was last pushed of them.
    pub others: Vec<Listed>,
}

impl Measured<'_> {
    fn lines(&self, db: &mut Connection) -> Result<Ratio> {
        let (Some(project), Ok(build)) = (self.project, &self.build) else {
            return Ok(Ratio::default());
        };
        let features = self.is_traced.then_some(&self.branches[..]);
        let is_lenient = project.settings.lenient;
        let figures = match self.others.is_empty() {
            true => Figures::load(db, project, build.id)?,
            false => Figures::of(&self.view(build).counted(db, project)?),
        };
        Ok(figures.changed(features, is_lenient))
    }

    pub fn view(&self, build: &Listed) -> View {
        View {
            build: build.id,
            others: self.others.iter().map(|it| it.id).collect(),
            is_merged: false,
        }
    }

    fn find_others(&mut self, db: &mut Connection) -> Result<()> {
        let (Some(project), Ok(build)) = (self.project, &self.build) else {
            return Ok(());
        };
        let mut others = Vec::new();
        if build.lane.is_some() {
            for branch in self.branches.iter().chain(&build.branch) {
                others.extend(listing::pushed_head(db, project, branch)?);
            }
        }
        for branch in &self.branches {
            others.extend(listing::lanes_holding(db, project, branch)?);
        }
        others.retain(|it| it.id != build.id);
        others.sort_by_key(|it| (-it.commit_time, it.lane.is_some(), -it.revision));
        others.dedup_by_key(|it| it.id);
        others.truncate(MOST_LANES);
        self.others = others;
        // A lane may run other branches too.
        self.is_traced |= build.lane.is_some() || !self.others.is_empty();
        Ok(())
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
            others: Vec::new(),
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
    all.iter_mut().try_for_each(|it| it.find_others(db))?;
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
        builds.extend(listing::pushed_head(db, project, &link.branch)?.map(|it| it.id));
        builds.extend(
            listing::lanes_holding(db, project, &link.branch)?
                .iter()
                .map(|it| it.id),
        );
    }
    Ok(builds)
}
