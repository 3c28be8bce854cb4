//! The tests, with what each reaches and kills.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use askama::Template;
use covlens_analysis::TestTally;
use covlens_analysis::words::figures;
use covlens_model::{Outcome, Test};
use rayon::prelude::*;
use serde::Serialize;

use crate::frame::Frame;
use crate::links::{self, TESTS_PAGE};
use crate::table::{Cell, Column, Row, Table};
use crate::{Sink, Site, assets};

/// A test's details are loaded when they are asked for, together with those of so many others.
const TESTS_PER_PART: usize = 500;

#[derive(Template)]
#[template(path = "tests.html")]
struct Page<'a> {
    frame: Frame<'a>,
    summary: String,
    tests_per_part: usize,
    table: Table,
    /// `None` unless any mutant's killer is known.
    idle: Option<Table>,
}

/// Files are indexes of the site's.
#[derive(Default, Serialize)]
struct Details<'a> {
    message: Option<&'a str>,
    /// Each file with how many of its lines.
    reaches: Vec<(u32, u32)>,
    /// Each mutant's file, line and mutator.
    kills: Vec<(u32, u32, &'a str)>,
}

/// `reached` has, for each of the site's files, each test with how many lines it reaches.
pub fn write(site: &Site, reached: &[Vec<(u32, u32)>], sink: &Sink) -> Result<()> {
    let tests = &site.material.record.tests;
    let details = details(site, reached);
    let parts = details.par_chunks(TESTS_PER_PART).enumerate();
    parts.try_for_each(|(number, part)| {
        assets::write_data(sink, &format!("tests-{number}"), &part)
    })?;
    let names = tests.iter().map(|it| (&it.id, it.outcome.name()));
    assets::write_data(sink, "names", &Vec::from_iter(names))?;
    let files = site.files.iter().map(|it| (it.path, &it.page));
    assets::write_data(sink, "files", &Vec::from_iter(files))?;

    let knows_killers = details.iter().any(|it| !it.kills.is_empty());
    let has_suites = tests.iter().any(|it| it.suite != tests[0].suite);
    let mut order = Vec::from_iter(0..tests.len());
    order.sort_by_key(|&it| !tests[it].outcome.is_bad());
    let rows = order.iter().map(|&index| Row {
        anchor: Some(links::test_anchor(index)),
        cells: cells(
            index,
            &tests[index],
            &details[index],
            has_suites,
            knows_killers,
        ),
    });
    let page = Page {
        frame: Frame::of(site.material, "Tests"),
        summary: figures::tests(TestTally::of(tests)),
        tests_per_part: TESTS_PER_PART,
        table: Table::new(("tests", "tests"), columns(), rows.collect(), None),
        idle: knows_killers.then(|| idle(site, &details)),
    };
    sink(TESTS_PAGE, page.render()?.as_bytes())
}

fn details<'a>(site: &'a Site, reached: &[Vec<(u32, u32)>]) -> Vec<Details<'a>> {
    let tests = &site.material.record.tests;
    let with_message = |test: &'a Test| Details {
        message: test.message.as_deref(),
        ..Details::default()
    };
    let mut details = Vec::from_iter(tests.iter().map(with_message));
    let mut by_id: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, test) in tests.iter().enumerate() {
        by_id.entry(&test.id).or_default().push(index);
    }
    for ((number, file), reached) in (0..).zip(&site.files).zip(reached) {
        for &(test, lines) in reached {
            details[test as usize].reaches.push((number, lines));
        }
        for mutant in &file.mutants {
            for killer in &mutant.killers {
                let namesakes = by_id.get(&*killer.id).into_iter().flatten();
                let is_it =
                    |it: &&usize| killer.suite.iter().all(|suite| *suite == tests[**it].suite);
                for &test in namesakes.filter(is_it) {
                    details[test]
                        .kills
                        .push((number, mutant.line, &mutant.mutator));
                }
            }
        }
    }
    details
}

fn columns() -> Vec<Column> {
    vec![
        Column::text("Test"),
        Column::text("Suite"),
        Column::text("Outcome"),
        Column::figure("Time", "With its own set-up"),
        Column::figure("Files", "How many files it reaches"),
        Column::figure("Lines", "How many lines it reaches"),
        Column::figure("Kills", "How many mutants it was the first to notice"),
    ]
}

fn cells(
    index: usize,
    test: &Test,
    details: &Details,
    has_suites: bool,
    knows_killers: bool,
) -> Vec<Cell> {
    vec![
        Cell::Test(index, test.id.clone()),
        match has_suites {
            true => Cell::Text(test.suite.clone()),
            false => Cell::Empty,
        },
        Cell::Outcome(test.outcome),
        milliseconds(test),
        Cell::Count(details.reaches.len() as u64),
        line_count(details),
        Cell::count(knows_killers.then_some(details.kills.len() as u64)),
    ]
}

fn milliseconds(test: &Test) -> Cell {
    Cell::Milliseconds(test.duration_micros as f64 / 1000.0)
}

fn line_count(details: &Details) -> Cell {
    Cell::Count(details.reaches.iter().map(|it| u64::from(it.1)).sum())
}

/// The passing tests that kill nothing. If only some files were mutated, those that reach them.
fn idle(site: &Site, details: &[Details]) -> Table {
    let record = site.material.record;
    let mutation = site.material.mutation;
    let is_whole = mutation.is_some_and(|it| it.is_whole());
    let mutated = (0..)
        .zip(&site.files)
        .filter(|(_, it)| !it.mutants.is_empty());
    let mutated: HashSet<u32> = mutated.map(|(number, _)| number).collect();
    let is_idle = |&index: &usize| {
        let (test, details) = (&record.tests[index], &details[index]);
        test.outcome == Outcome::Passed
            && details.kills.is_empty()
            && mutation.is_none_or(|it| !it.excused.contains(&test.name()))
            && (is_whole || details.reaches.iter().any(|it| mutated.contains(&it.0)))
    };
    let rows = (0..details.len()).filter(is_idle).map(|index| {
        let test = &record.tests[index];
        let name = Cell::Test(index, test.id.clone());
        Row::from_iter([name, milliseconds(test), line_count(&details[index])])
    });
    let mut columns = columns();
    columns.retain(|it| ["Test", "Time", "Lines"].contains(&&*it.title));
    Table::new(("idle-tests", "tests"), columns, rows.collect(), None)
}
