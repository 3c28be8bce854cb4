//! Coverage by file, folder and label.

use std::collections::{BTreeMap, HashMap};

use askama::Template;
use covlens_analysis::FileCoverage;
use covlens_analysis::words::text::short_commit;
use covlens_formats::Snapshot;
use covlens_model::{Ratio, Record, Totals};

use super::delta;
use crate::Site;
use crate::links::View;
use crate::table::{Cell, Column, Row, Table};

const SNAPSHOTS_IN_SPARKLINE: usize = 20;
const FILE_TABLE: &str = "files";

#[derive(Template)]
#[template(path = "front/coverage.html")]
pub struct Coverage {
    files: Table,
    folders: Table,
    labels: Table,
    /// The snapshot that the differences are against.
    previous: Option<String>,
    is_hosted: bool,
}

/// A snapshot's figure for each file, and for each folder with its closing `/`.
type Past<'a> = HashMap<&'a str, Ratio>;

/// What the differences and the trend are of.
pub fn main_measure(totals: &Totals) -> &'static str {
    match totals.lines {
        Some(_) => "Lines",
        None => "Statements",
    }
}

impl Coverage {
    pub fn of(site: &Site) -> Self {
        let history = site.material.history;
        let recent = &history[history.len().saturating_sub(SNAPSHOTS_IN_SPARKLINE)..];
        let pasts = Vec::from_iter(recent.iter().map(past));
        let row_of = |name: Cell, path: &str, totals: &Totals| {
            let earlier = pasts.iter().map(|it| it.get(path).copied());
            row(name, totals, earlier.collect())
        };
        let total = || {
            let earlier = recent.iter().map(|it| Some(it.totals.gated()));
            let name = Cell::Text("Total".to_owned());
            row(name, &site.material.current.totals, earlier.collect())
        };

        let files = Vec::from_iter(site.files.iter().filter(|it| it.has_code()));
        let mut folders: BTreeMap<&str, Totals> = BTreeMap::new();
        for file in &files {
            for folder in folders_of(file.path.as_str()) {
                *folders.entry(folder).or_default() += file.totals;
            }
        }
        let of_files = (files.iter()).map(|it| {
            row_of(
                Cell::Link(it.link(View::Coverage)),
                it.path.as_str(),
                &it.totals,
            )
        });
        let of_folders = (folders.iter())
            .map(|(&path, it)| row_of(Cell::Folder(FILE_TABLE, path.to_owned()), path, it));
        Self {
            files: Table::new(
                (FILE_TABLE, "files"),
                columns("File"),
                of_files.collect(),
                Some(total()),
            ),
            folders: Table::new(
                ("folders", "folders"),
                columns("Folder"),
                of_folders.collect(),
                Some(total()),
            ),
            labels: labels(site.material.record),
            previous: history.last().map(name),
            is_hosted: site.material.host.is_some(),
        }
    }
}

pub fn name(snapshot: &Snapshot) -> String {
    let day = snapshot.date.as_ref().map(|it| format!("{it:.10}"));
    let commit = snapshot.commit.as_deref().map(short_commit);
    Vec::from_iter(commit.into_iter().chain(day)).join(", ")
}

fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..=end])
}

fn past(snapshot: &Snapshot) -> Past<'_> {
    let mut past = Past::new();
    for (path, &ratio) in &snapshot.files {
        for key in folders_of(path).chain([&**path]) {
            let sum = past.entry(key).or_default();
            *sum = [*sum, ratio].into_iter().sum();
        }
    }
    past
}

fn columns(first: &'static str) -> Vec<Column> {
    vec![
        Column::text(first),
        Column::figure("Lines", "Lines on which a statement starts"),
        Column::figure("Missed", "Lines that nothing reached"),
        Column::figure("Statements", "Statements that were reached"),
        Column::figure("Branches", "Ways out of decisions that were taken"),
        Column::figure(
            "Conditions",
            "Operands of short-circuit operators that were evaluated",
        ),
        Column::figure("Functions", "Functions that were called"),
        Column::figure(
            "Δ",
            "Points of percentage gained since the previous snapshot",
        ),
        Column::figure("Trend", "Over the last snapshots, up to this run"),
    ]
}

/// `earlier` has an entry for each recent snapshot.
fn row(name: Cell, totals: &Totals, earlier: Vec<Option<Ratio>>) -> Row {
    let now = totals.gated();
    let difference = match earlier.last() {
        Some(Some(before)) => delta(*before, now).map_or(Cell::Empty, Cell::Delta),
        Some(None) => Cell::New,
        None => Cell::Empty,
    };
    let series = earlier.into_iter().flatten().chain([now]);
    let series = Vec::from_iter(series.filter_map(Ratio::percent));
    Row::from_iter([
        name,
        Cell::bar(totals.lines),
        Cell::count(totals.lines.map(|it| it.total.saturating_sub(it.covered))),
        Cell::share(totals.statements),
        Cell::share(totals.branches),
        Cell::share(totals.conditions),
        Cell::share(totals.functions),
        difference,
        match series.len() {
            0 | 1 => Cell::Empty,
            _ => Cell::Sparkline(series),
        },
    ])
}

fn labels(record: &Record) -> Table {
    let platforms = record
        .platforms
        .iter()
        .filter(|_| record.platforms.len() > 1);
    let rows = platforms.map(|platform| {
        let mut totals = Totals::default();
        for coverage in record
            .files
            .iter()
            .filter_map(|it| FileCoverage::on(platform, it))
        {
            totals += coverage.totals();
        }
        row(Cell::Text(platform.label.clone()), &totals, Vec::new())
    });
    Table::new(("labels", "labels"), columns("Label"), rows.collect(), None)
}
