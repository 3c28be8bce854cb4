//! The pipelines behind `covlens graph`, and behind what `affected` says of APIs.

mod layout;
mod reading;

use anyhow::Result;
use covlens_model::Skipped;
use covlens_model::graph::Graph;

use crate::{Progress, Project};

pub struct Analysis {
    pub graph: Graph,
    /// The files that cannot be read.
    pub skipped: Vec<Skipped>,
    pub(crate) units: Vec<covlens_graph::Unit>,
}

/// Of the work tree.
pub fn analyse(project: &Project, progress: &dyn Progress) -> Result<Analysis> {
    let paths = reading::paths(project)?;
    let layout = layout::of(project, &paths);
    let read = reading::read(project, &paths, progress)?;
    Ok(Analysis {
        graph: covlens_graph::build(&read.units, &read.protos, &layout),
        skipped: read.skipped,
        units: read.units,
    })
}
