//! The imported tests that a change affects. Only the lines that they reached are known of them.

use std::ops::Range;

use covlens_model::{FileRecord, Group, Hits, Probe, Sketch};

use super::marks::Marks;
use super::{Change, Rank, Reason, data, reported_functions};
use crate::line_diff::{Hunk, LineDiff, is_code, text_lines};

/// An edit, in the recorded version of a file.
pub struct Edited {
    pub line: u32,
    /// Those of which a test reaches one if it gets there. `None` if that cannot be told.
    pub probes: Option<Vec<Probe>>,
}

pub fn mark(marks: &mut Marks, change: &Change) {
    let record = marks.subject.record;
    let path = &change.path;
    if !change.may_matter() || data::is_prose(path) || !record.groups.iter().any(Group::is_reported)
    {
        return;
    }
    let text_of = |hash| marks.subject.texts.get(&hash);
    let texts = change.hashes.map(|it| it.and_then(text_of));
    let (Some(file), [Some(old), Some(new)]) = (record.file(path), texts) else {
        return mark_all(
            marks,
            format!("{path} has changed, and no report says which tests need it"),
        );
    };
    let edits = match file.outline.has_only_functions() {
        true => reported_functions::edits(file, change, old, new),
        false => edits_by_line(file, old, new),
    };
    for Edited { line, probes } in edits {
        let place = format!("{path}:{line}");
        let slots =
            probes.map(|it| Hits::from_iter(it.iter().map(|probe| file.first_slot + probe)));
        match slots {
            None => mark_all(
                marks,
                format!("{place} has changed, and no report says which tests run it"),
            ),
            Some(slots) => mark_reaching(marks, &slots, &place),
        }
    }
}

fn edits_by_line(file: &FileRecord, old: &[u8], new: &[u8]) -> Vec<Edited> {
    let lines = Lines::of(file, old);
    let new_lines = Vec::from_iter(text_lines(new));
    let hunks = LineDiff::between(old, new).hunks.into_iter();
    let edits = hunks.map(|hunk| Edited {
        line: hunk.old.start,
        probes: lines.probes_for(&hunk, &new_lines),
    });
    edits.collect()
}

fn mark_reaching(marks: &mut Marks, slots: &Hits, place: &str) {
    let record = marks.subject.record;
    let mut groups = record.groups.iter().filter(|it| it.is_reported());
    if groups.any(|it| !it.hits.is_disjoint(slots)) {
        return mark_all(
            marks,
            format!("{place} has changed, and ran in no test that a report names"),
        );
    }
    let reaching = Reason::new(Rank::Reaches, format!("reaches the change at {place}"));
    let unknown = Reason::new(Rank::Unknown, "no report says what it reaches");
    for (index, test) in record.tests.iter().enumerate() {
        let group = &record.groups[test.group as usize];
        if group.runtime == Group::REPORTED_RESULTS {
            marks.test(index, &unknown);
        } else if group.is_reported() && !test.hits.is_disjoint(slots) {
            marks.test(index, &reaching);
        }
    }
}

fn mark_all(marks: &mut Marks, text: String) {
    let groups = &marks.subject.record.groups;
    let reason = Reason::new(Rank::Unknown, text);
    if marks.subject.record.is_imported() {
        return marks.everything(&reason);
    }
    for (index, _) in groups.iter().enumerate().filter(|(_, it)| it.is_reported()) {
        marks.group(index, &reason);
    }
}

/// The recorded version of a file.
struct Lines<'a> {
    texts: Vec<&'a [u8]>,
    /// Sorted by line.
    measured: Vec<(u32, Probe)>,
    /// Of the functions whose end is known, the lines after the first.
    bodies: Vec<Range<u32>>,
}

impl<'a> Lines<'a> {
    fn of(file: &FileRecord, text: &'a [u8]) -> Self {
        let statements = file.outline.statements.iter();
        let mut measured = Vec::from_iter(statements.map(|it| (it.line, it.probe)));
        measured.sort_unstable();
        let sketch = file.outline.sketch();
        let functions = sketch.iter().flat_map(Sketch::all_functions);
        Self {
            texts: text_lines(text).collect(),
            measured,
            bodies: functions
                .filter_map(|it| Some(it.line + 1..it.end_line? + 1))
                .collect(),
        }
    }

    fn probes_for(&self, hunk: &Hunk, new_lines: &[&[u8]]) -> Option<Vec<Probe>> {
        let mut probes = Vec::new();
        let removed = Vec::from_iter(hunk.old.clone().filter(|&it| self.matters(it)));
        for &line in &removed {
            probes.extend(
                self.on(line..line + 1)
                    .or_else(|| self.in_function_around(line))?,
            );
        }
        let added = hunk.new.clone().map(|it| new_lines[it as usize - 1]);
        let added = Vec::from_iter(added.filter(|it| !is_blank_or_comment(it)));
        // What is added beside an edit may run where the edited line does not.
        if added.len() > removed.len() {
            let depth = added.iter().map(|it| indentation(it)).min()?;
            probes.extend(self.around_insertion(hunk, depth)?);
        }
        Some(probes)
    }

    fn text(&self, line: u32) -> &[u8] {
        let index = (line as usize).wrapping_sub(1);
        self.texts.get(index).copied().unwrap_or_default()
    }

    fn matters(&self, line: u32) -> bool {
        !is_blank_or_comment(self.text(line))
    }

    /// `None` if there are none.
    fn on(&self, lines: Range<u32>) -> Option<Vec<Probe>> {
        let before = |line| self.measured.partition_point(|it| it.0 < line);
        let found = self.measured.get(before(lines.start)..before(lines.end))?;
        (!found.is_empty()).then(|| found.iter().map(|it| it.1).collect())
    }

    fn in_function_around(&self, line: u32) -> Option<Vec<Probe>> {
        let around = self.bodies.iter().filter(|it| it.contains(&line));
        let outermost = around.max_by_key(|it| it.len())?;
        self.on(outermost.start - 1..outermost.end)
    }

    /// New code is in a block of statements if one that is no deeper stands next to it. A test
    /// gets there from that one or from the block's start, or goes on to the next.
    fn around_insertion(&self, hunk: &Hunk, depth: usize) -> Option<Vec<Probe>> {
        let has_code = |line: &u32| is_code(self.text(*line));
        let before = (1..hunk.old.start).rev().find(has_code);
        let after = (hunk.old.end..=self.texts.len() as u32).find(has_code);
        let is_sibling =
            |line: u32| indentation(self.text(line)) == depth && self.on(line..line + 1).is_some();
        let beside = before.into_iter().chain(hunk.old.clone()).chain(after);
        let siblings = Vec::from_iter(beside.filter(|&it| is_sibling(it)));
        if depth == 0 || siblings.is_empty() || siblings.iter().all(|&it| self.opens_body(it)) {
            return self.in_function_around(hunk.old.start);
        }
        Some(
            siblings
                .iter()
                .filter_map(|&it| self.on(it..it + 1))
                .flatten()
                .collect(),
        )
    }

    /// Some tools measure a function's header, and what stands beside that is in no function.
    fn opens_body(&self, line: u32) -> bool {
        let next = (line + 1..=self.texts.len() as u32).find(|&it| is_code(self.text(it)));
        next.is_some_and(|it| indentation(self.text(it)) > indentation(self.text(line)))
    }
}

pub fn indentation(line: &[u8]) -> usize {
    line.len() - line.trim_ascii_start().len()
}

fn is_blank_or_comment(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    line.is_empty() || line.starts_with(b"//")
}
