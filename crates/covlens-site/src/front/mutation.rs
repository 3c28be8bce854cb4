//! How strong the tests of each file are, beyond reaching its lines.

use askama::Template;
use covlens_model::{Ratio, Totals};

use crate::Site;
use crate::files::SiteFile;
use crate::links::View;
use crate::mutants::Tally;
use crate::table::{Cell, Column, Row, Table};

#[derive(Template)]
#[template(path = "front/mutation.html")]
pub struct Section {
    pub tally: Tally,
    has_mutants: bool,
    is_partial: bool,
    lacks_paths: bool,
    table: Table,
}

impl Section {
    pub fn of(site: &Site) -> Self {
        let files = site.files.iter();
        let files = Vec::from_iter(files.filter(|it| it.has_code() || !it.mutants.is_empty()));
        let tally: Tally = files.iter().flat_map(|it| &it.mutants).sum();
        let has_pending = tally.pending > 0;
        let rows = files.iter().map(|&file| {
            let view = if file.mutants.is_empty() {
                View::Coverage
            } else {
                View::Mutants
            };
            row(Cell::Link(file.link(view)), &[file], has_pending)
        });
        let total = row(Cell::Text("Total".to_owned()), &files, has_pending);
        let current = site.material.current;
        Self {
            tally,
            has_mutants: files.iter().any(|it| !it.mutants.is_empty()),
            is_partial: current.is_mutation_partial,
            lacks_paths: current.totals.paths.is_none() && !files.is_empty(),
            table: Table::new(
                ("mutation", "files"),
                columns(),
                rows.collect(),
                Some(total),
            ),
        }
    }
}

fn columns() -> Vec<Column> {
    vec![
        Column::text("File"),
        Column::figure(
            "Score",
            "Killed, among those killed, survived and not covered",
        ),
        Column::figure("Killed", "A test failed or timed out"),
        Column::figure("Survived", "Tests reach them, and none notices"),
        Column::figure("Not covered", "No test reaches them"),
        Column::figure("Skipped", "Left out, or they did not compile"),
        Column::figure(
            "Pending",
            "They have no verdict for these sources and tests",
        ),
        Column::figure("Complexity", "Cyclomatic, summed over functions"),
        Column::figure("TER1", "Statements that were reached"),
        Column::figure("TER2", "Branches that were taken"),
        Column::figure("TER3", "Paths that were run through"),
        Column::figure("Duplicated", "Lines that are in a clone"),
    ]
}

fn row(name: Cell, files: &[&SiteFile], shows_pending: bool) -> Row {
    let tally: Tally = files.iter().flat_map(|it| &it.mutants).sum();
    let has_mutants = files.iter().any(|it| !it.mutants.is_empty());
    let count = |count: u64| Cell::count(has_mutants.then_some(count));
    let mut totals = Totals::default();
    files.iter().for_each(|it| totals += it.totals);
    let add = |a: Ratio, b: Ratio| [a, b].into_iter().sum();
    Row::from_iter([
        name,
        Cell::bar(tally.score()),
        count(tally.killed),
        count(tally.survived),
        count(tally.not_covered),
        count(tally.skipped),
        if shows_pending {
            count(tally.pending)
        } else {
            Cell::Empty
        },
        Cell::count(
            files
                .iter()
                .filter_map(|it| it.complexity)
                .reduce(|a, b| a + b),
        ),
        Cell::share(totals.statements),
        Cell::share(totals.branches),
        Cell::share(totals.paths),
        Cell::share(files.iter().filter_map(|it| it.duplicated).reduce(add)),
    ])
}
