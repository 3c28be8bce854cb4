//! What there is to say about each line.

use std::collections::BTreeMap;

use covlens_analysis::words::{figures, misses, paths};
use covlens_analysis::{FileChange, FileCoverage, LineState};

use super::code::{self, Code};
use crate::files::SiteFile;
use crate::links::Link;
use crate::mutants::ShownMutant;
use crate::reach::FileReach;
use crate::{Site, SuspectLine, suspicion};

const PATHS_SHOWN_PER_LINE: usize = 25;
const COPIES_SHOWN: usize = 5;

/// The classes of mutants, from the one that says least about a line.
const MUTANT_CLASSES: [&str; 4] = ["untried", "killed", "uncovered", "survived"];

#[derive(Default)]
pub struct Row<'a> {
    pub number: u32,
    pub code: Code,
    pub state: Option<LineState>,
    pub count: Option<u64>,
    /// An index of the page's sets of tests, and that set's size.
    pub tests: Option<(usize, u64)>,
    /// What the view of changes makes of it.
    pub change: Option<&'static str>,
    pub is_copy: bool,
    /// Of the clones that start here.
    pub copies: Vec<Copies>,
    pub misses: Vec<String>,
    pub missed_paths: Vec<String>,
    pub more_paths: usize,
    pub mutants: Vec<&'a ShownMutant>,
    pub suspect: Option<&'a SuspectLine>,
}

pub struct Copies {
    pub lines: String,
    pub others: Vec<Link>,
    pub more: usize,
}

/// By number. Without the source, only the lines that anything is known of.
struct Rows<'a> {
    rows: BTreeMap<u32, Row<'a>>,
    has_source: bool,
}

pub fn of<'a>(site: &Site, file: &'a SiteFile, reach: &FileReach) -> Vec<Row<'a>> {
    let text = file.text.as_deref();
    let lines = code::lines(file.path.extension(), text.unwrap_or_default());
    let with_code = |(number, code)| {
        (
            number,
            Row {
                number,
                code,
                ..Row::default()
            },
        )
    };
    let mut rows = Rows {
        rows: (1..).zip(lines).map(with_code).collect(),
        has_source: text.is_some(),
    };
    for line in &file.lines {
        rows.edit(line.number, |row| {
            row.state = Some(line.state);
            row.count = line.count;
            let set = reach.set_by_line.get(&line.number);
            row.tests = set.map(|&it| (it, reach.sets[it].count));
        });
    }
    if let Some(coverage) = &file.coverage {
        rows.add_misses(file, coverage);
    }
    if let Some(change) = file.change {
        rows.add_change(change);
    }
    for mutant in file
        .mutants
        .iter()
        .filter(|_| !file.has_mutants_of_other_text)
    {
        rows.edit(mutant.line, |row| row.mutants.push(mutant));
    }
    for &suspect in &file.suspects {
        rows.edit(suspect.place.line, |row| row.suspect = Some(suspect));
    }
    rows.add_copies(site, file);
    rows.rows.into_values().collect()
}

impl<'a> Rows<'a> {
    fn edit(&mut self, number: u32, edit: impl FnOnce(&mut Row<'a>)) {
        if !self.has_source {
            self.rows.entry(number).or_default().number = number;
        }
        self.rows.get_mut(&number).map(edit);
    }

    fn add_misses(&mut self, file: &SiteFile, coverage: &FileCoverage) {
        for (number, notes) in misses::notes(coverage, &file.lines) {
            self.edit(number, |row| row.misses = notes);
        }
        for function in file.functions.iter().filter(|it| it.is_reached) {
            let Some(flow) = function.flow else { continue };
            for path in function.missed_paths(coverage) {
                self.edit(flow.jump_of(path).line, |row| {
                    if row.missed_paths.len() < PATHS_SHOWN_PER_LINE {
                        row.missed_paths.push(paths::describe(flow, path));
                    } else {
                        row.more_paths += 1;
                    }
                });
            }
        }
    }

    fn add_change(&mut self, change: &FileChange) {
        for number in change.diff.added() {
            self.edit(number, |row| row.change = Some("edited"));
        }
        for line in &change.lines {
            self.edit(line.number, |row| row.change = Some("changed"));
        }
        for &number in &change.lost_lines {
            self.edit(number, |row| row.change = Some("lost"));
        }
    }

    fn add_copies(&mut self, site: &Site, file: &SiteFile) {
        for &(clone, place) in &file.copies {
            for (_, row) in self.rows.range_mut(place.start..=place.end) {
                row.is_copy = true;
            }
            let others = clone.places.iter().filter(|it| !std::ptr::eq(*it, place));
            let others = others.map(|it| site.recorded_file(it.file).copy_link(it));
            let copies = Copies {
                lines: figures::range(place.start, place.end),
                others: others.take(COPIES_SHOWN).collect(),
                more: (clone.places.len() - 1).saturating_sub(COPIES_SHOWN),
            };
            self.edit(place.start, |row| row.copies.push(copies));
        }
    }
}

impl Row<'_> {
    pub fn state_name(&self) -> Option<&'static str> {
        self.state.map(|it| match it {
            LineState::Covered => "covered",
            LineState::Partial => "partial",
            LineState::Missed => "missed",
        })
    }

    pub fn mutant_class(&self) -> Option<&'static str> {
        let has = |class: &&str| self.mutants.iter().any(|it| it.class() == *class);
        MUTANT_CLASSES.into_iter().rfind(has)
    }

    pub fn heat(&self) -> Option<usize> {
        self.suspect.map(|it| suspicion::heat(&it.place))
    }

    /// Whether there is more to show than its tests, which the script adds.
    pub fn has_notes(&self) -> bool {
        !(self.misses.is_empty() && self.missed_paths.is_empty() && self.mutants.is_empty())
            || self.suspect.is_some()
            || self.count.is_some()
            || self.change == Some("lost")
    }
}
