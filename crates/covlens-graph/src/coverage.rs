//! What a record says of the graph's functions.

use std::ops::Range;

use covlens_analysis::{FileCoverage, function_slots};
use covlens_model::graph::{Function, Graph, Test};
use covlens_model::{FileRecord, Hits, Outline, Ratio, Record};
use rustc_hash::FxHashMap;

/// A file that the record has as it is now.
pub struct Measured<'r> {
    pub file: &'r FileRecord,
    /// Each function of the graph with its index in the outline, as far as that has it.
    pub functions: Vec<(u32, usize)>,
}

impl<'r> Measured<'r> {
    pub fn of(graph: &Graph, record: &'r Record, index: u32) -> Option<Self> {
        let own = &graph.files[index as usize];
        let is_same = |it: &&FileRecord| own.project.is_none() && it.source == Some(own.source);
        let file = record.file(&own.path).filter(is_same)?;
        let functions = in_outline(graph, graph.functions_of(index), &file.outline);
        Some(Self { file, functions })
    }

    /// By function, the slots that show it to have run.
    pub fn slots(&self) -> impl Iterator<Item = (u32, Hits)> {
        let slots = function_slots(self.file);
        (self.functions.iter()).map(move |&(function, index)| (function, slots[index].clone()))
    }

    fn lines(&self, record: &Record) -> impl Iterator<Item = (u32, Ratio)> {
        let coverage = FileCoverage::of(record, self.file);
        let mut lines: FxHashMap<(usize, u32), bool> = FxHashMap::default();
        for statement in &self.file.outline.statements {
            if let Some(function) = statement.function {
                let key = (function as usize, statement.line);
                *lines.entry(key).or_default() |= coverage.is_reached(statement.probe);
            }
        }
        let mut ratios = vec![Ratio::default(); self.file.outline.functions.len()];
        for ((function, _), is_covered) in lines {
            ratios[function].covered += u64::from(is_covered);
            ratios[function].total += 1;
        }
        (self.functions.iter()).map(move |&(function, index)| (function, ratios[index]))
    }
}

fn in_outline(graph: &Graph, functions: Range<u32>, outline: &Outline) -> Vec<(u32, usize)> {
    let mut by_line: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
    for (index, function) in outline.functions.iter().enumerate() {
        by_line.entry(function.line).or_default().push(index);
    }
    let mut take = |own: &Function| {
        let candidates = by_line.get_mut(&own.line)?;
        let distance = |it: &usize| outline.functions[*it].span.end.line.abs_diff(own.end_line);
        let best = (0..candidates.len()).min_by_key(|&it| distance(&candidates[it]))?;
        Some(candidates.remove(best))
    };
    let real = functions.filter(|&it| !graph.is_top_level(it));
    real.filter_map(|it| Some((it, take(&graph.functions[it as usize])?)))
        .collect()
}

/// Notes the coverage of the functions in these files.
pub fn add_coverage(graph: &mut Graph, record: &Record, files: impl IntoIterator<Item = u32>) {
    for file in files {
        let measured = Measured::of(graph, record, file);
        for (function, lines) in measured.iter().flat_map(|it| it.lines(record)) {
            graph.functions[function as usize].lines = Some(lines);
        }
    }
}

/// Notes the tests that have run a handler.
pub fn add_recorded_tests(graph: &mut Graph, record: &Record) {
    let handlers = Hits::from_iter(graph.entry_points.iter().map(|it| it.function));
    let files = Hits::from_iter(handlers.iter().map(|it| graph.functions[it as usize].file));
    let mut handlers_by_slot = FxHashMap::default();
    for measured in files
        .iter()
        .filter_map(|it| Measured::of(graph, record, it))
    {
        for (function, slots) in measured.slots().filter(|it| handlers.contains(it.0)) {
            handlers_by_slot.extend(slots.iter().map(|slot| (slot, function)));
        }
    }
    let wanted = Hits::from_iter(handlers_by_slot.keys().copied());
    for test in &record.tests {
        let reached = &test.hits & &wanted;
        let reached = Hits::from_iter(reached.iter().map(|it| handlers_by_slot[&it]));
        graph.tests.extend(reached.iter().map(|function| Test {
            id: test.id.clone(),
            function,
            is_recorded: true,
        }));
    }
}
