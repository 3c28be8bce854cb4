//! The tests that an edit to a source affects.

use std::ops::Range;

use covlens_model::{Block, FileRecord, Node, Position};

use super::marks::Marks;
use super::mentions::{Mention, Places};
use super::{Change, ChangeKind, Code, Rank, Reason, test_files};
use crate::compare::{Edit, compare};

pub fn mark(marks: &mut Marks, change: &Change, code: &Code) {
    let record = marks.subject.record;
    let path = &change.path;
    let Some(index) = record.file_index(path) else {
        return mark_new(marks, change, code);
    };
    let Some((old, new)) = code.trees.as_ref() else {
        let text = format!("loads {path}, which does not parse");
        return mark_loaders(marks, change, code, text);
    };
    if change.kind == ChangeKind::Removed {
        let rank = if change.is_backwards {
            Rank::Edited
        } else {
            Rank::Gone
        };
        marks.tests_of(path, &Reason::new(rank, format!("{path} is new")));
        let state = if change.is_backwards { "new" } else { "gone" };
        // A test that mocks it needs it to exist, and never loads it.
        if !code.shares_names_in_folder {
            let reason = Reason::new(
                Rank::Mentions,
                format!("may import {path}, which is {state}"),
            );
            marks.mention(Mention::import_of(path, code.language, reason));
        }
        return mark_loaders(
            marks,
            change,
            code,
            format!("loads {path}, which is {state}"),
        );
    }

    let edits = compare(old, new).edits;
    if !edits.is_empty() && record.unobserved.iter().any(|it| it.path == *path) {
        return marks.language(code.language, format!("{path} changed, and ran unmeasured"));
    }
    let file = &record.files[index];
    let (in_tests, edits): (Vec<_>, Vec<_>) = (edits.into_iter())
        .partition(|it| code.sets_tests_apart && test_files::concerns_only_own_tests(it));
    test_files::mark_in_source(marks, change, code, &in_tests);
    for edit in &edits {
        *marks.rebuilt.entry(index).or_default() |= !is_in_function(edit);
        let nodes = edit.old.iter().chain(edit.new);
        let (inert, active): (Vec<_>, Vec<_>) = nodes.partition(|node| is_inert(edit, node));
        for node in inert {
            mark_knowers(marks, file, code, edit, node);
        }
        if active.is_empty() {
            continue;
        }
        let line = line_of(edit);
        match reach_of(file, edit) {
            Some(range) => mark_range(marks, file, range, line),
            None => {
                let text = format!("loads {path}, which changed outside functions at line {line}");
                mark_loaders(marks, change, code, text);
            }
        }
    }
}

/// A new file may complete an import that failed, or take another module's name.
fn mark_new(marks: &mut Marks, change: &Change, code: &Code) {
    let path = &change.path;
    if code.shares_names_in_folder {
        let mut files = marks.subject.record.files.iter();
        if files.any(|it| it.path.folder() == path.folder()) {
            mark_loaders(marks, change, code, format!("loads the package of {path}"));
        }
        return;
    }
    let reason = Reason::new(Rank::Mentions, format!("may import {path}, which is new"));
    marks.mention(Mention::import_of(path, code.language, reason));
}

fn mark_loaders(marks: &mut Marks, change: &Change, code: &Code, text: String) {
    let record = marks.subject.record;
    let path = &change.path;
    let is_loaded_with_it = |file: &FileRecord| {
        file.path == *path
            || (code.shares_names_in_folder
                && file.path.folder() == path.folder()
                && file.path.extension() == path.extension())
    };
    let reason = Reason::new(Rank::Shares, text);
    let mut is_traceable = false;
    for (index, file) in record.files.iter().enumerate() {
        if is_loaded_with_it(file) && !file.slots().is_empty() {
            marks.loaded(index, &reason);
            is_traceable = !record.unobserved.iter().any(|it| it.path == *path);
        }
    }
    if !is_traceable {
        let text = format!("{path} changed, and no probe shows who loads it");
        marks.language(code.language, text);
    }
}

/// A method that comes or goes may override one that only a library calls.
fn is_inert(edit: &Edit, node: &Node) -> bool {
    let is_member = !node.blocks.is_empty() && edit.holders().next().is_some();
    let is_in = |nodes: &[Node]| {
        nodes
            .iter()
            .any(|it| it.known_by.first() == node.known_by.first())
    };
    !node.known_by.is_empty() && (!is_member || (is_in(edit.old) && is_in(edit.new)))
}

/// For a node that does nothing where it stands.
fn mark_knowers(marks: &mut Marks, file: &FileRecord, code: &Code, edit: &Edit, node: &Node) {
    let path = &file.path;
    let is_definition = !node.blocks.is_empty();
    let namesake = |nodes: &[Node]| {
        let mut nodes = nodes.iter();
        (nodes.find(|it| it.known_by.first() == node.known_by.first())).map(|it| it.span)
    };
    let (before, after) = (namesake(edit.old), namesake(edit.new));
    if let Some(span) = before.filter(|_| is_definition) {
        mark_range(marks, file, span.start..span.end, span.start.line);
    }

    let line = line_of(edit);
    let text = format!("is declared in {path}, which changed at line {line}");
    marks.tests_of(path, &Reason::new(Rank::Mentions, text));
    for (index, word) in node.known_by.iter().enumerate() {
        let text = format!("mentions `{word}`, and so may see the change at {path}:{line}");
        // Importing a function that is still there works as before.
        let is_kept_name = is_definition && index == 0 && before.is_some() && after.is_some();
        marks.mention(Mention {
            word: word.clone(),
            language: Some(code.language),
            places: if is_kept_name {
                Places::InFunctions
            } else {
                Places::Anywhere
            },
            except: before.map(|span| (path.clone(), span)),
            reason: Reason::new(Rank::Mentions, text),
        });
    }
}

fn is_in_function(edit: &Edit) -> bool {
    edit.way.iter().any(|step| step.block.is_function_body)
}

/// Where it is in the recorded version.
fn line_of(edit: &Edit) -> u32 {
    let place = edit.way[edit.way.len() - 1];
    let node = place.block.nodes.get(place.index);
    node.map_or(place.block.span.end.line, |it| it.span.start.line)
}

/// A stretch of the file in which every test that gets to the edit reaches some probe. It runs to
/// the end of the block, since a jump or a resumed generator may enter that anywhere. `None` for
/// code that runs when the file is loaded.
fn reach_of(file: &FileRecord, edit: &Edit) -> Option<Range<Position>> {
    let outline = &*file.outline;
    let has_probe = |node: &&Node| {
        let mut statements = outline.statements.iter();
        statements.any(|it| it.span.start == node.span.start && it.function.is_some())
    };
    let whole_function = |body: &Block| {
        let around = outline.functions.iter();
        let around =
            around.filter(|it| it.span.start < body.span.start && body.span.end <= it.span.end);
        let function = around.max_by_key(|it| it.span.start)?;
        Some(function.span.start..function.span.end)
    };
    if !is_in_function(edit) {
        return None;
    }
    // Declarations and ignored code have no probe, so the search goes backwards and outwards.
    for step in edit.way.iter().rev() {
        let up_to_it = step.block.nodes.iter().take(step.index + 1);
        if let Some(anchor) = up_to_it.rev().find(has_probe).filter(|_| !edit.rebinds) {
            return Some(anchor.span.start..step.block.span.end);
        }
        if step.block.is_function_body {
            return whole_function(step.block);
        }
    }
    None
}

fn mark_range(marks: &mut Marks, file: &FileRecord, range: Range<Position>, line: u32) {
    let outline = &*file.outline;
    let functions = outline.functions.iter().map(|it| (it.span.start, it.probe));
    let statements = outline.statements.iter();
    let statements = statements.filter(|it| it.function.is_some());
    let statements = statements.map(|it| (it.span.start, it.probe));
    let decisions = outline.decisions.iter();
    let arms = decisions.flat_map(|it| it.arms.iter().map(|arm| (it.span.start, arm.probe)));

    let text = format!("reaches the change at {}:{line}", file.path);
    let reason = Reason::new(Rank::Reaches, text);
    for (start, probe) in functions.chain(statements).chain(arms) {
        if range.contains(&start) {
            marks.slot(file.first_slot + probe, &reason);
            marks.edited_slots.insert(file.first_slot + probe);
        }
    }
}
