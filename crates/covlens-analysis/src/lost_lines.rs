//! Finds the lines that tests reached before a change, and reach no more.

use std::collections::BTreeSet;

use covlens_model::{FileRecord, Record};

use crate::{FileCoverage, LineDiff, LineState};

/// As numbered now, ascending. `diff` leads from the earlier file to the later one.
pub fn lost_lines(
    earlier: (&Record, &FileRecord),
    later: (&Record, &FileRecord),
    diff: &LineDiff,
) -> Vec<u32> {
    // Most files are ruled out here, without unpacking their outlines.
    if earlier.1.outline == later.1.outline && keeps_all_probes(earlier, later) {
        return Vec::new();
    }
    let lines = |(record, file)| FileCoverage::of(record, file).lines().into_iter();
    let reached: BTreeSet<u32> = lines(earlier)
        .filter(|line| line.state != LineState::Missed)
        .filter_map(|line| diff.follow(line.number))
        .collect();
    lines(later)
        .filter(|line| line.state == LineState::Missed && reached.contains(&line.number))
        .map(|line| line.number)
        .collect()
}

fn keeps_all_probes(earlier: (&Record, &FileRecord), later: (&Record, &FileRecord)) -> bool {
    let mut kept = reached_probes(later);
    reached_probes(earlier).all(|probe| kept.find(|&it| it >= probe) == Some(probe))
}

fn reached_probes<'a>((record, file): (&'a Record, &'a FileRecord)) -> impl Iterator<Item = u32> {
    let slots = record.reached.range(file.slots());
    slots.map(move |slot| slot - file.first_slot)
}
