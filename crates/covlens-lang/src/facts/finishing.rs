//! Sums up what each function does with its parameters, and drops the steps that lead nowhere.

use covlens_model::facts::{Action, FIRST_FREE_NODE, Facts, NOTHING, Node, Part};
use rustc_hash::{FxHashMap, FxHashSet};

use super::FactsBuilder;

/// Each drops the steps whose results nothing reads.
const ROUNDS_OF_PRUNING: usize = 3;
/// As in `return wraps(f)(wrapper)`.
const STEPS_FROM_CLOSURE_TO_RESULT: usize = 5;

impl FactsBuilder {
    pub fn finish(self) -> Facts {
        let (mut facts, aliases) = (self.facts, self.aliases);
        renumber(&mut facts, |mut node| {
            while let Some(&same) = aliases.get(&node) {
                node = same;
            }
            node
        });
        find_wrappers(&mut facts);
        summarise_parameters(&mut facts);
        (0..ROUNDS_OF_PRUNING).for_each(|_| prune(&mut facts));

        let mut numbers = vec![None; facts.node_count as usize];
        let mut count = FIRST_FREE_NODE;
        renumber(&mut facts, |node| match node < FIRST_FREE_NODE {
            true => node,
            false => *numbers[node as usize].get_or_insert_with(|| {
                count += 1;
                count - 1
            }),
        });
        facts.node_count = count;
        facts
    }
}

fn renumber(facts: &mut Facts, mut new: impl FnMut(Node) -> Node) {
    let mut renew = |node: &mut Node| *node = new(*node);
    for step in &mut facts.steps {
        [&mut step.from, &mut step.to]
            .into_iter()
            .for_each(&mut renew);
        if let Action::Narrow(class) = &mut step.action {
            renew(class);
        }
    }
    for call in &mut facts.calls {
        let keywords = call.keywords.iter_mut().map(|it| &mut it.1);
        let single = [&mut call.callee, &mut call.receiver, &mut call.spread];
        let nodes = call.arguments.iter_mut().chain(&mut call.results);
        nodes.chain(keywords).chain(single).for_each(&mut renew);
    }
    for function in &mut facts.functions {
        let parameters = function.parameters.iter_mut().map(|it| &mut it.node);
        let single = [&mut function.rest, &mut function.receiver];
        parameters
            .chain(&mut function.results)
            .chain(single)
            .for_each(&mut renew);
    }
    for part in facts.joins.iter_mut().flatten() {
        if let Part::Value(node, _) = part {
            renew(node);
        }
    }
}

/// Marks the functions that return one of their own, or what a call makes of that.
fn find_wrappers(facts: &mut Facts) {
    let mut onward: FxHashMap<Node, Vec<Node>> = FxHashMap::default();
    for step in facts.steps.iter().filter(|it| it.action == Action::Copy) {
        onward.entry(step.from).or_default().push(step.to);
    }
    for call in &facts.calls {
        for &argument in call.arguments.iter().filter(|&&it| it != NOTHING) {
            onward
                .entry(argument)
                .or_default()
                .extend(call.results.first());
        }
    }
    for step in &facts.steps {
        let Action::Function(index) = step.action else {
            continue;
        };
        let parent = facts.functions[index as usize].parent as usize;
        let mut nodes = vec![step.to];
        for _ in 0..STEPS_FROM_CLOSURE_TO_RESULT {
            nodes = nodes
                .iter()
                .filter_map(|it| onward.get(it))
                .flatten()
                .copied()
                .take(16)
                .collect();
            let parent = &mut facts.functions[parent];
            parent.is_wrapper |= parent.results.first().is_some_and(|it| nodes.contains(it));
        }
    }
}

/// What depends on the caller is worked out at each call, or all callers would seem to share it.
fn summarise_parameters(facts: &mut Facts) {
    let Facts {
        functions,
        calls,
        steps,
        ..
    } = facts;
    let mut places = FxHashMap::default();
    for (owner, function) in functions.iter().enumerate() {
        let parameters = function.parameters.iter().enumerate();
        places.extend(parameters.map(|(index, it)| (it.node, (owner, index))));
    }
    places.remove(&NOTHING);
    // One that is assigned to, or has a default, holds more than it was given.
    let overwritten = steps
        .iter()
        .filter(|it| it.action == Action::Copy)
        .map(|it| it.to);
    let overwritten = FxHashSet::from_iter(overwritten.filter(|it| places.contains_key(it)));

    for call in calls {
        let mut relays = |node: Node| {
            let Some(&(owner, index)) = places.get(&node) else {
                return false;
            };
            let function = &mut functions[owner];
            function.parameters[index].is_relayed = true;
            !overwritten.contains(&node) && (owner == call.function as usize || function.is_wrapper)
        };
        call.is_relayed |= relays(call.callee);
        for (position, &argument) in call.arguments.iter().enumerate() {
            let bit = 1u8.checked_shl(position as u32).unwrap_or(0);
            call.relayed_arguments |= if relays(argument) { bit } else { 0 };
        }
        call.keywords.iter().for_each(|it| _ = relays(it.1));
    }
    steps.retain(|step| {
        let place = places
            .get(&step.from)
            .filter(|_| step.action == Action::Copy);
        let Some(&(owner, index)) = place.filter(|_| !overwritten.contains(&step.from)) else {
            return true;
        };
        let is_returned = functions[owner].results.first() == Some(&step.to);
        functions[owner].parameters[index].is_returned |= is_returned;
        !is_returned
    });
}

fn prune(facts: &mut Facts) {
    let mut is_read = vec![false; facts.node_count as usize];
    let mut note = |node: &Node| is_read[*node as usize] = true;
    (0..FIRST_FREE_NODE).for_each(|it| note(&it));
    for step in &facts.steps {
        note(&step.from);
        match step.action {
            Action::Narrow(class) => note(&class),
            Action::Join(index) => {
                for part in &facts.joins[index as usize] {
                    if let Part::Value(node, _) = part {
                        note(node);
                    }
                }
            }
            action if action.changes_objects() => note(&step.to),
            _ => {}
        }
    }
    for call in &facts.calls {
        let keywords = call.keywords.iter().map(|it| &it.1);
        let single = [&call.callee, &call.receiver, &call.spread];
        call.arguments
            .iter()
            .chain(keywords)
            .chain(single)
            .for_each(&mut note);
    }
    facts
        .functions
        .iter()
        .flat_map(|it| &it.results)
        .for_each(note);

    let drop_unread = |node: &mut Node| {
        if !is_read[*node as usize] {
            *node = NOTHING;
        }
    };
    facts
        .calls
        .iter_mut()
        .flat_map(|it| &mut it.results)
        .for_each(drop_unread);
    for function in &mut facts.functions {
        let parameters = function.parameters.iter_mut().map(|it| &mut it.node);
        parameters
            .chain([&mut function.rest, &mut function.receiver])
            .for_each(drop_unread);
    }
    facts.steps.retain_mut(|step| {
        drop_unread(&mut step.to);
        if let (Action::Join(index), NOTHING) = (step.action, step.to) {
            facts.joins[index as usize] = Vec::new();
        }
        step.to != NOTHING || matches!(step.action, Action::Read(..) | Action::Import(_))
    });
}
