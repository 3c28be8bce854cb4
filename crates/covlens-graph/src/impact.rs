//! Walks the graph: up from changed functions to entry points, and down from those.

use std::collections::VecDeque;
use std::iter::successors;

use covlens_model::graph::{CallKind, Graph};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Link;

/// The edges by function, with those between services. Relayed calls are left out, since they would
/// join all callers of a helper to all that any of them passes.
pub struct Neighbours<'g> {
    graph: &'g Graph,
    /// Each edge as its callee and its caller, sorted.
    backwards: Vec<(u32, u32)>,
    /// By function, the entry points that it serves or guards.
    entries: FxHashMap<u32, Vec<u32>>,
    /// By entry point, the functions that call it, and the other way round.
    clients: FxHashMap<u32, Vec<u32>>,
    asked: FxHashMap<u32, Vec<u32>>,
}

/// All that leads to some changed functions.
#[derive(Default)]
pub struct Ascent {
    /// By function, the next one on a shortest way. `None` for a changed one.
    next: FxHashMap<u32, Option<u32>>,
    /// The functions in the order that they were found.
    pub functions: Vec<u32>,
    /// Each with the function of its own by which it was reached.
    pub entries: Vec<(u32, u32)>,
    seen_entries: FxHashSet<u32>,
}

impl<'g> Neighbours<'g> {
    pub fn of(graph: &'g Graph, links: &[Link]) -> Self {
        let calls = graph.calls.iter().filter(|it| it.kind != CallKind::Relayed);
        let mut neighbours = Self {
            graph,
            backwards: calls.map(|it| (it.to, it.from)).collect(),
            entries: FxHashMap::default(),
            clients: FxHashMap::default(),
            asked: FxHashMap::default(),
        };
        neighbours.backwards.sort_unstable();
        for (index, entry) in (0..).zip(&graph.entry_points) {
            for &function in entry.functions() {
                neighbours.entries.entry(function).or_default().push(index);
            }
        }
        for link in links {
            neighbours
                .clients
                .entry(link.entry)
                .or_default()
                .push(link.from);
            neighbours
                .asked
                .entry(link.from)
                .or_default()
                .push(link.entry);
        }
        neighbours
    }

    pub fn callers(&self, function: u32) -> impl Iterator<Item = u32> {
        let first = self.backwards.partition_point(|it| it.0 < function);
        self.backwards[first..]
            .iter()
            .take_while(move |it| it.0 == function)
            .map(|it| it.1)
    }

    pub fn callees(&self, function: u32) -> impl Iterator<Item = u32> {
        let own = self.graph.calls_from(function).iter();
        own.filter(|it| it.kind != CallKind::Relayed)
            .map(|it| it.to)
    }

    /// The entry points that it serves or guards.
    pub fn entries_of(&self, function: u32) -> &[u32] {
        self.entries.get(&function).map_or(&[], Vec::as_slice)
    }

    /// The functions that call the entry point from outside.
    pub fn clients(&self, entry: u32) -> &[u32] {
        self.clients.get(&entry).map_or(&[], Vec::as_slice)
    }

    /// The entry points that the function calls from outside.
    pub fn asked_by(&self, function: u32) -> &[u32] {
        self.asked.get(&function).map_or(&[], Vec::as_slice)
    }

    /// `entries` are affected by themselves, as when their routes have changed.
    pub fn ascend(&self, functions: &[u32], entries: &[u32]) -> Ascent {
        let mut ascent = Ascent::default();
        functions.iter().for_each(|&it| ascent.reach(it, None));
        self.climb(&mut ascent, 0);
        // Only now, since a chain that ends in a changed function says more.
        let count = ascent.functions.len();
        for &entry in entries {
            self.reach_entry(
                &mut ascent,
                entry,
                self.graph.entry_points[entry as usize].function,
            );
        }
        self.climb(&mut ascent, count);
        ascent
    }

    /// From the function at this position in the ascent on.
    fn climb(&self, ascent: &mut Ascent, mut position: usize) {
        while let Some(&function) = ascent.functions.get(position) {
            self.callers(function)
                .for_each(|it| ascent.reach(it, Some(function)));
            for &entry in self.entries_of(function) {
                self.reach_entry(ascent, entry, function);
            }
            position += 1;
        }
    }

    fn reach_entry(&self, ascent: &mut Ascent, entry: u32, by: u32) {
        if ascent.seen_entries.insert(entry) {
            ascent.entries.push((entry, by));
            self.clients(entry)
                .iter()
                .for_each(|&it| ascent.reach(it, Some(by)));
        }
    }

    /// All functions that any entry point may run.
    pub fn behind_entries(&self) -> FxHashSet<u32> {
        let mut waiting = Vec::from_iter(self.entries.keys().copied());
        let mut found = FxHashSet::from_iter(waiting.iter().copied());
        while let Some(function) = waiting.pop() {
            waiting.extend(self.callees(function).filter(|&it| found.insert(it)));
        }
        found
    }

    /// At most `limit` functions that the entry point may run, the nearest first. Each comes with the
    /// position of its caller in the list, and the entry point by which it is called, if any.
    pub fn descend(&self, entry: u32, limit: usize) -> Vec<Descendant> {
        let of_entry = |index: u32, caller| {
            let entry = &self.graph.entry_points[index as usize];
            let guards = entry.guards.iter().map(move |&function| Descendant {
                function,
                caller,
                entry: None,
                is_guard: true,
            });
            guards.chain([Descendant {
                function: entry.function,
                caller,
                entry: Some(index),
                is_guard: false,
            }])
        };
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut waiting = VecDeque::from_iter(of_entry(entry, None));
        while let Some(next) = waiting.pop_front().filter(|_| found.len() < limit) {
            if seen.insert(next.function) {
                let caller = Some(found.len());
                let callees = self
                    .callees(next.function)
                    .filter(|&it| !self.graph.file_of(it).is_test);
                waiting.extend(callees.take(limit).map(|function| Descendant {
                    function,
                    caller,
                    entry: None,
                    is_guard: false,
                }));
                waiting.extend(
                    self.asked_by(next.function)
                        .iter()
                        .flat_map(|&it| of_entry(it, caller)),
                );
                found.push(next);
            }
        }
        found
    }
}

pub struct Descendant {
    pub function: u32,
    pub caller: Option<usize>,
    pub entry: Option<u32>,
    pub is_guard: bool,
}

impl Ascent {
    fn reach(&mut self, function: u32, next: Option<u32>) {
        self.next.entry(function).or_insert_with(|| {
            self.functions.push(function);
            next
        });
    }

    /// From the function to a changed one.
    pub fn chain(&self, function: u32) -> Vec<u32> {
        successors(Some(function), |it| self.next.get(it).copied().flatten())
            .take(self.functions.len() + 1)
            .collect()
    }
}
