//! The front page: what is worth acting on, and then the figures.

mod agenda;
mod clones;
mod coverage;
mod cpan;
mod mutation;
mod trend;

use anyhow::Result;
use askama::Template;
use covlens_analysis::TestTally;
use covlens_model::{Ratio, Skipped};

pub use trend::Trend;

use crate::Site;
use crate::frame::Frame;
use crate::links::{self, View};
use crate::mutants::Tally;
use crate::table::{self, Cell, Column, Row, Table};

#[derive(Template)]
#[template(path = "front.html")]
struct Page<'a> {
    frame: Frame<'a>,
    has_record: bool,
    headlines: Vec<Headline>,
    agenda: agenda::Agenda<'a>,
    cpan_testers: Option<cpan::Section<'a>>,
    coverage: coverage::Coverage,
    trend: trend::Trend,
    mutation: mutation::Section,
    clones: clones::Section,
    shows_clones: bool,
    unmeasured: Table,
}

struct Headline {
    title: &'static str,
    address: &'static str,
    figure: String,
    detail: String,
    delta: Option<f64>,
}

pub fn render(site: &Site) -> Result<String> {
    let record = site.material.record;
    let (mutation, clones) = (mutation::Section::of(site), clones::Section::of(site));
    let page = Page {
        frame: Frame::of(site.material, "Overview"),
        has_record: !site.files.is_empty() || !record.tests.is_empty(),
        headlines: headlines(site, mutation.tally, clones.share),
        agenda: agenda::Agenda::of(site),
        cpan_testers: site.material.cpan_testers.map(cpan::Section::of),
        coverage: coverage::Coverage::of(site),
        trend: trend::Trend::of(site.material),
        mutation,
        clones,
        shows_clones: site.material.host.is_none(),
        unmeasured: unmeasured(site, record.skipped()),
    };
    Ok(page.render()?)
}

fn headlines(site: &Site, mutants: Tally, duplicated: Ratio) -> Vec<Headline> {
    let (now, before) = (site.material.current, site.material.history.last());
    let tests = TestTally::of(&site.material.record.tests);
    let passing = Headline {
        title: "Tests",
        address: links::TESTS_PAGE,
        figure: tests.total.to_string(),
        detail: format!("{} passed, {} failed", tests.passed, tests.failed),
        delta: None,
    };
    let headline = |title, address, ratio: Option<Ratio>, earlier: Option<Ratio>| {
        let ratio = ratio.filter(|it| it.total > 0)?;
        Some(Headline {
            title,
            address,
            figure: table::percent(&ratio),
            detail: format!("{} of {}", ratio.covered, ratio.total),
            delta: earlier.and_then(|it| delta(it, ratio)),
        })
    };
    let comparable = before.filter(|it| !it.is_mutation_partial && !now.is_mutation_partial);
    let gated = before.map(|it| it.totals.gated());
    let score = match now.is_mutation_partial {
        true => "Score of some mutants",
        false => "Mutation score",
    };
    let testers = site.material.cpan_testers.and_then(|it| it.as_ref().ok());
    let passes = testers.map(cpan::passes);
    let all = [
        (tests.total > 0).then_some(passing),
        headline(
            coverage::main_measure(&now.totals),
            "#coverage",
            Some(now.totals.gated()),
            gated,
        ),
        headline(
            "Branches",
            "#coverage",
            now.totals.branches,
            before.and_then(|it| it.totals.branches),
        ),
        headline(
            "Paths",
            "#mutation",
            now.totals.paths,
            before.and_then(|it| it.totals.paths),
        ),
        headline(
            score,
            "#mutation",
            mutants.score(),
            comparable.and_then(|it| it.mutation),
        ),
        headline("Duplicated", "#duplication", Some(duplicated), None),
        headline("CPAN Testers pass", "#cpan-testers", passes, None),
    ];
    all.into_iter().flatten().collect()
}

/// In points of percentage.
fn delta(before: Ratio, now: Ratio) -> Option<f64> {
    Some(now.percent()? - before.percent()?)
}

fn unmeasured(site: &Site, skipped: Vec<Skipped>) -> Table {
    let rows = skipped.into_iter().map(|it| {
        let place = match site.file(&it.path) {
            Some(file) => Cell::Link(file.line_link(it.line, View::Coverage)),
            None => Cell::Text(format!("{}:{}", it.path, it.line)),
        };
        Row::from_iter([place, Cell::Text(it.reason)])
    });
    let columns = vec![Column::text("Place"), Column::text("Reason")];
    Table::new(("unmeasured", "places"), columns, rows.collect(), None)
}
