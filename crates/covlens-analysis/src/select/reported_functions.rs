//! The functions that edits lie in, for a file of which a report knows nothing finer.

use covlens_model::{FileRecord, Function, Probe, SketchedFunction};

use super::Change;
use super::reported::{Edited, indentation};
use crate::compare::{Edit, compare};
use crate::line_diff::{Hunk, LineDiff, text_lines};
use crate::sketches::MIXED;

pub fn edits(file: &FileRecord, change: &Change, old: &[u8], new: &[u8]) -> Vec<Edited> {
    let trees = change.code.as_ref().and_then(|it| it.trees.as_ref());
    match (file.outline.sketch(), trees) {
        // Another format may have named its tests for lines alone, which the merge has dropped.
        (Some(sketch), _) if sketch.dialect != MIXED => by_lines(sketch.all_functions(), old, new),
        (None, Some((old, new))) => {
            let edits = compare(old, new).edits.into_iter();
            let edits = edits.map(|edit| by_syntax(&file.outline.functions, &edit));
            edits.collect()
        }
        _ => vec![Edited {
            line: 1,
            probes: None,
        }],
    }
}

/// Only an edit within a body has a probe. A function that comes or goes may override another.
fn by_syntax(functions: &[Function], edit: &Edit) -> Edited {
    let place = edit.way[edit.way.len() - 1];
    let node = place.block.nodes.get(place.index);
    let blocks = edit.way.iter().rev().map(|it| it.block);
    let mut bodies = blocks.filter(|it| it.is_function_body).map(|it| it.span);
    let (body, outer_body) = (bodies.next(), bodies.next());
    let around = functions.iter().filter(|function| {
        let span = function.span;
        body.is_some_and(|it| span.start < it.start && it.end <= span.end)
    });
    // An inner function that the report lacks can run without the one that made it.
    let owner = (around.max_by_key(|it| it.span.start))
        .filter(|it| outer_body.is_none_or(|outer| outer.start <= it.span.start));
    Edited {
        line: node.map_or(place.block.span.end.line, |it| it.span.start.line),
        probes: owner.map(|it| vec![it.probe]),
    }
}

fn by_lines(functions: &[SketchedFunction], old: &[u8], new: &[u8]) -> Vec<Edited> {
    let (old_lines, new_lines) = (
        Vec::from_iter(text_lines(old)),
        Vec::from_iter(text_lines(new)),
    );
    let holds = |function: &SketchedFunction, hunk: &Hunk| {
        let Some((header, end)) =
            (old_lines.get(function.line as usize - 1)).zip(function.end_line)
        else {
            return false;
        };
        // What is no deeper than its header may end it and start another.
        let mut added = hunk.new.clone().map(|it| new_lines[it as usize - 1]);
        (function.line + 1..=end).contains(&hunk.old.start)
            && hunk.old.end <= end + 1
            && added.all(|it| it.trim_ascii().is_empty() || indentation(it) > indentation(header))
    };
    let hunks = LineDiff::between(old, new).hunks.into_iter();
    let edits = hunks.map(|hunk| {
        let holders = (0..).zip(functions).filter(|(_, it)| holds(it, &hunk));
        let probes: Vec<Probe> = holders.map(|(probe, _)| probe).collect();
        Edited {
            line: hunk.old.start,
            probes: (!probes.is_empty()).then_some(probes),
        }
    });
    edits.collect()
}
