//! Adds the hits of one record to another, which keeps its own files.

use std::collections::HashMap;
use std::sync::Arc;

use covlens_model::{Block, FileRecord, Outline, PackedOutline, Record};
use rayon::prelude::*;

use crate::LineDiff;
use crate::counterparts::counterparts;
use crate::moves::{Destination, SlotMoves, Translation, to_own_probes};

/// A file that something has reached, and the one that stands for it in the record below.
pub struct Pairing {
    pub upper: usize,
    pub base: usize,
}

/// From the upper version of a file to the base's.
pub struct Comparison {
    pub trees: Option<(Block, Block)>,
    pub lines: LineDiff,
}

/// By path.
pub fn pairings(base: &Record, upper: &Record) -> Vec<Pairing> {
    let files = upper.files.iter().enumerate();
    let reached = files.filter(|(_, file)| upper.reached.range(file.slots()).next().is_some());
    let pairings = reached.filter_map(|(index, file)| {
        let base = base.file_index(&file.path)?;
        Some(Pairing { upper: index, base })
    });
    pairings.collect()
}

/// Hits on code that the base lacks, or has edited, drop out. A file that `compare` cannot judge
/// gives none.
pub fn lay_over(
    base: &mut Record,
    mut upper: Record,
    pairings: &[Pairing],
    compare: impl Fn(&FileRecord, &FileRecord) -> Option<Comparison> + Sync,
) {
    let bridges = pairings.par_iter().map(|pairing| {
        let (from, to) = (&upper.files[pairing.upper], &base.files[pairing.base]);
        bridge(from, to, &compare)
    });
    let bridges: Vec<Bridge> = bridges.collect();
    let mut destinations = HashMap::new();
    let mut splits = HashMap::new();
    for (pairing, Bridge { translation, split }) in pairings.iter().zip(bridges) {
        let path = base.files[pairing.base].path.clone();
        let destination = Destination { path, translation };
        destinations.insert(&upper.files[pairing.upper].path, destination);
        splits.extend(split.map(|it| (pairing.base, it)));
    }
    give_own_probes(base, splits);
    let moves = SlotMoves::new(&upper.files, base, |it| destinations.remove(&it.path));
    moves.apply_to(&mut upper.tests, &mut upper.groups);
    add_tests(base, upper);
    base.counts = None;
    base.gather_reached();
}

#[derive(Default)]
struct Bridge {
    translation: Option<Translation>,
    /// The base's outline with a probe for each element, if it needs that to take the hits.
    split: Option<Arc<PackedOutline>>,
}

fn bridge(
    from: &FileRecord,
    to: &FileRecord,
    compare: impl Fn(&FileRecord, &FileRecord) -> Option<Comparison>,
) -> Bridge {
    if from.source == to.source && from.outline == to.outline {
        return Bridge::default();
    }
    if to.outline.is_sketch() {
        let link = |it: Comparison| by_lines(&from.outline, &to.outline, &it.lines);
        return Bridge {
            translation: Some(compare(from, to).map(link).unwrap_or_default()),
            split: None,
        };
    }
    // An edited statement may share a probe with an unchanged one, whose hits it must not get.
    let split = to.outline.with_own_probes();
    let link = |it: Comparison| match from.outline.is_sketch() {
        true => by_lines(&from.outline, &split, &it.lines),
        false => counterparts((&from.outline, &split), it.trees.as_ref(), &it.lines),
    };
    let translation = match from.source == to.source && from.outline.with_own_probes() == split {
        true => to_own_probes(&from.outline),
        false => compare(from, to).map(link).unwrap_or_default(),
    };
    Bridge {
        translation: Some(translation),
        split: (split != **to.outline).then(|| Arc::new(PackedOutline::new(&split))),
    }
}

/// Another tool's report has little more than lines in common with our outline. A hit goes to the
/// first statement of its line.
fn by_lines(from: &Outline, to: &Outline, lines: &LineDiff) -> Translation {
    let targets = to.statements.iter().rev().map(|it| (it.line, it.probe));
    let targets: HashMap<_, _> = targets.collect();
    let mut table = Translation::new();
    for statement in &from.statements {
        let line = lines
            .follow_span(statement.span)
            .and(lines.follow(statement.line));
        let target = line.and_then(|it| targets.get(&it));
        table.entry(statement.probe).or_default().extend(target);
    }
    table
}

/// `splits` are by the index of their file.
fn give_own_probes(record: &mut Record, mut splits: HashMap<usize, Arc<PackedOutline>>) {
    if splits.is_empty() {
        return;
    }
    let earlier = std::mem::take(&mut record.files);
    let mut translations = HashMap::new();
    for (index, file) in earlier.iter().enumerate() {
        let split = splits.remove(&index);
        if split.is_some() {
            translations.insert(&file.path, to_own_probes(&file.outline));
        }
        let outline = split.unwrap_or_else(|| Arc::clone(&file.outline));
        record.push_file(file.path.clone(), file.source, outline);
    }
    let moves = SlotMoves::new(&earlier, record, |file| {
        Some(Destination {
            path: file.path.clone(),
            translation: translations.remove(&file.path),
        })
    });
    moves.apply_to(&mut record.tests, &mut record.groups);
    moves.apply_to_platforms(&mut record.platforms);
}

/// The slots of both are the base's by now. Groups and tests that both have become one.
fn add_tests(base: &mut Record, upper: Record) {
    let mut group_indexes = Vec::new();
    for group in upper.groups {
        let same = (base.groups.iter()).position(|it| it.suite == group.suite);
        group_indexes.push(same.unwrap_or(base.groups.len()) as u32);
        match same {
            Some(index) => base.groups[index].hits |= group.hits,
            None => {
                base.suites.push(group.suite.clone());
                base.groups.push(group);
            }
        }
    }
    let known = base.tests.iter().map(|it| it.name()).zip(0..);
    let known: HashMap<_, usize> = known.collect();
    for mut test in upper.tests {
        match known.get(&test.name()) {
            Some(&index) => base.tests[index].hits |= test.hits,
            None => {
                test.group = group_indexes[test.group as usize];
                base.tests.push(test);
            }
        }
    }
}
