//! Gives every path a probe, and lists those that a test can and should take.

use covlens_model::{CodePath, Jump, Probe, Start};

use super::layout::{Edge, Layout};
use super::{Action, Hit, Next, Plan};
use crate::builder::OutlineBuilder;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Arrival {
    Impossible,
    ThroughIgnoredCode,
    Listed,
}

/// A path that seems impossible has a probe too, so a wrong guess cannot make it hit another.
pub fn add_to<S>(outline: &mut OutlineBuilder, mut layout: Layout<S>) -> Plan<S> {
    let arrivals = arrivals(&layout);
    let variable_count = layout.variable_count();
    let is_listed = |start: usize| match arrivals[start] {
        Arrival::Impossible => false,
        Arrival::ThroughIgnoredCode => !layout.starts[start].is_bare,
        Arrival::Listed => true,
    };
    let (mut jumps, mut paths, mut actions) = (Vec::new(), Vec::new(), Vec::new());
    let mut jumps_before_edge = Vec::new();
    for edge in std::mem::take(&mut layout.edges) {
        jumps_before_edge.push(jumps.len() as u32);
        let target = edge.target.and_then(|it| layout.start_at(it));
        let mut hit = None;
        if let Some((kind, line)) = edge.jump {
            let first_probe = outline.new_probes(edge.starts.len() as u32);
            if target.is_none_or(|it| !layout.starts[it].is_ignored) {
                let starts = (edge.first_listed..edge.starts.end).filter(|&it| is_listed(it));
                paths.extend(starts.map(|start| CodePath {
                    start: start as u32,
                    jump: jumps.len() as u32,
                    probe: first_probe + (start - edge.starts.start) as Probe,
                }));
            }
            let target = target.map(|it| it as u32);
            jumps.push(Jump { line, kind, target });
            hit = Some(hit_of(&edge, first_probe));
        }
        let next = target.filter(|_| variable_count > 0).map(|start| Next {
            variable: layout.starts[start].variable,
            start: start as u32,
        });
        if hit.is_some() || next.is_some() {
            actions.push((edge.site, Action { hit, next }));
        }
    }
    jumps_before_edge.push(jumps.len() as u32);

    let starts = layout.starts.iter().map(|it| Start {
        line: it.line.expect("the function's end follows every start"),
        kind: it.kind,
        first_jump: jumps_before_edge[it.first_edge],
    });
    paths.sort_by_key(|path| (path.start, path.jump));
    outline.flow(starts.collect(), jumps, paths);
    Plan {
        variable_count,
        actions,
    }
}

fn hit_of<S>(edge: &Edge<S>, first_probe: Probe) -> Hit {
    Hit {
        first_probe,
        variable: edge.variable,
        starts: edge.starts.start as u32..edge.starts.end as u32,
    }
}

/// For each start, the best way in which control gets there.
fn arrivals<S>(layout: &Layout<S>) -> Vec<Arrival> {
    let mut arrivals = vec![Arrival::Impossible; layout.starts.len()];
    arrivals[0] = Arrival::Listed;
    let mut waiting = vec![0];
    while let Some(start) = waiting.pop() {
        let edges = layout.edges[layout.starts[start].first_edge..].iter();
        let edges = edges.take_while(|edge| edge.starts.contains(&start));
        for edge in edges.filter(|edge| start >= edge.first_possible) {
            let Some(target) = edge.target.and_then(|it| layout.start_at(it)) else {
                continue;
            };
            if arrivals[target] == Arrival::Impossible {
                waiting.push(target);
            }
            arrivals[target] = arrivals[target].max(match start >= edge.first_listed {
                true => Arrival::Listed,
                false => Arrival::ThroughIgnoredCode,
            });
        }
    }
    arrivals
}
