//! The short lists of what is worth acting on.

use std::cmp::Reverse;
use std::collections::HashSet;

use askama::Template;
use covlens_analysis::words::figures;
use covlens_analysis::words::text::clipped;
use covlens_analysis::{LineState, TestTally, changed_ratio};
use covlens_model::{MutantStatus, Record};

use crate::files::SiteFile;
use crate::links::{self, Link, View};
use crate::mutants::ShownMutant;
use crate::{Site, SuspectLine};

/// A list shows so many, and folds away the rest up to `MOST_LISTED`.
const SHOWN_AT_FIRST: usize = 4;
const MOST_LISTED: usize = 100;
const TESTS_SHOWN_PER_CAUSE: usize = 3;
const LONGEST_LINE: usize = 160;
const LONGEST_RANGES: usize = 80;

#[derive(Template)]
#[template(path = "front/agenda.html")]
pub struct Agenda<'a> {
    site: &'a Site<'a>,
    tests: TestTally,
    failures: Shortlist<Failure<'a>>,
    survivors: Shortlist<(Link, &'a ShownMutant)>,
    has_mutants: bool,
    untested: Shortlist<Untested>,
    untested_lines: usize,
    changed_lines: u64,
    risky: Shortlist<Risky<'a>>,
    knows_functions: bool,
}

struct Shortlist<T> {
    listed: Vec<T>,
    count: usize,
}

/// Tests that seem to fail for one cause.
struct Failure<'a> {
    tests: Vec<Link>,
    more_tests: usize,
    message: Option<String>,
    suspects: Vec<Suspect<'a>>,
}

struct Suspect<'a> {
    link: Link,
    code: String,
    evidence: &'a [String],
}

struct Untested {
    link: Link,
    what: String,
}

struct Risky<'a> {
    name: &'a str,
    link: Link,
    crap: f64,
    complexity: u32,
    covered: String,
}

impl<T> Shortlist<T> {
    /// Only those that are listed are described.
    fn of<S>(all: Vec<S>, describe: impl FnMut(S) -> T) -> Self {
        Self {
            count: all.len(),
            listed: all.into_iter().take(MOST_LISTED).map(describe).collect(),
        }
    }

    fn first(&self) -> &[T] {
        &self.listed[..self.listed.len().min(SHOWN_AT_FIRST)]
    }

    fn folded(&self) -> &[T] {
        &self.listed[self.first().len()..]
    }

    fn fold_title(&self) -> String {
        let (folded, others) = (self.folded().len(), self.count - self.first().len());
        match folded == others {
            true => format!("{others} more"),
            false => format!("The next {folded} of {others} more"),
        }
    }
}

impl<'a> Agenda<'a> {
    pub fn of(site: &'a Site<'a>) -> Self {
        let changes = site.material.change.iter().flat_map(|it| &it.files);
        let changed = changed_ratio(changes.clone(), false);
        let lost: usize = changes.map(|it| it.lost_lines.len()).sum();
        Self {
            site,
            tests: TestTally::of(&site.material.record.tests),
            failures: failures(site),
            survivors: survivors(site),
            has_mutants: (site.files.iter().flat_map(|it| &it.mutants))
                .any(|it| it.status.is_detected().is_some()),
            untested: untested(site),
            untested_lines: (changed.total - changed.covered) as usize + lost,
            changed_lines: changed.total,
            risky: risky(site),
            knows_functions: site.files.iter().any(|it| it.complexity.is_some()),
        }
    }
}

fn failures<'a>(site: &'a Site) -> Shortlist<Failure<'a>> {
    let record = site.material.record;
    let causes = site.material.suspicion.causes.iter();
    let mut groups = Vec::from_iter(causes.map(|it| (it.tests.clone(), &it.suspects[..])));
    let explained: HashSet<usize> = groups.iter().flat_map(|it| it.0.clone()).collect();
    let others = (0..record.tests.len())
        .filter(|it| record.tests[*it].outcome.is_bad() && !explained.contains(it));
    groups.extend(others.map(|it| (vec![it], &[][..])));

    Shortlist::of(groups, |(tests, suspects)| {
        let shown = tests.iter().take(TESTS_SHOWN_PER_CAUSE);
        Failure {
            tests: shown.map(|&it| links::test(record, it)).collect(),
            more_tests: tests.len().saturating_sub(TESTS_SHOWN_PER_CAUSE),
            message: first_message(record, &tests),
            suspects: suspects.iter().map(|it| suspect(site, it)).collect(),
        }
    })
}

fn first_message(record: &Record, tests: &[usize]) -> Option<String> {
    let message = tests
        .iter()
        .find_map(|&it| record.tests[it].message.as_ref())?;
    Some(clipped(message.trim().lines().next()?, LONGEST_LINE))
}

fn suspect<'a>(site: &Site, suspect: &'a SuspectLine) -> Suspect<'a> {
    let (file, line) = (site.recorded_file(suspect.place.file), suspect.place.line);
    Suspect {
        link: file.line_link(line, View::Suspicion),
        code: clipped(file.line_text(line).trim(), LONGEST_LINE),
        evidence: &suspect.evidence,
    }
}

/// Those on changed lines come first. Then the files take turns, and so do a file's lines.
fn survivors<'a>(site: &'a Site) -> Shortlist<(Link, &'a ShownMutant)> {
    let mut all = Vec::new();
    for file in &site.files {
        let own = file.mutants.iter();
        let own = Vec::from_iter(own.filter(|it| it.status == MutantStatus::Survived));
        for (turn, on_line) in own.chunk_by(|a, b| a.line == b.line).enumerate() {
            let is_changed = file
                .change
                .is_some_and(|it| it.has_changed_line(on_line[0].line));
            let numbered = on_line.iter().enumerate();
            all.extend(numbered.map(|(nth, &it)| ((!is_changed, nth, turn), file, it)));
        }
    }
    all.sort_by_key(|it| it.0);
    Shortlist::of(all, |(_, file, mutant)| {
        (file.line_link(mutant.line, View::Mutants), mutant)
    })
}

fn untested(site: &Site) -> Shortlist<Untested> {
    let mut all = Vec::new();
    for file in &site.files {
        let Some(change) = file.change else { continue };
        let mut lines = change.numbers(|it| it != LineState::Covered);
        lines.extend(&change.lost_lines);
        all.extend(
            lines
                .iter()
                .min()
                .map(|&first| (lines.len(), file, change, first)),
        );
    }
    all.sort_by_key(|it| Reverse(it.0));
    Shortlist::of(all, |(_, file, change, first)| {
        let parts = [
            ("missed", figures::ranges(&change.lines, LineState::Missed)),
            (
                "partial",
                figures::ranges(&change.lines, LineState::Partial),
            ),
            (
                "no longer reached",
                figures::number_ranges(&change.lost_lines),
            ),
        ];
        let parts = parts.iter().filter(|(_, lines)| !lines.is_empty());
        let parts =
            parts.map(|(what, lines)| format!("{what}: {}", clipped(lines, LONGEST_RANGES)));
        Untested {
            link: file.line_link(first, View::Changes),
            what: Vec::from_iter(parts).join("; "),
        }
    })
}

fn risky<'a>(site: &'a Site) -> Shortlist<Risky<'a>> {
    let of_file = |file: &'a SiteFile| file.functions.iter().map(move |it| (file, it));
    let all = site.files.iter().flat_map(of_file);
    let mut all = Vec::from_iter(all.filter(|(_, it)| it.is_risky()));
    all.sort_by(|a, b| b.1.crap().total_cmp(&a.1.crap()));
    Shortlist::of(all, |(file, it)| Risky {
        name: &it.function.name,
        link: file.line_link(it.function.line, View::Coverage),
        crap: it.crap(),
        complexity: it.complexity(),
        covered: figures::percent(Some(it.statements)),
    })
}
