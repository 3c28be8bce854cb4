//! All APIs, and the calls that lead nowhere.

use anyhow::Result;
use askama::Template;
use covlens_model::Ratio;
use covlens_model::graph::Unresolved;
use rayon::prelude::*;

use super::{Atlas, MOST_FUNCTIONS, Page};
use crate::table::{Cell, Column, Row, Table};

const MOST_UNRESOLVED: usize = 2000;

#[derive(Template)]
#[template(path = "atlas/list.html")]
struct List {
    apis: Table,
    untested: usize,
    /// Each case with an API that is not known.
    loose_ties: Vec<(String, String)>,
    unresolved: Table,
    unresolved_count: usize,
}

impl Atlas<'_> {
    pub fn list(&self) -> Result<Page> {
        let entries = (0..self.graph.entry_points.len() as u32).into_par_iter();
        let (rows, lacks_tests): (Vec<Row>, Vec<bool>) = entries.map(|it| self.row(it)).unzip();
        let columns = vec![
            Column::text("API"),
            Column::text("Service"),
            Column::text("Handler"),
            Column::figure("Lines", "The covered lines of all that it may call"),
            Column::figure("Tests", "Automated tests that reach or call it"),
            Column::figure(
                "Cases",
                "Manual cases that are tied to it, or to an API that calls it",
            ),
        ];
        let all = self.links.unanswered.iter().chain(&self.graph.unresolved);
        let is_own = |it: &&Unresolved| {
            let file = self.graph.file_of(it.from);
            !file.is_test && file.project.is_none()
        };
        let unresolved = Vec::from_iter(all.filter(is_own));
        let loose_ties = self
            .relations
            .loose_ties
            .iter()
            .filter(|it| it.0.project.is_none());
        let list = List {
            apis: Table::new(("apis", "APIs"), columns, rows, None),
            untested: lacks_tests.into_iter().filter(|it| *it).count(),
            loose_ties: loose_ties
                .map(|(case, api)| (case.name.clone(), (*api).to_owned()))
                .collect(),
            unresolved: self.table_of_unresolved(&unresolved),
            unresolved_count: unresolved.len(),
        };
        Page::of("APIs", &list)
    }

    /// Also says whether nothing tests it.
    fn row(&self, index: u32) -> (Row, bool) {
        let (entry, related) = (
            self.entry(index),
            self.relations.of_entry(&self.neighbours, index),
        );
        let line = self.graph.functions[entry.function as usize].line;
        let behind = self.neighbours.descend(index, MOST_FUNCTIONS).into_iter();
        let lines: Ratio = behind
            .filter_map(|it| self.graph.functions[it.function as usize].lines)
            .sum();
        let row = Row::from_iter([
            Cell::Link(self.api_link(index)),
            self.service_cell(entry),
            Cell::Link(self.source_link(entry.function, line)),
            Cell::Bar(lines),
            Cell::Count(related.tests.len() as u64),
            Cell::Count(related.cases.len() as u64),
        ]);
        (row, related.is_empty())
    }

    fn table_of_unresolved(&self, calls: &[&Unresolved]) -> Table {
        let rows = calls.iter().take(MOST_UNRESOLVED).map(|it| {
            Row::from_iter([
                Cell::Link(self.source_link(it.from, it.line)),
                Cell::Text(it.call.clone()),
                Cell::Text(it.reason.clone()),
            ])
        });
        let columns = ["Place", "Call", "Why"].map(Column::text);
        Table::new(
            ("unresolved", "calls"),
            columns.into(),
            rows.collect(),
            None,
        )
    }
}
