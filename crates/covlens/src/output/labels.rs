//! What each label of a merged record reaches, and what only the others do.

use std::collections::BTreeSet;

use covlens_analysis::{FileCoverage, Line, LineState};
use covlens_model::{FileRecord, Platform, Record, Totals};
use serde_json::{Value, json};

use super::figures;
use super::report::FileReport;

pub struct LabelReport<'a> {
    pub name: &'a str,
    pub totals: Totals,
    /// Those that it has, each with its lines again, where only what another label reaches is missed.
    pub files: Vec<(FileReport<'a>, Vec<Line>)>,
}

/// None unless there are several.
pub fn of<'a>(record: &'a Record, files: &[&'a FileRecord]) -> Vec<LabelReport<'a>> {
    if record.platforms.len() < 2 {
        return Vec::new();
    }
    let empty = |platform: &'a Platform| LabelReport {
        name: &platform.label,
        totals: Totals::default(),
        files: Vec::new(),
    };
    let mut labels = Vec::from_iter(record.platforms.iter().map(empty));
    for file in files {
        let on = |platform| FileCoverage::on(platform, file).map(FileReport::of);
        let reports = Vec::from_iter(record.platforms.iter().map(on));
        let lines = reports.iter().flatten().flat_map(|it| &it.lines);
        let reached = lines
            .filter(|it| it.state != LineState::Missed)
            .map(|it| it.number);
        let reached = BTreeSet::from_iter(reached);
        for (label, report) in labels.iter_mut().zip(reports) {
            let Some(report) = report else { continue };
            let mut beside_others = report.lines.clone();
            for line in &mut beside_others {
                if !reached.contains(&line.number) {
                    line.state = LineState::Covered;
                }
            }
            label.totals += report.totals;
            label.files.push((report, beside_others));
        }
    }
    labels
}

impl LabelReport<'_> {
    pub fn json(&self) -> Value {
        let files = self.files.iter().map(|(file, beside_others)| {
            let mut fields = super::report_json::file(file, false);
            let missed = beside_others
                .iter()
                .filter(|it| it.state == LineState::Missed);
            fields["reached_by_others_only"] = missed.map(|it| it.number).collect();
            fields
        });
        json!({ "name": self.name, "totals": self.totals, "files": Vec::from_iter(files) })
    }

    /// Such as `lines 75.0% (3/4), branches 50.0% (1/2)`.
    pub fn figures(&self) -> String {
        let measures = figures::measures(&self.totals).into_iter();
        let measured = measures.filter(|(_, ratio)| ratio.is_some_and(|it| it.total > 0));
        let texts =
            measured.map(|(title, it)| format!("{} {}", title.to_lowercase(), figures::share(it)));
        Vec::from_iter(texts).join(", ")
    }

    /// Each file's path, with the ranges of lines that only other labels reach.
    pub fn shortfalls(&self) -> impl Iterator<Item = (&str, String)> {
        let files = self.files.iter().map(|(file, lines)| {
            (
                file.coverage.file.path.as_str(),
                figures::ranges(lines, LineState::Missed),
            )
        });
        files.filter(|(_, ranges)| !ranges.is_empty())
    }
}
