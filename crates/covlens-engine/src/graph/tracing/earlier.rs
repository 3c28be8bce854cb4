//! What removed lines were part of, and what has become of that.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use covlens_graph::{Neighbours, ProtoFile};
use covlens_model::ProjectPath;
use covlens_model::graph::{EntryPoint, Function, Graph};

use super::Changed;
use super::edit::Edit;
use super::spreading::Spread;
use crate::graph::{Analysis, reading};

/// Adds to `removed` the entry points that are gone, each with its handler.
pub fn add_removals(
    root: &Path,
    now: &Analysis,
    edits: &[Edit],
    (changed, removed): (&mut Changed, &mut Graph),
) {
    if edits.iter().all(|it| it.removed.is_empty()) {
        return;
    }
    let before = analysis_before(root, now, edits);
    let mut spread = Spread::over(
        root,
        &before,
        edits.iter().map(|it| (it.path, it.old)).collect(),
    );
    edits
        .iter()
        .for_each(|it| spread.start_at(it.path, &it.removed, Vec::new()));
    let Changed {
        functions,
        mut entries,
    } = spread.finish();

    let (before, now) = (&before.graph, &now.graph);
    let (neighbours, heirs) = (Neighbours::of(before, &[]), Heirs::of(now, edits));
    let (mut seen, mut waiting) = (functions.clone(), Vec::from_iter(functions));
    while let Some(function) = waiting.pop() {
        match heirs.of_function(before, function) {
            Some(heir) => changed
                .functions
                .extend((!now.is_top_level(heir)).then_some(heir)),
            // Its callers now reach another function, or none.
            None => {
                waiting.extend(neighbours.callers(function).filter(|&it| seen.insert(it)));
                entries.extend(neighbours.entries_of(function));
            }
        }
    }
    let is_same = |a: &EntryPoint, b: &EntryPoint| a.service == b.service && a.address == b.address;
    for entry in entries
        .into_iter()
        .map(|it| &before.entry_points[it as usize])
    {
        let present = Vec::from_iter(
            (0..)
                .zip(&now.entry_points)
                .filter(|it| is_same(it.1, entry)),
        );
        if present.is_empty() && !removed.entry_points.iter().any(|it| is_same(it, entry)) {
            covlens_graph::append(removed, alone(before, entry));
        }
        changed.entries.extend(present.into_iter().map(|it| it.0));
    }
}

fn analysis_before(root: &Path, now: &Analysis, edits: &[Edit]) -> Analysis {
    let edited: HashSet<&ProjectPath> = edits.iter().map(|it| it.path).collect();
    // Without APIs, all that matters is which functions the lines were in.
    let has_apis = !now.graph.entry_points.is_empty() || !now.graph.requests.is_empty();
    let needs_all = has_apis || edits.iter().any(|it| it.is_deletion);
    let mut units = Vec::from_iter(
        now.units
            .iter()
            .filter(|it| needs_all && !edited.contains(&it.path))
            .cloned(),
    );
    let mut protos = Vec::from_iter(
        now.protos
            .iter()
            .filter(|it| !edited.contains(&it.path))
            .cloned(),
    );
    for edit in edits.iter().filter(|it| !it.old.is_empty()) {
        match edit.path.extension() {
            "proto" => protos.push(ProtoFile::read(edit.path.clone(), edit.old)),
            _ => units.extend(reading::unit_of(root, edit.path, edit.old)),
        }
    }
    units.sort_by(|a, b| a.path.cmp(&b.path));
    Analysis {
        graph: covlens_graph::build(&units, &protos, &now.layout),
        skipped: Vec::new(),
        other_languages: now.other_languages.clone(),
        units,
        protos,
        layout: now.layout.clone(),
    }
}

fn alone(graph: &Graph, entry: &EntryPoint) -> Graph {
    Graph {
        files: vec![graph.file_of(entry.function).clone()],
        functions: vec![Function {
            file: 0,
            ..graph.functions[entry.function as usize].clone()
        }],
        entry_points: vec![EntryPoint {
            function: 0,
            guards: Vec::new(),
            places: Vec::new(),
            ..entry.clone()
        }],
        ..Graph::default()
    }
}

struct Heirs<'a> {
    now: &'a Graph,
    files: HashMap<&'a ProjectPath, u32>,
    edits: HashMap<&'a ProjectPath, &'a Edit<'a>>,
}

impl<'a> Heirs<'a> {
    fn of(now: &'a Graph, edits: &'a [Edit<'a>]) -> Self {
        Self {
            now,
            files: (0..)
                .zip(&now.files)
                .map(|(index, it)| (&it.path, index))
                .collect(),
            edits: edits.iter().map(|it| (it.path, it)).collect(),
        }
    }

    /// By its name, and among namesakes by where its first line has gone.
    fn of_function(&self, before: &Graph, index: u32) -> Option<u32> {
        let (path, own) = (
            &before.file_of(index).path,
            &before.functions[index as usize],
        );
        let line = self
            .edits
            .get(path)
            .map_or(Some(own.line), |it| it.diff.follow(own.line));
        let function = |index: &u32| &self.now.functions[*index as usize];
        let mut namesakes = self
            .now
            .functions_of(*self.files.get(path)?)
            .filter(|it| function(it).name == own.name);
        let has_name = !own.name.ends_with("<anonymous>");
        let in_place = namesakes.clone().find(|it| Some(function(it).line) == line);
        in_place.or_else(|| {
            namesakes.find(|it| has_name && function(it).namesakes_before == own.namesakes_before)
        })
    }
}
