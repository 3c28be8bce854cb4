//! From a change to the functions and APIs that it touches.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use anyhow::Result;
use covlens_graph::{Ascent, Dialect, Link, Links, Neighbours};
use covlens_model::graph::Graph;
use covlens_model::{ProjectPath, Record, Skipped};

use super::edits::{Changed, Parts};
use super::{analyse, mentions, tests};
use crate::carrying::{carried, carried_to_work_tree};
use crate::differences::language_of;
use crate::sources::parsing;
use crate::{Affected, Progress, Project};

#[derive(Default)]
pub struct Trace {
    /// It has the coverage of the functions below and of their neighbours.
    pub graph: Graph,
    pub links: Vec<Link>,
    /// Those that have changed, less the ones of tests.
    pub functions: Vec<u32>,
    pub ascent: Ascent,
    /// The files that cannot be read, and whose calls are missing for that.
    pub skipped: Vec<Skipped>,
}

/// `surroundings` gives what the server knows besides.
pub fn trace(
    project: &Project,
    affected: &mut Affected,
    surroundings: impl FnOnce() -> Result<Graph>,
    progress: &dyn Progress,
) -> Result<Trace> {
    let edits = Vec::from_iter(affected.edits.earlier().filter(|it| is_in_graph(it.0)));
    if edits.is_empty() {
        return Ok(Trace::default());
    }
    let analysis = analyse(project, progress)?;
    let (parts, mut changed) = (Parts::of(&analysis), Changed::default());
    let files = (0..).zip(&analysis.graph.files).filter(|it| !it.1.is_test);
    let indexes: HashMap<_, u32> = files.map(|(index, it)| (&it.path, index)).collect();
    parsing(|| {
        for (path, old) in edits {
            if let (Some(&file), Ok(new)) = (indexes.get(path), fs::read(path.under(&project.root)))
            {
                parts.add_edits(&mut changed, file, old, &new);
            }
        }
    })?;
    mentions::follow(&project.root, &analysis, &parts, &mut changed);

    let mut graph = analysis.graph;
    covlens_graph::append(&mut graph, surroundings()?);
    changed.functions.retain(|&it| !graph.file_of(it).is_test);
    let (functions, entries) = (
        Vec::from_iter(changed.functions),
        Vec::from_iter(changed.entries),
    );
    let links = Links::of(&graph).links;
    let neighbours = Neighbours::of(&graph, &links);
    let ascent = neighbours.ascend(&functions, &entries);
    let handlers = Vec::from_iter(
        ascent
            .entries
            .iter()
            .map(|it| graph.entry_points[it.0 as usize].function),
    );
    let near = functions.iter().flat_map(|&it| {
        neighbours
            .callers(it)
            .chain(neighbours.callees(it))
            .chain([it])
    });
    let on_chains = ascent.entries.iter().flat_map(|it| ascent.chain(it.1));
    let measured = BTreeSet::from_iter(
        near.chain(on_chains)
            .map(|it| graph.functions[it as usize].file),
    );
    let above_handlers = neighbours.ascend(&handlers, &[]).functions;

    tests::add_written(project, &affected.record, &mut graph, &above_handlers)?;
    if !measured.is_empty() && !affected.record.files.is_empty() {
        let record = of_work_tree(project, affected, !handlers.is_empty())?;
        covlens_graph::add_coverage(&mut graph, &record, measured);
        covlens_graph::add_recorded_tests(&mut graph, &record);
    }
    Ok(Trace {
        graph,
        links,
        functions,
        ascent,
        skipped: analysis.skipped,
    })
}

fn is_in_graph(path: &ProjectPath) -> bool {
    path.extension() == "proto"
        || language_of(path, None).is_some_and(|it| Dialect::named(it.name()).is_some())
}

fn of_work_tree(project: &Project, affected: &mut Affected, with_tests: bool) -> Result<Record> {
    let (record, edits) = (&affected.record, &mut affected.edits);
    match with_tests {
        true => carried(
            project,
            record.clone(),
            &edits.since_record,
            &mut edits.texts,
        ),
        false => carried_to_work_tree(project, record, &affected.changed_sources),
    }
}
