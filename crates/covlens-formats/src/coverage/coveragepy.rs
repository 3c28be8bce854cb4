//! What `coverage json` writes, in its formats 1 to 3.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context as _, Result};
use covlens_model::Way;
use serde::Deserialize;

use crate::entry::Entry;
use crate::format::Reader;
use crate::syntax::json::Shape;
use crate::{Context, Format, Kind, Report};

pub const FORMAT: Format = Format {
    name: "coveragepy",
    kind: Kind::Coverage,
    reader: Reader::Json { recognises, read },
};

#[derive(Deserialize)]
struct Document {
    meta: Meta,
    files: BTreeMap<String, File>,
}

#[derive(Deserialize)]
struct Meta {
    #[serde(default)]
    branch_coverage: bool,
}

#[derive(Deserialize)]
struct File {
    executed_lines: BTreeSet<u32>,
    missing_lines: BTreeSet<u32>,
    #[serde(default)]
    excluded_lines: BTreeSet<u32>,
    executed_branches: Option<Vec<Jump>>,
    missing_branches: Option<Vec<Jump>>,
    functions: Option<BTreeMap<String, Function>>,
    #[serde(default)]
    contexts: BTreeMap<u32, Vec<String>>,
}

/// From a line to a line. An exit goes to minus the first line of what it leaves.
type Jump = (u32, i64);

#[derive(Deserialize)]
struct Function {
    executed_lines: Vec<u32>,
    missing_lines: Vec<u32>,
    start_line: Option<u32>,
}

fn recognises(shape: &Shape) -> bool {
    let meta = shape.member("meta");
    let first_file = || shape.member("files")?.first();
    shape.has("files")
        && meta.is_some_and(|meta| {
            meta.has("branch_coverage") || first_file().is_some_and(|it| it.has("executed_lines"))
        })
}

fn read(text: &str, report: &mut Report) -> Result<()> {
    let Document { meta, files } = serde_json::from_str(text)?;
    let labels = files.values().flat_map(|it| it.contexts.values().flatten());
    let static_contexts = BTreeSet::from_iter(labels.filter_map(|it| split_label(it).0));
    for (path, file) in &files {
        if meta.branch_coverage && file.executed_branches.is_none() {
            report.warn("its version of coverage.py lists no branches, so they are left out");
        }
        let added = file.add_to(report, path, &static_contexts);
        added.with_context(|| format!("in {path:?}"))?;
    }
    Ok(())
}

/// Of `[static|]name[|phase]`, the first two. pytest-cov adds the phase.
fn split_label(label: &str) -> (Option<&str>, &str) {
    let mut phases = ["|run", "|setup", "|teardown"].iter();
    let label = (phases.find_map(|it| label.strip_suffix(it))).unwrap_or(label);
    // A test's parameters may hold bars too.
    let before_parameters = label.split_once("::").map_or(label, |(file, _)| file);
    match before_parameters.rfind('|') {
        Some(bar) => (Some(&label[..bar]), &label[bar + 1..]),
        None => (None, label),
    }
}

impl File {
    fn add_to(&self, report: &mut Report, path: &str, statics: &BTreeSet<&str>) -> Result<()> {
        if self.contexts.is_empty() {
            return report.add(path, Context::Outside, self.entry());
        }
        report.add(path, Context::Total, self.entry())?;
        for (test, lines) in self.lines_by_test(statics) {
            let context = test.map_or(Context::Outside, |it| Context::Test(it.into()));
            let entry = Entry {
                lines: lines.into_iter().map(|line| (line, 1)).collect(),
                ..Entry::default()
            };
            report.add(path, context, entry)?;
        }
        Ok(())
    }

    fn entry(&self) -> Entry {
        // Older versions list an excluded line as executed if it ran.
        let executed = self.executed_lines.difference(&self.excluded_lines);
        let missing = self.missing_lines.iter().map(|&line| (line, 0));
        let mut entry = Entry {
            lines: executed.map(|&line| (line, 1)).chain(missing).collect(),
            branches: self.executed_branches.as_ref().map(|_| Vec::new()),
            functions: self.functions.as_ref().map(|_| Vec::new()),
            ..Entry::default()
        };
        self.add_branches(&mut entry);
        for (name, function) in self.functions.iter().flatten() {
            function.add_to(&mut entry, name);
        }
        entry
    }

    fn add_branches(&self, entry: &mut Entry) {
        let executed = self.executed_branches.iter().flatten().map(|&it| (it, 1));
        let missing = self.missing_branches.iter().flatten().map(|&it| (it, 0));
        let jumps = Vec::from_iter(BTreeMap::from_iter(missing.chain(executed)));
        for of_line in jumps.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
            // A lambda or a generator on the line has an exit of its own.
            let exit_count = of_line.iter().filter(|((_, to), _)| *to < 0).count();
            for &((line, to), count) in of_line {
                let name = match to {
                    0.. => format!("went to line {to}"),
                    _ if exit_count == 1 => "left its function".to_owned(),
                    _ => format!("left the function of line {}", to.unsigned_abs()),
                };
                entry.add_branch(line, 0, Way::Named(name.into()), count);
            }
        }
    }

    fn lines_by_test(&self, statics: &BTreeSet<&str>) -> BTreeMap<Option<&str>, BTreeSet<u32>> {
        let mut lines: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (&line, labels) in &self.contexts {
            let Some(line) = self.executed_statement_at(line) else {
                continue;
            };
            for label in labels {
                let name = split_label(label).1;
                let is_test = !name.is_empty() && !statics.contains(&**label);
                let test = is_test.then_some(name);
                lines.entry(test).or_default().insert(line);
            }
        }
        lines
    }

    /// Contexts are given for the lines that Python traced, which may lie within a statement.
    fn executed_statement_at(&self, line: u32) -> Option<u32> {
        let nearest = |lines: &BTreeSet<u32>| lines.range(..=line).next_back().copied();
        let other = nearest(&self.missing_lines).max(nearest(&self.excluded_lines));
        nearest(&self.executed_lines).filter(|&it| Some(it) > other)
    }
}

impl Function {
    fn add_to(&self, entry: &mut Entry, key: &str) {
        // A namesake has its line after an `@`, and the code outside all functions has no name.
        let name = key.split_once('@').map_or(key, |(name, _)| name);
        let lines = || self.executed_lines.iter().chain(&self.missing_lines);
        // Without a statement, nothing tells whether it ran.
        if let Some(&first) = lines().min().filter(|_| !name.is_empty()) {
            let line = self.start_line.unwrap_or(first);
            let has_run = !self.executed_lines.is_empty();
            entry.add_function(name, line, lines().max().copied(), has_run.into());
        }
    }
}
