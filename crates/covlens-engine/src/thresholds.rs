//! The `[[threshold]]` tables, and the sources that each one holds for.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use covlens_analysis::FileCoverage;
use covlens_model::{ProjectPath, Ratio, Record};
use rayon::prelude::*;

use crate::ignored::Ignored;
use crate::settings::{FILE_NAME, ThresholdSettings};
use crate::{Project, scope};

pub struct Threshold<'a> {
    /// As written. No path means the whole project.
    pub paths: &'a [String],
    pub total: Option<f64>,
    pub changed: Option<f64>,
    pub lenient: Option<bool>,
    sources: HashSet<&'a ProjectPath>,
}

impl Threshold<'_> {
    pub fn holds_for(&self, path: &ProjectPath) -> bool {
        self.sources.contains(path)
    }

    /// Over all lines of its sources, as a report counts them.
    pub fn total_lines(&self, record: &Record) -> Ratio {
        let files = record
            .files
            .par_iter()
            .filter(|it| self.holds_for(&it.path));
        files
            .map(|file| FileCoverage::of(record, file).totals().gated())
            .sum()
    }
}

/// The tables with a limit on the total, and for a change also those with one on changed lines.
pub fn thresholds<'a>(
    project: &'a Project,
    record: &'a Record,
    is_for_change: bool,
) -> Result<Vec<Threshold<'a>>> {
    let tables = (1..).zip(&project.settings.thresholds);
    let tables = tables
        .filter(|(_, table)| table.total.is_some() || (is_for_change && table.changed.is_some()));
    let thresholds = tables.map(|(number, table)| {
        let sources = sources_of(table, record.files.iter().map(|it| &it.path), "record")
            .with_context(|| format!("cannot use [[threshold]] number {number} in {FILE_NAME}"))?;
        Ok(Threshold {
            paths: &table.paths,
            total: table.total.map(|it| it.0),
            changed: table.changed.map(|it| it.0),
            lenient: table.lenient,
            sources,
        })
    });
    thresholds.collect()
}

/// `owner` says in an error whose sources `all` are.
pub fn sources_of<'a>(
    table: &ThresholdSettings,
    all: impl Iterator<Item = &'a ProjectPath> + Clone,
    owner: &str,
) -> Result<HashSet<&'a ProjectPath>> {
    let mut sources = HashSet::new();
    if table.paths.is_empty() {
        sources.extend(all.clone());
    }
    for pattern in &table.paths {
        let matching = scope::matching(pattern, all.clone())?;
        ensure!(
            !matching.is_empty(),
            "`{pattern}` matches no source of the {owner}; give a file, a folder or a glob from the \
             project's root"
        );
        sources.extend(matching);
    }

    let ignored = Ignored::by(&table.ignore)?;
    sources.retain(|it| !ignored.contains(it));
    ensure!(!sources.is_empty(), "its `ignore` leaves no source");
    Ok(sources)
}
