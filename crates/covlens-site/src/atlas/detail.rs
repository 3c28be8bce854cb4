//! One API: what it calls, how well that is covered, and what tests it.

use anyhow::Result;
use askama::Template;
use covlens_graph::{Descendant, Related};
use covlens_model::Ratio;
use covlens_model::graph::EntryPoint;

use super::{Atlas, MOST_FUNCTIONS, Page};
use crate::links::Link;

/// Deeper calls are indented no further.
const DEEPEST_INDENT: usize = 14;

#[derive(Template)]
#[template(path = "atlas/detail.html")]
struct Detail<'a> {
    entry: &'a EntryPoint,
    steps: Vec<Step<'a>>,
    is_cut_short: bool,
    related: Related<'a>,
    /// For each case, the other API by which it gets here.
    ways_of_cases: Vec<Option<Link>>,
    /// Each function with its place.
    clients: Vec<(Link, Link)>,
}

struct Step<'a> {
    depth: usize,
    function: Link,
    signature: &'a str,
    source: Link,
    /// The service and the API by which it is called.
    api: Option<(&'a str, Link)>,
    is_guard: bool,
    lines: Option<Ratio>,
}

impl Atlas<'_> {
    pub fn detail(&self, index: u32) -> Result<Page> {
        let entry = self.entry(index);
        let related = self.relations.of_entry(&self.neighbours, index);
        let behind = self.neighbours.descend(index, MOST_FUNCTIONS);
        let steps = as_tree(&behind).into_iter();
        let way = |tied: u32| (tied != index).then(|| self.api_link(tied));
        let client =
            |&(from, line): &(u32, u32)| (self.picture_link(from), self.source_link(from, line));
        let detail = Detail {
            entry,
            steps: steps.map(|(it, depth)| self.step(it, depth)).collect(),
            is_cut_short: behind.len() == MOST_FUNCTIONS,
            ways_of_cases: related.cases.iter().map(|it| way(it.1)).collect(),
            clients: self.clients[index as usize].iter().map(client).collect(),
            related,
        };
        Page::of(&entry.address.to_string(), &detail)
    }

    fn step(&self, descendant: &Descendant, depth: usize) -> Step<'_> {
        let function = &self.graph.functions[descendant.function as usize];
        let api = descendant.entry.filter(|_| depth > 0);
        Step {
            depth: depth.min(DEEPEST_INDENT),
            function: self.picture_link(descendant.function),
            signature: &function.signature,
            source: self.source_link(descendant.function, function.line),
            api: api.map(|it| (&*self.entry(it).service, self.api_link(it))),
            is_guard: descendant.is_guard,
            lines: function.lines.filter(|it| it.total > 0),
        }
    }
}

/// Each after its caller, with its depth.
fn as_tree(all: &[Descendant]) -> Vec<(&Descendant, usize)> {
    let called_by = |caller: Option<usize>| {
        (0..all.len())
            .rev()
            .filter(move |&it| all[it].caller == caller)
    };
    let mut waiting = Vec::from_iter(called_by(None).map(|it| (it, 0)));
    let mut ordered = Vec::new();
    while let Some((index, depth)) = waiting.pop() {
        ordered.push((&all[index], depth));
        waiting.extend(called_by(Some(index)).map(|it| (it, depth + 1)));
    }
    ordered
}
