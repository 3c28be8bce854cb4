//! From a change to the functions and APIs that it touches.
//!
//! Added lines are looked up in the work tree's graph, and removed ones in that of the code before.

mod earlier;
mod edit;
mod sheet;
mod spreading;
mod statements;

use std::collections::{BTreeSet, HashMap};
use std::panic::resume_unwind;
use std::thread;

use anyhow::Result;
use covlens_graph::{Ascent, Dialect, Link, Links, Neighbours};
use covlens_model::graph::Graph;
use covlens_model::{ProjectPath, Record, Skipped};

use super::{analyse, tests};
use crate::carrying::{carried, carried_to_work_tree};
use crate::parsing::{language_of, parsing};
use crate::{Affected, Progress, Project};
use edit::Edit;
use spreading::Spread;

#[derive(Default)]
pub struct Trace {
    /// It has the coverage of the functions below and of their neighbours, and the removed APIs.
    pub graph: Graph,
    pub links: Vec<Link>,
    /// Those that have changed, less the ones of tests.
    pub functions: Vec<u32>,
    pub removed_entries: BTreeSet<u32>,
    pub ascent: Ascent,
    /// The files that cannot be read, and whose calls are missing for that.
    pub skipped: Vec<Skipped>,
}

/// Indexes of a graph.
#[derive(Default)]
struct Changed {
    functions: BTreeSet<u32>,
    entries: BTreeSet<u32>,
}

/// `surroundings` gives what the server knows besides.
pub fn trace(
    project: &Project,
    affected: &mut Affected,
    surroundings: impl FnOnce() -> Result<Graph>,
    progress: &dyn Progress,
) -> Result<Trace> {
    let (root, versions) = (&project.root, affected.edits.earlier());
    let edit_sets = parsing(|| versions.map(|it| Edit::all_of(root, it)))?;
    if edit_sets.iter().all(Vec::is_empty) {
        return Ok(Trace::default());
    }
    // The graph is mostly worked out on one core, so the record is carried meanwhile.
    let (analysis, reached) = thread::scope(|scope| {
        let (record, changed) = (&affected.record, &affected.changed_sources);
        let reached = scope.spawn(|| carried_to_work_tree(project, record, changed));
        (analyse(project, progress), reached.join())
    });
    let (analysis, reached) = (analysis?, reached.unwrap_or_else(|it| resume_unwind(it))?);
    let mut spread = Spread::over(root, &analysis, HashMap::new());
    for edit in edit_sets.iter().flatten() {
        spread.start_at(edit.path, &edit.added, edit.rebound_names());
    }
    let (mut changed, mut removed) = (spread.finish(), Graph::default());
    for edits in &edit_sets {
        parsing(|| earlier::add_removals(root, &analysis, edits, (&mut changed, &mut removed)))?;
    }

    let (mut graph, units) = (analysis.graph, analysis.units);
    rayon::spawn(move || drop(units));
    let present_count = graph.entry_points.len() as u32;
    covlens_graph::append(&mut graph, removed);
    let removed_entries = BTreeSet::from_iter(present_count..graph.entry_points.len() as u32);
    covlens_graph::append(&mut graph, surroundings()?);
    changed.functions.retain(|&it| !graph.file_of(it).is_test);
    changed.entries.extend(&removed_entries);
    let links = Links::of(&graph).links;
    let functions = Vec::from_iter(changed.functions);
    let neighbours = Neighbours::of(&graph, &links);
    let ascent = neighbours.ascend(&functions, &Vec::from_iter(changed.entries));
    let entries = ascent.entries.iter();
    let handlers = Vec::from_iter(entries.map(|it| graph.entry_points[it.0 as usize].function));
    let above_handlers = neighbours.ascend(&handlers, &[]).functions;
    let shown_files = files_around(&graph, &neighbours, &functions, &ascent);

    tests::add_written(project, &affected.record, &mut graph, &above_handlers)?;
    if !shown_files.is_empty() && !affected.record.files.is_empty() {
        let record = match handlers.is_empty() {
            true => reached,
            false => with_tests_on_work_tree(project, affected)?,
        };
        covlens_graph::add_coverage(&mut graph, &record, shown_files);
        covlens_graph::add_recorded_tests(&mut graph, &record);
    }
    Ok(Trace {
        graph,
        links,
        functions,
        removed_entries,
        ascent,
        skipped: analysis.skipped,
    })
}

/// Those of the changed functions, of their callers and callees, and of the chains.
fn files_around(
    graph: &Graph,
    neighbours: &Neighbours,
    changed: &[u32],
    ascent: &Ascent,
) -> BTreeSet<u32> {
    let near = changed.iter().flat_map(|&it| {
        neighbours
            .callers(it)
            .chain(neighbours.callees(it))
            .chain([it])
    });
    let on_chains = ascent.entries.iter().flat_map(|it| ascent.chain(it.1));
    let functions = near.chain(on_chains);
    functions
        .map(|it| graph.functions[it as usize].file)
        .collect()
}

fn is_in_graph(path: &ProjectPath) -> bool {
    path.extension() == "proto"
        || language_of(path, None).is_some_and(|it| Dialect::named(it.name()).is_some())
}

fn with_tests_on_work_tree(project: &Project, affected: &mut Affected) -> Result<Record> {
    let (record, edits) = (affected.record.clone(), &mut affected.edits);
    carried(project, record, &edits.since_record, &mut edits.texts)
}
