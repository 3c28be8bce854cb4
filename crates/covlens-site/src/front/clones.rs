//! The clones, largest first.

use std::cmp::Reverse;

use askama::Template;
use covlens_model::Ratio;

use crate::table::{self, Cell, Column, Row, Table};
use crate::{CodeClone, CopyPlace, Site};

const MOST_LISTED: usize = 1000;
const PLACES_SHOWN: usize = 8;

#[derive(Template)]
#[template(path = "front/clones.html")]
pub struct Section {
    /// The duplicated lines among all that were compared.
    pub share: Ratio,
    count: usize,
    table: Table,
}

impl Section {
    pub fn of(site: &Site) -> Self {
        let duplication = site.material.duplication;
        let mut clones = Vec::from_iter(&duplication.clones);
        clones.sort_by_key(|it| Reverse((it.lines, it.places.len())));
        let rows = clones.iter().take(MOST_LISTED).map(|it| row(site, it));
        let columns = vec![
            Column::text("Places"),
            Column::figure("Lines", "Of its longest place"),
            Column::figure("Copies", "How many places it has"),
            Column::text("Tested"),
        ];
        Self {
            share: duplication.shares.values().copied().sum(),
            count: clones.len(),
            table: Table::new(("clones", "clones"), columns, rows.collect(), None),
        }
    }
}

fn row(site: &Site, clone: &CodeClone) -> Row {
    let describe = |place: &CopyPlace| {
        let covered = place
            .coverage
            .map(|it| format!("{} covered", table::percent(&it)));
        (
            site.recorded_file(place.file).copy_link(place),
            covered.unwrap_or_default(),
        )
    };
    let shown = clone.places.iter().take(PLACES_SHOWN).map(describe);
    let shares = Vec::from_iter(clone.places.iter().filter_map(|it| it.coverage?.percent()));
    let tested = match shares.first() {
        None => Cell::Empty,
        Some(first) if shares.iter().all(|it| it == first) => Cell::Text("alike".to_owned()),
        Some(_) => Cell::Text("unevenly".to_owned()),
    };
    Row::from_iter([
        Cell::Places(
            shown.collect(),
            clone.places.len().saturating_sub(PLACES_SHOWN),
        ),
        Cell::Count(clone.lines.into()),
        Cell::Count(clone.places.len() as u64),
        tested,
    ])
}
