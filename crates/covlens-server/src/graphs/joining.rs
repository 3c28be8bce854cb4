//! Joins a project's graphs with those of others that it has calls with.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use covlens_graph::Links;
use covlens_model::graph::Graph;

use super::cases::ManualCase;
use super::{Chosen, Contents};
use crate::database::Connection;

pub struct Joined {
    pub graph: Graph,
    /// For each of its files, an index of the own graphs followed by the others.
    pub origins: Vec<usize>,
}

/// Keeps the last result, since a visitor goes from page to page of one graph.
#[derive(Default)]
pub struct Joiner(Mutex<Option<(Ingredients, Arc<Joined>)>>);

/// A caller who may read other projects has other ingredients, and so never gets this result.
#[derive(PartialEq)]
struct Ingredients {
    own: Vec<Contents>,
    others: Vec<Contents>,
    cases: Vec<ManualCase>,
}

impl Joiner {
    /// `cases` are the manual ones of the project that `own` are of.
    pub fn join(
        &self,
        db: &mut Connection,
        own: &[Chosen],
        others: &[Chosen],
        cases: Vec<ManualCase>,
    ) -> Result<Arc<Joined>> {
        let contents = |all: &[Chosen]| all.iter().map(|it| it.contents.clone()).collect();
        let ingredients = Ingredients {
            own: contents(own),
            others: contents(others),
            cases,
        };
        let last = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, joined)) = last().as_ref().filter(|it| it.0 == ingredients) {
            return Ok(Arc::clone(joined));
        }
        let mut joined = join_connected(db, own, others)?;
        let cases = ingredients.cases.iter();
        joined.graph.cases.extend(cases.map(ManualCase::in_graph));
        let joined = Arc::new(joined);
        *last() = Some((ingredients, Arc::clone(&joined)));
        Ok(joined)
    }
}

fn join_connected(db: &mut Connection, own: &[Chosen], others: &[Chosen]) -> Result<Joined> {
    let graphs = own.iter().chain(others).map(|it| it.load(db));
    let graphs = graphs.collect::<Result<Vec<_>>>()?;
    let mut wanted = HashSet::from_iter(0..own.len());
    if !others.is_empty() {
        wanted = connected(&joined(graphs.iter().cloned().enumerate()), &wanted);
    }
    let graphs = graphs.into_iter().enumerate();
    Ok(joined(graphs.filter(|(origin, _)| wanted.contains(origin))))
}

fn joined(graphs: impl Iterator<Item = (usize, Graph)>) -> Joined {
    let (mut graph, mut origins) = (Graph::default(), Vec::new());
    for (origin, part) in graphs {
        covlens_graph::append(&mut graph, part);
        origins.resize(graph.files.len(), origin);
    }
    Joined { graph, origins }
}

/// The origins `own`, with those from which calls lead to them, and those to which calls lead from them.
fn connected(whole: &Joined, own: &HashSet<usize>) -> HashSet<usize> {
    let graph = &whole.graph;
    let origin_of = |function: u32| whole.origins[graph.functions[function as usize].file as usize];
    let calls = Links::of(graph).links.into_iter().map(|link| {
        let handler = graph.entry_points[link.entry as usize].function;
        (origin_of(link.from), origin_of(handler))
    });
    let downwards = HashSet::from_iter(calls);
    let upwards = downwards.iter().map(|&(from, to)| (to, from)).collect();
    &reachable(own, &downwards) | &reachable(own, &upwards)
}

fn reachable(starts: &HashSet<usize>, steps: &HashSet<(usize, usize)>) -> HashSet<usize> {
    let mut reached = starts.clone();
    while let Some(&(_, next)) = steps
        .iter()
        .find(|(from, to)| reached.contains(from) && !reached.contains(to))
    {
        reached.insert(next);
    }
    reached
}
