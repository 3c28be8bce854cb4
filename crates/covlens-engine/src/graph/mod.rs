//! The pipelines behind `covlens graph`, and behind what `affected` says of APIs.

mod layout;
mod reading;
mod tests;
mod tracing;

use std::collections::BTreeSet;

use crate::parsing::language_of;
use anyhow::Result;
use covlens_graph::{Dialect, Layout, Links, Neighbours, ProtoFile, Unit};
use covlens_model::graph::{Case, Graph};
use covlens_model::{Record, Skipped};

pub use tracing::{Trace, trace};

use crate::{Progress, Project, portable, walking};

pub struct Analysis {
    pub graph: Graph,
    /// The files that cannot be read.
    pub skipped: Vec<Skipped>,
    /// Those of the project's files that have no dialect.
    pub other_languages: BTreeSet<&'static str>,
    /// The graph's files are these, and then the next.
    units: Vec<Unit>,
    protos: Vec<ProtoFile>,
    layout: Layout,
}

/// Of the work tree.
pub fn analyse(project: &Project, progress: &dyn Progress) -> Result<Analysis> {
    // A file that `ignore` keeps out of the figures may still hold a route, or a link in a chain.
    let paths = walking::own_files(&project.root);
    let layout = layout::of(project, &paths);
    let read = reading::read(project, &paths, progress)?;
    let cases = project.settings.cases.iter().map(|it| Case {
        name: it.name.clone(),
        apis: it.apis.all().to_vec(),
        project: None,
    });
    let languages = paths
        .iter()
        .filter_map(|it| Some(language_of(it, None)?.name()));
    Ok(Analysis {
        graph: Graph {
            cases: cases.collect(),
            ..covlens_graph::build(&read.units, &read.protos, &layout)
        },
        skipped: read.skipped,
        other_languages: languages
            .filter(|it| Dialect::named(it).is_none())
            .collect(),
        units: read.units,
        protos: read.protos,
        layout,
    })
}

/// With all that `record` and the code of the tests say, for pages and for other projects.
pub fn for_showing(project: &Project, record: &Record, progress: &dyn Progress) -> Result<Graph> {
    let mut graph = analyse(project, progress)?.graph;
    covlens_graph::confirm(&mut graph, record);
    let files = 0..graph.files.len() as u32;
    covlens_graph::add_coverage(&mut graph, record, files);
    covlens_graph::add_recorded_tests(&mut graph, record);

    // A request may find its API only in another project's graph.
    let handlers = graph.entry_points.iter().map(|it| it.function);
    let starts = Vec::from_iter(handlers.chain(graph.requests.iter().map(|it| it.from)));
    let ascent = Neighbours::of(&graph, &Links::of(&graph).links).ascend(&starts, &[]);
    tests::add_written(project, record, &mut graph, &ascent.functions)?;
    for test in &mut graph.tests {
        test.id = portable::test_id(&project.root, &test.id);
    }
    Ok(graph)
}
