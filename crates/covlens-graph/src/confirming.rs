//! Finds the possible calls that a record shows to have been made.

use covlens_model::graph::{Call, CallKind, Graph};
use covlens_model::{Hits, Record};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Coverage;

/// A record has no stacks. But if a test has run a function, and of all its known callers only one,
/// then that one has called it. The record needs each test's hits.
pub fn confirm(graph: &mut Graph, record: &Record) {
    let is_doubtful =
        |call: &Call| call.kind > CallKind::Confirmed && call.kind != CallKind::Passed;
    let entries = FxHashSet::from_iter(
        graph
            .entry_points
            .iter()
            .flat_map(|it| it.guards.iter().chain([&it.function])),
    );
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

    let coverage = Coverage { graph, record };
    let slot_of_call = |call: &Call| {
        let (file, start) = (
            coverage.file(call.from)?,
            graph.functions[call.from as usize].line,
        );
        let statements = file
            .outline
            .statements
            .iter()
            .filter(|it| (start..=call.line).contains(&it.line));
        let around = statements
            .filter(|it| it.span.end.line >= call.line && it.function.is_some())
            .max_by_key(|it| it.line);
        around
            .map(|it| file.first_slot + it.probe)
            .or_else(|| coverage.slots(call.from)?.min())
    };
    let slots = calls_by_callee.iter().filter_map(|(&callee, calls)| {
        let sites = calls.iter().map(|&it| (it, slot_of_call(&graph.calls[it])));
        Some((coverage.slots(callee)?.min()?, Vec::from_iter(sites)))
    });
    let slots = Vec::from_iter(slots);
    let wanted = slots
        .iter()
        .flat_map(|(own, sites)| sites.iter().filter_map(|it| it.1).chain([*own]));
    let runs = runs_by_slot(record, &wanted.collect());

    let none = Hits::new();
    let runs_of = |slot: Option<u32>| slot.and_then(|it| runs.get(&it)).unwrap_or(&none);
    for (own, sites) in slots {
        let (mut once, mut twice) = (Hits::new(), Hits::new());
        for (_, slot) in &sites {
            twice |= &once & runs_of(*slot);
            once |= runs_of(*slot);
        }
        let explained = (once - twice) & runs_of(Some(own));
        for (index, slot) in sites {
            let call = &mut graph.calls[index];
            // A relayed call must stay apart, or all callers of its helper would seem to share it.
            if is_doubtful(call)
                && call.kind != CallKind::Relayed
                && !explained.is_disjoint(runs_of(slot))
            {
                call.kind = CallKind::Confirmed;
            }
        }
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
