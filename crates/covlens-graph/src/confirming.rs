//! Finds the possible calls that a record shows to have been made.

use covlens_model::graph::{Call, CallKind, EntryPoint, Graph};
use covlens_model::{Hits, Record};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Measured;

/// A record has no stacks. But if a test has run a function, and of all its known callers only one,
/// then that one has called it. The record needs each test's hits.
pub fn confirm(graph: &mut Graph, record: &Record) {
    // A relayed call must stay apart, or all callers of its helper would seem to share it.
    let is_doubtful = |call: &Call| matches!(call.kind, CallKind::Possible | CallKind::Guessed);
    let entries = FxHashSet::from_iter(graph.entry_points.iter().flat_map(EntryPoint::functions));
    let doubtful = graph
        .calls
        .iter()
        .filter(|it| is_doubtful(it) && !entries.contains(&it.to));
    let mut calls_by_callee: FxHashMap<u32, Vec<usize>> =
        doubtful.map(|it| (it.to, Vec::new())).collect();
    for (index, call) in graph
        .calls
        .iter()
        .enumerate()
        .filter(|it| it.1.kind != CallKind::Passed)
    {
        calls_by_callee
            .get_mut(&call.to)
            .into_iter()
            .for_each(|it| it.push(index));
    }

    let landmarks = Landmarks::of(graph, record);
    let slots = calls_by_callee.iter().filter_map(|(callee, calls)| {
        let sites = calls
            .iter()
            .map(|&it| (it, landmarks.slot_of(&graph.calls[it])));
        Some((*landmarks.entrances.get(callee)?, Vec::from_iter(sites)))
    });
    let slots = Vec::from_iter(slots);
    let wanted = slots
        .iter()
        .flat_map(|(own, sites)| sites.iter().filter_map(|it| it.1).chain([*own]));
    let runs = runs_by_slot(record, &wanted.collect());

    let none = Hits::new();
    let runs_of = |slot: Option<u32>| slot.and_then(|it| runs.get(&it)).unwrap_or(&none);
    for (own, sites) in slots {
        // A caller that is not measured, such as a test, may have made any of the calls.
        if sites.iter().any(|it| it.1.is_none()) {
            continue;
        }
        let (mut once, mut twice) = (Hits::new(), Hits::new());
        for (_, slot) in &sites {
            twice |= &once & runs_of(*slot);
            once |= runs_of(*slot);
        }
        let explained = (once - twice) & runs_of(Some(own));
        for (index, slot) in sites {
            let call = &mut graph.calls[index];
            if is_doubtful(call) && !explained.is_disjoint(runs_of(slot)) {
                call.kind = CallKind::Confirmed;
            }
        }
    }
}

/// The slots of functions and of their statements.
#[derive(Default)]
struct Landmarks {
    entrances: FxHashMap<u32, u32>,
    /// By function, each statement's first line, its last, and its slot. Sorted.
    statements: FxHashMap<u32, Vec<[u32; 3]>>,
}

impl Landmarks {
    fn of(graph: &Graph, record: &Record) -> Self {
        let mut landmarks = Self::default();
        for measured in
            (0..graph.files.len() as u32).filter_map(|it| Measured::of(graph, record, it))
        {
            let entrances = measured
                .slots()
                .filter_map(|(it, slots)| Some((it, slots.min()?)));
            landmarks.entrances.extend(entrances);
            let owners =
                FxHashMap::from_iter(measured.functions.iter().map(|it| (it.1 as u32, it.0)));
            for statement in &measured.file.outline.statements {
                if let Some(&owner) = statement.function.and_then(|it| owners.get(&it)) {
                    let slot = measured.file.first_slot + statement.probe;
                    let own = landmarks.statements.entry(owner).or_default();
                    own.push([statement.line, statement.span.end.line, slot]);
                }
            }
        }
        landmarks
            .statements
            .values_mut()
            .for_each(|it| it.sort_unstable());
        landmarks
    }

    /// That of its statement, or else that of its function.
    fn slot_of(&self, call: &Call) -> Option<u32> {
        let statements = self
            .statements
            .get(&call.from)
            .map_or(&[][..], Vec::as_slice);
        let nearest = statements[..statements.partition_point(|it| it[0] <= call.line)].last();
        let around = nearest.filter(|it| it[1] >= call.line).map(|it| it[2]);
        around.or_else(|| self.entrances.get(&call.from).copied())
    }
}

/// For each of these slots, the indexes of the tests and groups that reach it.
fn runs_by_slot(record: &Record, wanted: &Hits) -> FxHashMap<u32, Hits> {
    let mut runs: FxHashMap<u32, Hits> = FxHashMap::default();
    let all = record
        .tests
        .iter()
        .map(|it| &it.hits)
        .chain(record.groups.iter().map(|it| &it.hits));
    for (index, hits) in (0..).zip(all) {
        (hits & wanted)
            .iter()
            .for_each(|slot| _ = runs.entry(slot).or_default().insert(index));
    }
    runs
}
