//! A build's changed lines, by file and by the branch that brought them.

use anyhow::Result;
use askama::Template;
use axum::response::Response;
use covlens_model::{BuildChange, Ratio};
use covlens_site::table::{Cell, Column, Row, Table};

use super::Opened;
use crate::builds::changes::changed_files;
use crate::builds::figures::Figures;
use crate::names::in_address;
use crate::pages::{link, tables};

#[derive(Template)]
#[template(path = "change.html")]
struct Page<'a> {
    change: &'a Result<BuildChange, String>,
    lines: Ratio,
    features: Table,
    files: Table,
}

pub fn page(opened: &Opened) -> Result<Response> {
    let files = changed_files(&opened.build, opened.project.settings.lenient);
    let page = Page {
        change: &opened.build.change,
        lines: files.iter().map(|it| it.lines).sum(),
        features: features(opened),
        files: tables::changed_files(&opened.listed, &files, &opened.features),
    };
    opened.show("Change", &page)
}

fn features(opened: &Opened) -> Table {
    let figures = Figures::of(&opened.build);
    let features = opened.build.change.iter().flat_map(|it| &it.features);
    let rows = features.map(|(name, feature)| {
        let only = std::slice::from_ref(name);
        let lines = figures.changed(Some(only), opened.project.settings.lenient);
        Row::from_iter([
            Cell::Link(link(
                name,
                format!("change.html?feature={}", in_address(name)),
            )),
            Cell::Bar(lines),
            Cell::Count(lines.total),
            Cell::Count(feature.commits.len() as u64),
        ])
    });
    let columns = vec![
        Column::text("Branch"),
        Column::figure("Covered", "Of the changed lines that it brought"),
        Column::figure("Lines", "How many it brought"),
        Column::figure("Commits", "With its merges"),
    ];
    Table::new(("features", "branches"), columns, rows.collect(), None)
}
