//! Coverage and mutation score from commit to commit.
//!
//! The chart is laid out in percent, so that it fits any width while its text keeps its size.

use askama::Template;
use covlens_analysis::words::text::short_commit;
use covlens_formats::Snapshot;
use covlens_model::Ratio;

use super::coverage::{main_measure, name};
use crate::Material;
use crate::table::{self, Cell, Column, Row, Table};

const POINTS_DRAWN: usize = 60;
const MOST_LABELS: usize = 5;
const GRID_STEPS: u32 = 4;
const THIS_RUN: &str = "this run";

#[derive(Template)]
#[template(path = "front/trend.html")]
pub struct Trend {
    has_history: bool,
    is_hosted: bool,
    series: Vec<Series>,
    /// Each with its distance from the top.
    grid: Vec<(f64, String)>,
    /// Each with its distance from the left.
    labels: Vec<(f64, String)>,
    table: Table,
}

struct Series {
    title: &'static str,
    class: &'static str,
    points: Vec<Point>,
}

struct Point {
    x: f64,
    y: f64,
    words: String,
    is_partial: bool,
}

struct Measure {
    title: &'static str,
    class: &'static str,
    of: fn(&Snapshot) -> Option<Ratio>,
}

const MUTATION: &str = "mutants";

impl Trend {
    pub(crate) fn of(material: &Material) -> Self {
        let named = material.history.iter().map(|it| (name(it), it));
        let all = Vec::from_iter(named.chain([(THIS_RUN.to_owned(), material.current)]));
        Self::through(&all, material.host.is_some())
    }

    /// `builds` are oldest first. `None` if there are none.
    pub fn of_builds(builds: &[Snapshot]) -> Option<Self> {
        let all = Vec::from_iter(builds.iter().map(|it| (name(it), it)));
        (!all.is_empty()).then(|| Self::through(&all, true))
    }

    fn through(all: &[(String, &Snapshot)], is_hosted: bool) -> Self {
        let drawn = &all[all.len().saturating_sub(POINTS_DRAWN)..];
        let measures = measures(all[all.len() - 1].1);
        let percents = measures.iter().flat_map(|measure| {
            drawn
                .iter()
                .filter_map(|(_, it)| (measure.of)(it)?.percent())
        });
        let axis = Axis::down_to(percents.fold(100.0, f64::min));
        let series = measures.iter().map(|it| series(it, drawn, &axis));
        Self {
            has_history: all.len() > 1,
            is_hosted,
            series: series.filter(|it| !it.points.is_empty()).collect(),
            grid: axis.grid(),
            labels: labels(drawn),
            table: table(all, &measures),
        }
    }
}

fn measures(current: &Snapshot) -> [Measure; 3] {
    [
        Measure {
            title: main_measure(&current.totals),
            class: "lines",
            of: |it| it.totals.lines.or(it.totals.statements),
        },
        Measure {
            title: "Branches",
            class: "branches",
            of: |it| it.totals.branches,
        },
        Measure {
            title: "Mutation score",
            class: MUTATION,
            of: |it| it.mutation,
        },
    ]
}

/// From `floor` up to 100.
struct Axis {
    floor: f64,
}

impl Axis {
    fn down_to(lowest: f64) -> Self {
        let floors = [96.0, 92.0, 80.0, 60.0, 40.0, 20.0];
        Self {
            floor: floors.into_iter().find(|&it| it <= lowest).unwrap_or(0.0),
        }
    }

    fn y(&self, percent: f64) -> f64 {
        100.0 * (100.0 - percent) / (100.0 - self.floor)
    }

    fn grid(&self) -> Vec<(f64, String)> {
        let step = (100.0 - self.floor) / f64::from(GRID_STEPS);
        let values = (0..=GRID_STEPS).map(|it| self.floor + step * f64::from(it));
        values.map(|it| (self.y(it), format!("{it}%"))).collect()
    }
}

fn x(index: usize, count: usize) -> f64 {
    100.0 * index as f64 / (count - 1).max(1) as f64
}

fn series(measure: &Measure, drawn: &[(String, &Snapshot)], axis: &Axis) -> Series {
    let points = drawn
        .iter()
        .enumerate()
        .filter_map(|(index, (name, snapshot))| {
            let ratio = (measure.of)(snapshot)?;
            let is_partial = measure.class == MUTATION && snapshot.is_mutation_partial;
            let remark = if is_partial {
                ", of some mutants only"
            } else {
                ""
            };
            Some(Point {
                x: x(index, drawn.len()),
                y: axis.y(ratio.percent()?),
                words: format!(
                    "{name}: {} {}{remark}",
                    measure.title,
                    table::percent(&ratio)
                ),
                is_partial,
            })
        });
    Series {
        title: measure.title,
        class: measure.class,
        points: points.collect(),
    }
}

fn labels(drawn: &[(String, &Snapshot)]) -> Vec<(f64, String)> {
    let last = drawn.len() - 1;
    let indexes = (0..=last).rev().step_by(drawn.len().div_ceil(MOST_LABELS));
    let labels = indexes.map(|index| {
        let (name, snapshot) = &drawn[index];
        let commit = snapshot.commit.as_deref().filter(|_| name != THIS_RUN);
        (
            x(index, drawn.len()),
            commit.map_or(name.clone(), short_commit),
        )
    });
    labels.collect()
}

fn table(all: &[(String, &Snapshot)], measures: &[Measure]) -> Table {
    let of_measures = measures.iter().map(|it| Column::figure(it.title, ""));
    let columns = [Column::text("Commit")].into_iter().chain(of_measures);
    let rows = all.iter().rev().map(|(name, snapshot)| {
        let figures = measures.iter().map(|it| Cell::share((it.of)(snapshot)));
        Row::from_iter([Cell::Text(name.clone())].into_iter().chain(figures))
    });
    Table::new(
        ("history", "commits"),
        columns.collect(),
        rows.collect(),
        None,
    )
}
