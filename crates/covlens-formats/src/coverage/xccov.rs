//! The JSON of Xcode's `xccov view --report`, which holds only summaries.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result};
use covlens_model::{Ratio, Totals};
use serde::Deserialize;

use crate::entry::Entry;
use crate::format::Reader;
use crate::syntax::Lenient;
use crate::syntax::json::Shape;
use crate::{Context, Format, Kind, PathStyle, Report};

pub const REPORT: Format = Format {
    name: "xccov",
    kind: Kind::Coverage,
    reader: Reader::Json {
        recognises: |shape| shape.has("targets") && shape.has("executableLines"),
        read: read_report,
    },
};

/// With `--only-targets` or `--files-for-target`.
pub const TARGETS: Format = Format {
    name: REPORT.name,
    kind: Kind::Coverage,
    reader: Reader::Json {
        recognises: lists_targets,
        read: |text, report| add_targets(serde_json::from_str(text)?, report),
    },
};

#[derive(Deserialize)]
struct Document {
    targets: Vec<Target>,
    #[serde(default)]
    errors: Vec<Failure>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Failure {
    localized_description: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Target {
    name: Option<String>,
    covered_lines: Option<u32>,
    executable_lines: Option<u32>,
    files: Option<Vec<File>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    path: String,
    covered_lines: u32,
    executable_lines: u32,
    functions: Option<Vec<Function>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Function {
    execution_count: Lenient,
}

fn lists_targets(shape: &Shape) -> bool {
    let has_figures = |it: &Shape| it.has("executableLines") && it.has("lineCoverage");
    let is_target = |it: Shape| match it.member("files") {
        Some(files) => files
            .first()
            .map_or(it.has("product"), |it| has_figures(&it)),
        None => has_figures(&it) && it.has("buildProductPath"),
    };
    matches!(shape, Shape::List(_)) && shape.first().is_some_and(is_target)
}

fn read_report(text: &str, report: &mut Report) -> Result<()> {
    let Document { targets, errors } = serde_json::from_str(text)?;
    for cause in errors.into_iter().filter_map(|it| it.localized_description) {
        report.warnings.insert(format!("Xcode says {cause:?}"));
    }
    add_targets(targets, report)
}

fn add_targets(targets: Vec<Target>, report: &mut Report) -> Result<()> {
    let has_files = targets.is_empty() || targets.iter().any(|it| it.files.is_some());
    let summaries: Vec<_> = if has_files {
        let files = targets.into_iter().filter_map(|it| it.files).flatten();
        files.map(File::summary).collect()
    } else {
        report.path_style = PathStyle::Name;
        let summaries = (1..).zip(targets).map(|(number, it)| {
            (it.summary()).with_context(|| format!("target {number} lacks its name or figures"))
        });
        summaries.collect::<Result<_>>()?
    };
    // A file may be built into several targets. Figures cannot be united, so the best stand.
    let mut best: BTreeMap<String, Totals> = BTreeMap::new();
    for (name, totals) in summaries {
        let known = best.entry(name).or_default();
        *known = totals.max(*known);
    }
    for (name, totals) in best {
        let entry = Entry {
            summary: Some(totals),
            ..Entry::default()
        };
        let added = report.add(&name, Context::Outside, entry);
        added.with_context(|| format!("in {name:?}"))?;
    }
    Ok(())
}

impl Target {
    fn summary(self) -> Option<(String, Totals)> {
        let totals = of_lines(self.covered_lines?, self.executable_lines?);
        Some((self.name?, totals))
    }
}

impl File {
    fn summary(self) -> (String, Totals) {
        let has_run = |it: Function| it.execution_count.is_set();
        let totals = Totals {
            functions: (self.functions).map(|it| Ratio::count(it.into_iter().map(has_run))),
            ..of_lines(self.covered_lines, self.executable_lines)
        };
        (self.path, totals)
    }
}

fn of_lines(covered: u32, total: u32) -> Totals {
    Totals {
        lines: Some(Ratio {
            covered: covered.into(),
            total: total.into(),
        }),
        ..Totals::default()
    }
}
