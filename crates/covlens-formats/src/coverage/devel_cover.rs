//! Devel::Cover's cover.json: summaries, and in newer versions also the counts of each line.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result, ensure};
use covlens_model::{Ratio, Totals, Way};
use serde::Deserialize;

use crate::entry::Entry;
use crate::format::Reader;
use crate::syntax::Lenient;
use crate::syntax::json::Shape;
use crate::{Context, Format, Kind, Report};

pub const FORMAT: Format = Format {
    name: "devel-cover",
    kind: Kind::Coverage,
    reader: Reader::Json { recognises, read },
};

/// It stands among the paths of `summary`.
pub const ALL_FILES: &str = "Total";

#[derive(Deserialize)]
struct Document {
    summary: BTreeMap<String, Summary>,
    #[serde(default)]
    files: BTreeMap<String, Details>,
}

#[derive(Deserialize)]
pub struct Summary {
    statement: Option<Figures>,
    branch: Option<Figures>,
    condition: Option<Figures>,
    subroutine: Option<Figures>,
}

/// A figure that is zero may be missing.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Figures {
    total: Lenient,
    covered: Lenient,
    /// Marked so in the source, whether or not they ran.
    uncoverable: Lenient,
    /// Those that were missed without that mark, or ran in spite of it.
    error: Lenient,
}

type ByLine<T> = BTreeMap<u32, Vec<T>>;

#[derive(Deserialize)]
struct Details {
    statements: Option<ByLine<Element>>,
    branches: Option<ByLine<Decision>>,
    subroutines: Option<ByLine<Element>>,
}

#[derive(Deserialize)]
struct Element {
    name: Option<String>,
    covered: Lenient,
    #[serde(default)]
    uncoverable: Lenient,
}

#[derive(Deserialize)]
struct Decision {
    covered: Vec<Lenient>,
    #[serde(default)]
    uncoverable: Vec<Lenient>,
}

fn recognises(shape: &Shape) -> bool {
    let summary = shape.member("summary");
    summary.is_some_and(|summary| match summary.member(ALL_FILES) {
        Some(criteria) => criteria.first().is_some_and(|it| it.has("total")),
        None => summary.is_empty() && shape.has("runs"),
    })
}

fn read(text: &str, report: &mut Report) -> Result<()> {
    let Document { mut summary, files } = serde_json::from_str(text)?;
    summary.remove(ALL_FILES);
    // A file that was never loaded has no details.
    for (path, details) in files.iter().filter(|(_, it)| it.statements.is_some()) {
        summary.remove(path);
        report.has_counts = true;
        let added = report.add(path, Context::Outside, details.entry());
        added.with_context(|| format!("in {path:?}"))?;
    }
    for (path, summary) in summary {
        let added = summary.totals().and_then(|totals| {
            let entry = Entry {
                summary: Some(totals),
                ..Entry::default()
            };
            report.add(&path, Context::Outside, entry)
        });
        added.with_context(|| format!("in {path:?}"))?;
    }
    Ok(())
}

impl Summary {
    pub fn totals(&self) -> Result<Totals> {
        let ratio = |figures: &Option<Figures>| figures.as_ref().map(Figures::ratio).transpose();
        Ok(Totals {
            statements: ratio(&self.statement)?,
            branches: ratio(&self.branch)?,
            conditions: ratio(&self.condition)?,
            functions: ratio(&self.subroutine)?,
            ..Totals::default()
        })
    }
}

impl Figures {
    /// Uncoverable code that did not run is left out.
    fn ratio(&self) -> Result<Ratio> {
        let [covered, total] = [self.covered, self.total].map(|it| u64::from(it.capped()));
        ensure!(
            covered <= total,
            "a summary has {covered} of {total} covered"
        );
        let unreached = total - covered;
        let excused = unreached.saturating_sub(self.error.0);
        Ok(Ratio {
            covered,
            total: total - excused.min(self.uncoverable.0),
        })
    }
}

impl Details {
    fn entry(&self) -> Entry {
        let mut entry = Entry {
            branches: self.branches.as_ref().map(|_| Vec::new()),
            functions: self.subroutines.as_ref().map(|_| Vec::new()),
            ..Entry::default()
        };
        for (&line, statements) in self.statements.iter().flatten() {
            let count = statements.iter().filter_map(Element::count).max();
            entry.lines.extend(count.map(|count| (line, count)));
        }
        for (&line, decisions) in self.branches.iter().flatten() {
            for (ordinal, decision) in (0..).zip(decisions) {
                decision.add_to(&mut entry, line, ordinal);
            }
        }
        for (&line, subroutines) in self.subroutines.iter().flatten() {
            for subroutine in subroutines {
                let name = subroutine.name.as_deref().unwrap_or("__ANON__");
                if let Some(count) = subroutine.count() {
                    entry.add_function(name, line, None, count);
                }
            }
        }
        entry
    }
}

impl Element {
    fn count(&self) -> Option<u64> {
        unless_excused(self.covered, self.uncoverable)
    }
}

impl Decision {
    fn add_to(&self, entry: &mut Entry, line: u32, ordinal: u32) {
        for (index, (way, &count)) in ["true", "false"].into_iter().zip(&self.covered).enumerate() {
            let uncoverable = self.uncoverable.get(index).copied().unwrap_or_default();
            if let Some(count) = unless_excused(count, uncoverable) {
                entry.add_branch(line, ordinal, Way::Named(way.into()), count);
            }
        }
    }
}

fn unless_excused(count: Lenient, uncoverable: Lenient) -> Option<u64> {
    (count.is_set() || !uncoverable.is_set()).then_some(count.0)
}
