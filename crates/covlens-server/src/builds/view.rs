//! A build with the hits of others, or several lanes merged.

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result};
use covlens_analysis::builds::without_files;
use covlens_model::Build;

use super::listing::{self, Listed};
use crate::database::Connection;
use crate::live::gathering::{self, Layer};
use crate::projects::Project;
use crate::refusal::{absent, invalid};

pub const MOST_LANES: usize = 32;

/// Written `12` for a build, `12+15+17` for it with what two others have reached, and `15,17` for two
/// lanes merged.
pub struct View {
    pub build: i64,
    pub others: Vec<i64>,
    /// Then all are lanes, and the others add their files and changes too.
    pub is_merged: bool,
}

impl View {
    pub fn listed(&self, db: &mut Connection, project: &Project) -> Result<Listed> {
        Ok(listing::one(db, project, self.build)?.in_view(project, self))
    }

    /// This also finds them to be the project's.
    pub fn others(&self, db: &mut Connection, project: &Project) -> Result<Vec<Listed>> {
        let others = self.others.iter();
        others.map(|&id| listing::one(db, project, id)).collect()
    }

    pub fn whole(&self, db: &mut Connection, project: &Project) -> Result<Build> {
        let others = self.others(db, project)?;
        if self.is_merged {
            listing::one(db, project, self.build)?;
            return gathering::merged(db, project.id, &[&[self.build], &self.others[..]].concat());
        }
        if others.is_empty() {
            return super::whole(db, project, self.build);
        }
        let mut layers = Vec::new();
        for listed in [listing::one(db, project, self.build)?]
            .into_iter()
            .chain(others)
        {
            layers.push(match listed.lane {
                Some(_) => Layer::Lane(listed.id),
                None => Layer::Pushed(Box::new(super::whole(db, project, listed.id)?)),
            });
        }
        gathering::layered(db, project.id, layers)
    }

    /// Without the files that the project ignores.
    pub fn counted(&self, db: &mut Connection, project: &Project) -> Result<Build> {
        Ok(without_files(
            self.whole(db, project)?,
            project.settings.is_ignored()?,
        ))
    }
}

impl FromStr for View {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_merged = text.contains(',');
        let ids = text.split(if is_merged { ',' } else { '+' });
        let ids: Result<Vec<i64>, _> = ids.map(str::parse).collect();
        let mut others = ids.map_err(|_| absent("build"))?;
        let build = others.remove(0);
        match others.len() <= MOST_LANES {
            true => Ok(Self {
                build,
                others,
                is_merged,
            }),
            false => Err(invalid(format!(
                "at most {MOST_LANES} lanes are viewed together"
            ))),
        }
    }
}

impl fmt::Display for View {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.is_merged { ',' } else { '+' };
        write!(formatter, "{}", self.build)?;
        self.others
            .iter()
            .try_for_each(|it| write!(formatter, "{separator}{it}"))
    }
}
