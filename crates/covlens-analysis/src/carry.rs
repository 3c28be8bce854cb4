//! Moves a record's hits onto later versions of its files.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use covlens_model::{
    Block, ContentHash, Node, Outline, PackedOutline, Position, Probe, ProjectPath, Record,
};

use crate::compare::compare;
use crate::moves::{Destination, SlotMoves, Translation};

/// What has become of a file of the record, or a file that it lacks.
pub enum Succession {
    Gone(ProjectPath),
    Became(Successor),
}

pub struct Successor {
    pub earlier_path: Option<ProjectPath>,
    pub path: ProjectPath,
    pub source: ContentHash,
    pub outline: Arc<PackedOutline>,
    /// The earlier version's and its own, if both parse.
    pub trees: Option<(Block, Block)>,
}

/// Code that is gone drops out, new and edited code starts missed, and the rest keeps its hits.
pub fn carry(mut record: Record, successions: Vec<Succession>) -> Record {
    let earlier = Record {
        files: std::mem::take(&mut record.files),
        ..Record::default()
    };
    let mut files = BTreeMap::new();
    let mut fates = HashMap::new();
    for succession in successions {
        let successor = match succession {
            Succession::Gone(path) => {
                fates.insert(path, None);
                continue;
            }
            Succession::Became(successor) => successor,
        };
        let mut outline = Arc::clone(&successor.outline);
        if let Some(old) = successor
            .earlier_path
            .iter()
            .find_map(|it| earlier.file(it))
        {
            let mut translation = None;
            if old.source == Some(successor.source) {
                outline = Arc::clone(&old.outline);
            } else {
                // A new statement may share a probe with an old one, whose hits it must not get.
                outline = Arc::new(PackedOutline::new(&outline.with_own_probes()));
                let trees = successor.trees.as_ref();
                let table = trees.map(|(a, b)| translate((&old.outline, a), (&outline, b)));
                translation = Some(table.unwrap_or_default());
            }
            let path = successor.path.clone();
            fates.insert(old.path.clone(), Some(Destination { path, translation }));
        }
        files.insert(successor.path, (Some(successor.source), outline));
    }

    record.unobserved.retain(|it| !fates.contains_key(&it.path));
    for file in earlier.files.iter() {
        if !fates.contains_key(&file.path) {
            files.insert(file.path.clone(), (file.source, Arc::clone(&file.outline)));
        }
    }
    for (path, (source, outline)) in files {
        record.push_file(path, source, outline);
    }
    let moves = SlotMoves::new(&earlier.files, &record, |file| {
        let stays = Some(Destination {
            path: file.path.clone(),
            translation: None,
        });
        fates.remove(&file.path).unwrap_or(stays)
    });
    moves.apply_to(&mut record.tests, &mut record.groups);
    record.counts = moves.add_counts(Some(BTreeMap::new()), record.counts.take());
    record.gather_reached();
    record
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Function,
    Statement,
    Arm,
    Condition,
    Keeper,
}

/// The probes of a node's own elements of one kind, by where that node starts.
type Elements = HashMap<(Position, Kind), Vec<Probe>>;

fn translate(old: (&Outline, &Block), new: (&Outline, &Block)) -> Translation {
    let pairs = compare(old.1, new.1).pairs.into_iter();
    let starts: HashMap<_, _> = pairs.map(|(a, b)| (a.span.start, b.span.start)).collect();
    let new_elements = elements(new.0, new.1);
    let mut table = Translation::new();
    for ((start, kind), from) in elements(old.0, old.1) {
        let to = starts
            .get(&start)
            .and_then(|&it| new_elements.get(&(it, kind)));
        let to = to.filter(|to| to.len() == from.len()).into_iter().flatten();
        for (from, &to) in from.into_iter().zip(to) {
            table.entry(from).or_default().push(to);
        }
    }

    // A method is part of its class's head in some languages, and outlives a change to that.
    let functions = new.0.functions.iter();
    let by_key: HashMap<_, _> = functions
        .map(|it| ((&it.name, it.namesakes_before, it.body_hash), it.probe))
        .collect();
    for function in &old.0.functions {
        let key = (
            &function.name,
            function.namesakes_before,
            function.body_hash,
        );
        let targets = table.entry(function.probe).or_default();
        targets.extend(by_key.get(&key).filter(|it| !targets.contains(it)));
    }
    table
}

fn elements(outline: &Outline, tree: &Block) -> Elements {
    let mut elements = Elements::new();
    let mut add = |kind: Kind, position: Position, probe: Probe| {
        if let Some(node) = innermost(tree, position) {
            let key = (node.span.start, kind);
            elements.entry(key).or_default().push(probe);
        }
    };
    for function in &outline.functions {
        add(Kind::Function, function.span.start, function.probe);
    }
    for statement in &outline.statements {
        add(Kind::Statement, statement.span.start, statement.probe);
    }
    for decision in &outline.decisions {
        for arm in &decision.arms {
            add(Kind::Arm, decision.span.start, arm.probe);
        }
    }
    for condition in &outline.conditions {
        add(Kind::Condition, condition.span.start, condition.probe);
    }
    for keeper in &outline.keepers {
        if let Some(probe) = keeper.probe {
            add(Kind::Keeper, keeper.span.start, probe);
        }
    }
    elements
}

fn innermost(tree: &Block, position: Position) -> Option<&Node> {
    tree.nodes_around(position).last()
}
