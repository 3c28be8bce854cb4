//! Which paths the files of one build have in another.

use std::path::Path;

use anyhow::Result;
use covlens_analysis::live::moved;
use covlens_model::{Build, ProjectPath};

use super::deployments;
use crate::database::Connection;

/// Checkouts and services are named like folders, and this is the one that paths start at.
pub enum Viewpoint {
    Checkout(String),
    Services(String),
}

impl Viewpoint {
    /// That of the build with this id.
    pub fn of(db: &mut Connection, id: i64, build: &Build) -> Result<Self> {
        let present = deployments::present(db, id)?;
        Ok(
            match present.iter().all(|it| it.service == present[0].service) {
                true => Self::Checkout(build.provenance.checkout.clone()),
                false => Self::above(present.iter().map(|it| &it.service)),
            },
        )
    }

    /// The innermost that sees all these services.
    pub fn above<'a>(mut services: impl Iterator<Item = &'a String> + Clone) -> Self {
        let first = Path::new(services.next().map_or("", String::as_str));
        let is_common = |above: &&Path| services.clone().all(|it| Path::new(it).starts_with(above));
        let common = first.ancestors().find(is_common).unwrap_or(first);
        Self::Services(common.to_string_lossy().into_owned())
    }

    /// The build loses the files that lie elsewhere.
    pub fn sees(&self, service: Option<&str>, build: Build) -> Build {
        let checkout = build.provenance.checkout.clone();
        let (own, folder) = match self {
            Self::Checkout(own) => (own, &*checkout),
            Self::Services(own) => (own, service.unwrap_or(&checkout)),
        };
        if own == folder {
            return build;
        }
        moved(build, |path| {
            ProjectPath::below(Path::new(own), &path.under(Path::new(folder)))
        })
    }
}
