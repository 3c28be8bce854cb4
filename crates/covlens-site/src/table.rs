//! Tables that sort, filter, and let their columns be moved.

use askama::Template;
use covlens_analysis::words::figures;
use covlens_model::{Outcome, Ratio};

use crate::links::Link;

/// The other rows wait in a `<template>`, which costs a browser no layout.
const ROWS_AT_FIRST: usize = 200;

const SPARKLINE_WIDTH: f64 = 80.0;
const SPARKLINE_HEIGHT: f64 = 20.0;
/// A sparkline spans at least so many points of percentage, so that noise stays flat.
const SPARKLINE_LEAST_SPAN: f64 = 10.0;

#[derive(Template)]
#[template(path = "table.html")]
pub struct Table {
    /// The order of its columns is remembered by this.
    pub id: &'static str,
    /// What its rows are, in the plural.
    pub noun: &'static str,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub total: Option<Row>,
}

pub struct Column {
    pub title: String,
    pub meaning: &'static str,
    pub is_text: bool,
}

#[derive(Default)]
pub struct Row {
    pub anchor: Option<String>,
    pub cells: Vec<Cell>,
}

pub enum Cell {
    Empty,
    Text(String),
    /// A text, and a fainter one below it.
    Remarked(String, String),
    Link(Link),
    /// A short link, which is never wrapped.
    Brief(Link),
    /// The name of a file that the site offers.
    Download(String),
    /// It narrows the table with this id to the folder.
    Folder(&'static str, String),
    /// It opens what the test with this index reaches and kills.
    Test(usize, String),
    Outcome(Outcome),
    Count(u64),
    Milliseconds(f64),
    Share(Ratio),
    Bar(Ratio),
    /// In points of percentage.
    Delta(f64),
    /// The previous snapshot does not have it.
    New,
    /// Percentages, oldest first.
    Sparkline(Vec<f64>),
    /// Each with a remark, and how many more there are.
    Places(Vec<(Link, String)>, usize),
}

impl Column {
    pub fn text(title: &str) -> Self {
        Self {
            is_text: true,
            ..Self::figure(title, "")
        }
    }

    pub fn figure(title: &str, meaning: &'static str) -> Self {
        Self {
            title: title.to_owned(),
            meaning,
            is_text: false,
        }
    }
}

impl Table {
    /// Without the columns that have nothing to show.
    pub fn new(
        (id, noun): (&'static str, &'static str),
        mut columns: Vec<Column>,
        mut rows: Vec<Row>,
        mut total: Option<Row>,
    ) -> Self {
        for index in (0..columns.len()).rev() {
            let is_empty = |row: &Row| row.cells[index].is_empty();
            if rows.iter().chain(&total).all(is_empty) {
                columns.remove(index);
                for row in rows.iter_mut().chain(&mut total) {
                    row.cells.remove(index);
                }
            }
        }
        Self {
            id,
            noun,
            columns,
            rows,
            total,
        }
    }

    fn first_rows(&self) -> &[Row] {
        &self.rows[..self.rows.len().min(ROWS_AT_FIRST)]
    }

    fn later_rows(&self) -> &[Row] {
        &self.rows[self.first_rows().len()..]
    }
}

impl FromIterator<Cell> for Row {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        Self {
            anchor: None,
            cells: cells.into_iter().collect(),
        }
    }
}

impl Cell {
    fn is_empty(&self) -> bool {
        match self {
            Self::Share(ratio) | Self::Bar(ratio) => ratio.total == 0,
            other => matches!(other, Self::Empty),
        }
    }

    pub fn share(ratio: Option<Ratio>) -> Self {
        ratio.map_or(Self::Empty, Self::Share)
    }

    pub fn bar(ratio: Option<Ratio>) -> Self {
        ratio.map_or(Self::Empty, Self::Bar)
    }

    pub fn count(count: Option<u64>) -> Self {
        count.map_or(Self::Empty, Self::Count)
    }
}

pub fn percent(ratio: &Ratio) -> String {
    match ratio.total {
        0 => "–".to_owned(),
        _ => figures::percent(Some(*ratio)),
    }
}

/// What a share is sorted by. It is empty if there is nothing to cover.
pub fn key(ratio: &Ratio) -> String {
    ratio
        .percent()
        .map(|it| format!("{it:.4}"))
        .unwrap_or_default()
}

/// A change that is too small to show still has its sign.
pub fn signed(points: &f64) -> String {
    match *points {
        0.0 => "0.0".to_owned(),
        up if up > 0.0 => format!("▲ +{up:.1}"),
        down => format!("▼ −{:.1}", -down),
    }
}

pub fn direction(points: &f64) -> &'static str {
    match *points {
        0.0 => "flat",
        up if up > 0.0 => "up",
        _ => "down",
    }
}

fn sparkline_points(values: &[f64]) -> String {
    let low = values.iter().copied().fold(f64::MAX, f64::min);
    let high = values.iter().copied().fold(f64::MIN, f64::max);
    let span = (high - low).max(SPARKLINE_LEAST_SPAN);
    let step = SPARKLINE_WIDTH / (values.len() - 1) as f64;
    let points = values.iter().enumerate().map(|(index, value)| {
        let height = 0.5 + (value - (low + high) / 2.0) / span;
        format!(
            "{:.0},{:.1}",
            step * index as f64,
            SPARKLINE_HEIGHT * (1.0 - height)
        )
    });
    Vec::from_iter(points).join(" ")
}

fn rise(values: &[f64]) -> f64 {
    values[values.len() - 1] - values[0]
}
