//! Tables that several pages have.

use covlens_analysis::words::figures;
use covlens_analysis::words::text::{clipped, short_commit};
use covlens_model::ProjectPath;
use covlens_site::frame::minute;
use covlens_site::links::{Link, source_page};
use covlens_site::table::{Cell, Column, Row, Table};

use super::link;
use crate::builds::changes::ChangedFile;
use crate::builds::listing::Listed;
use crate::names::in_address;

const LONGEST_RANGES: usize = 120;

/// Each row starts with a cell of its own, in the column with this `title`.
pub fn builds(
    (id, title): (&'static str, &str),
    rows: impl IntoIterator<Item = (Cell, Option<Listed>)>,
) -> Table {
    let columns = vec![
        Column::text(title),
        Column::text("Build"),
        Column::text("Commit"),
        Column::figure("Lines", "Lines on which a statement starts"),
        Column::figure("Branches", "Ways out of decisions that were taken"),
        Column::figure("Changed lines", "Since the build's base"),
        Column::figure("Tests", "How many are recorded"),
        Column::figure("Failing", "How many of them fail"),
        Column::text("Pushed"),
    ];
    let count = columns.len();
    let rows = rows.into_iter().map(|(first, build)| {
        let rest = build.iter().flat_map(build_cells);
        let padding = std::iter::repeat_with(|| Cell::Empty);
        Row::from_iter([first].into_iter().chain(rest).chain(padding).take(count))
    });
    Table::new((id, id), columns, rows.collect(), None)
}

pub fn build_link(build: &Listed) -> Link {
    let commit = build.commit.as_deref().map(short_commit);
    let text = commit.unwrap_or_else(|| format!("Build {}", build.id));
    link(&text, build.page.clone())
}

fn build_cells(build: &Listed) -> [Cell; 8] {
    let summary = &build.summary;
    let flaws = [
        (build.lane.is_some(), "live"),
        (!summary.complete, "incomplete"),
        (summary.stale, "stale"),
        (summary.has_edits, "with uncommitted edits"),
    ];
    let flaws = flaws.into_iter().filter(|it| it.0).map(|it| it.1);
    let remarks = Vec::from_iter(summary.labels.iter().map(String::as_str).chain(flaws));
    let count = |count: usize| Cell::count((count > 0).then_some(count as u64));
    [
        Cell::Brief(build_link(build)),
        Cell::Remarked(
            summary.subject.clone().unwrap_or_default(),
            remarks.join(", "),
        ),
        Cell::Bar(summary.totals.gated()),
        Cell::share(summary.totals.branches),
        Cell::share(summary.changed),
        count(summary.test_count),
        count(summary.failed_test_count),
        Cell::Text(minute(build.uploaded_at).unwrap_or_default()),
    ]
}

/// To its heatmap of changed lines: of all, or of those that these `features` brought.
pub fn changed_source(build: &Listed, path: &ProjectPath, features: &[String]) -> String {
    let mut address = build.address(&source_page(path)) + "?view=changes";
    address.extend(
        features
            .iter()
            .map(|it| format!("&feature={}", in_address(it))),
    );
    address
}

pub fn changed_files(build: &Listed, files: &[ChangedFile], features: &[String]) -> Table {
    let columns = vec![
        Column::text("File"),
        Column::figure("Changed lines", "Those that are covered"),
        Column::text("Missed"),
        Column::text("Partial"),
    ];
    let rows = files.iter().map(|file| {
        let address = changed_source(build, &file.path, features);
        Row::from_iter([
            Cell::Link(link(file.path.as_str(), address)),
            Cell::Bar(file.lines),
            line_ranges(&file.missed_lines),
            line_ranges(&file.partial_lines),
        ])
    });
    Table::new(("changed-files", "files"), columns, rows.collect(), None)
}

pub fn line_ranges(lines: &[u32]) -> Cell {
    match lines.is_empty() {
        true => Cell::Empty,
        false => Cell::Text(clipped(&figures::number_ranges(lines), LONGEST_RANGES)),
    }
}
