//! What each label reaches, side by side.

use anyhow::Result;
use askama::Template;
use axum::response::Response;
use covlens_analysis::{FileCoverage, LineState};
use covlens_model::{FileRecord, Ratio, Record};
use covlens_site::links::source_page;
use covlens_site::table::{Cell, Column, Row, Table};

use super::Opened;
use crate::pages::{link, tables};

#[derive(Template)]
#[template(path = "platforms.html")]
struct Page<'a> {
    totals: Vec<(&'a str, Ratio)>,
    table: Table,
}

pub fn page(opened: &Opened) -> Result<Response> {
    let record = &opened.build.record;
    let labels = record.platforms.iter().map(|it| &*it.label);
    let mut totals = Vec::from_iter(labels.clone().map(|it| (it, Ratio::default())));
    let files = record.files.iter().filter(|_| !record.platforms.is_empty());
    let rows = Vec::from_iter(files.map(|file| row(record, file, &mut totals)));

    let mut columns = vec![Column::text("File"), Column::figure("Together", "Lines")];
    columns.extend(labels.clone().map(|it| Column::figure(it, "Lines")));
    columns.extend(labels.map(|it| Column::text(&format!("Missed on {it}, reached elsewhere"))));
    let table = Table::new(("platforms", "files"), columns, rows, None);
    opened.show("Platforms", &Page { totals, table })
}

fn row(record: &Record, file: &FileRecord, totals: &mut [(&str, Ratio)]) -> Row {
    let together = FileCoverage::of(record, file);
    let missed_by_all = missed(&together);
    let mut cells = vec![
        Cell::Link(link(file.path.as_str(), source_page(&file.path))),
        Cell::Bar(together.totals().gated()),
    ];
    let mut gaps = Vec::new();
    for (platform, (_, total)) in record.platforms.iter().zip(totals) {
        let coverage = FileCoverage::on(platform, file);
        let lines = coverage.as_ref().map(|it| it.totals().gated());
        *total = lines.into_iter().chain([*total]).sum();
        cells.push(Cell::share(lines));
        let mut own_gaps = coverage.as_ref().map(missed).unwrap_or_default();
        own_gaps.retain(|it| missed_by_all.binary_search(it).is_err());
        gaps.push(tables::line_ranges(&own_gaps));
    }
    cells.into_iter().chain(gaps).collect()
}

fn missed(coverage: &FileCoverage) -> Vec<u32> {
    let lines = coverage.lines().into_iter();
    let missed = lines.filter(|it| it.state == LineState::Missed);
    missed.map(|it| it.number).collect()
}
