//! Finds the counterpart of each probe in a later version of its file.

use std::collections::{HashMap, HashSet};

use covlens_model::{Block, Flow, Function, Outline, Position, Probe, Span};

use crate::LineDiff;
use crate::compare::compare;
use crate::moves::Translation;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Function,
    Statement,
    Arm,
    Condition,
    Keeper,
}

/// Anything that has a probe.
#[derive(Clone, Copy)]
struct Element {
    kind: Kind,
    span: Span,
    probe: Probe,
}

/// No two elements of the new outline may share a probe. Without `trees`, only lines are compared.
pub fn counterparts(
    (old, new): (&Outline, &Outline),
    trees: Option<&(Block, Block)>,
    lines: &LineDiff,
) -> Translation {
    let mut table = Translation::new();
    let (old_rest, new_rest) = match trees {
        Some((old_tree, new_tree)) => link_same_nodes(&mut table, (old, old_tree), (new, new_tree)),
        None => (elements(old), elements(new)),
    };
    // An `if` that gains an `else` is another node, but its own line is as it was.
    let new_by_span = by_span(new_rest, Some);
    for (key, from) in by_span(old_rest, |span| lines.follow_span(span)) {
        if let Some(to) = new_by_span.get(&key) {
            link(&mut table, &from, to);
        }
    }
    unlink_other_functions(&mut table, old, new);
    link_same_functions(&mut table, old, new);
    table
}

/// A line that one function loses and another gains is the same line to a diff.
fn unlink_other_functions(table: &mut Translation, old: &Outline, new: &Outline) {
    fn owners(outline: &Outline) -> HashMap<Probe, &str> {
        let statements = outline.statements.iter().map(|it| (it.probe, it.function));
        let decisions = outline.decisions.iter();
        let arms = decisions.flat_map(|it| it.arms.iter().map(|arm| (arm.probe, it.function)));
        let owned = statements.chain(arms);
        owned
            .filter_map(|(probe, it)| Some((probe, &*outline.functions[it? as usize].name)))
            .collect()
    }
    let (old_owners, new_owners) = (owners(old), owners(new));
    let [old_names, new_names] =
        [&old_owners, &new_owners].map(|it| HashSet::<&&str>::from_iter(it.values()));
    for (from, targets) in table {
        targets.retain(|to| {
            let Some((old_name, new_name)) = old_owners.get(from).zip(new_owners.get(to)) else {
                return true;
            };
            let is_renamed = !new_names.contains(old_name) && !old_names.contains(new_name);
            old_name == new_name || is_renamed
        });
    }
}

/// Returns the old and the new elements of all other nodes.
fn link_same_nodes(
    table: &mut Translation,
    old: (&Outline, &Block),
    new: (&Outline, &Block),
) -> (Vec<Element>, Vec<Element>) {
    let pairs = compare(old.1, new.1).pairs.into_iter();
    let starts: HashMap<_, _> = pairs.map(|(a, b)| (a.span.start, b.span.start)).collect();
    let mut new_by_node = by_node(new.0, new.1);
    let mut old_rest = Vec::new();
    for ((start, kind), from) in by_node(old.0, old.1) {
        let later_start = starts.get(&start);
        match later_start.and_then(|&it| new_by_node.remove(&(it, kind))) {
            Some(to) => link(table, &from, &to),
            None => old_rest.extend(from),
        }
    }
    (old_rest, new_by_node.into_values().flatten().collect())
}

/// Only lists of one length can be lined up.
fn link(table: &mut Translation, from: &[Element], to: &[Element]) {
    if from.len() == to.len() {
        for (from, to) in from.iter().zip(to) {
            table.entry(from.probe).or_default().push(to.probe);
        }
    }
}

/// A method is part of its class's head in some languages, and outlives a change to that.
fn link_same_functions(table: &mut Translation, old: &Outline, new: &Outline) {
    let key = |it: &Function| (it.name.clone(), it.namesakes_before, it.body_hash);
    let by_key: HashMap<_, _> = new.functions.iter().map(key).zip(0..).collect();
    for (old_index, function) in (0..).zip(&old.functions) {
        let Some(&new_index) = by_key.get(&key(function)) else {
            continue;
        };
        let probe = new.functions[new_index as usize].probe;
        let targets = table.entry(function.probe).or_default();
        if !targets.contains(&probe) {
            targets.push(probe);
        }
        if let Some((old, new)) = old.flow_of(old_index).zip(new.flow_of(new_index)) {
            link_paths(table, old, new);
        }
    }
}

/// Only those of an unchanged function. Constants and comments may have changed which are listed.
fn link_paths(table: &mut Translation, old: &Flow, new: &Flow) {
    let by_ends = new.paths.iter().map(|it| ((it.start, it.jump), it.probe));
    let by_ends: HashMap<_, _> = by_ends.collect();
    for path in &old.paths {
        let targets = table.entry(path.probe).or_default();
        targets.extend(by_ends.get(&(path.start, path.jump)));
    }
}

/// Each node's own elements of one kind, by where that node starts.
fn by_node(outline: &Outline, tree: &Block) -> HashMap<(Position, Kind), Vec<Element>> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    for element in elements(outline) {
        if let Some(node) = tree.nodes_around(element.span.start).last() {
            let key = (node.span.start, element.kind);
            groups.entry(key).or_default().push(element);
        }
    }
    groups
}

/// By their span in the later version. Those without one are left out.
fn by_span(
    elements: Vec<Element>,
    later_span: impl Fn(Span) -> Option<Span>,
) -> HashMap<(Position, Position, Kind), Vec<Element>> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    for element in elements {
        if let Some(Span { start, end }) = later_span(element.span) {
            let key = (start, end, element.kind);
            groups.entry(key).or_default().push(element);
        }
    }
    groups
}

fn elements(outline: &Outline) -> Vec<Element> {
    let mut elements = Vec::new();
    let mut add = |kind, span, probe| elements.push(Element { kind, span, probe });
    for function in &outline.functions {
        add(Kind::Function, function.span, function.probe);
    }
    for statement in &outline.statements {
        add(Kind::Statement, statement.span, statement.probe);
    }
    for decision in &outline.decisions {
        for arm in &decision.arms {
            add(Kind::Arm, decision.span, arm.probe);
        }
    }
    for condition in &outline.conditions {
        add(Kind::Condition, condition.span, condition.probe);
    }
    for keeper in &outline.keepers {
        if let Some(probe) = keeper.probe {
            add(Kind::Keeper, keeper.span, probe);
        }
    }
    elements
}
