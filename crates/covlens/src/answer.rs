//! What every answer from a record says about how far it can be trusted.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use covlens_engine::Project;
use covlens_model::{ProjectPath, Record, Skipped};
use serde_json::{Value, json};

use crate::output::terminal;

const NAMES_SHOWN: usize = 3;

pub struct Standing<'a> {
    record: &'a Record,
    changed: BTreeSet<ProjectPath>,
}

impl<'a> Standing<'a> {
    /// Also warns of whatever is wrong.
    pub fn check(project: &Project, record: &'a Record) -> Result<Self> {
        let changed = covlens_engine::changed_sources(project, record)?;
        let standing = Self { record, changed };
        for caveat in standing.caveats() {
            terminal::warn(&caveat);
        }
        Ok(standing)
    }

    /// For an answer that is about the changes themselves, and so needs no warning.
    pub fn known(record: &'a Record, changed: BTreeSet<ProjectPath>) -> Self {
        Self { record, changed }
    }

    pub fn caveats(&self) -> Vec<String> {
        let mut caveats = gaps(self.record);
        if !self.changed.is_empty() {
            let names = some_of(self.changed.iter().map(ToString::to_string)).join(", ");
            caveats.push(format!(
                "the record is stale, since sources have changed: {names}"
            ));
        }
        caveats
    }

    pub fn require_fit_for_gate(&self) -> Result<()> {
        let mend = "record again with `covlens run`";
        ensure!(
            self.changed.is_empty(),
            "a gate cannot judge a stale record; {mend}"
        );
        ensure!(
            self.record.is_complete(),
            "a gate cannot judge an incomplete record; {mend}"
        );
        Ok(())
    }

    /// A JSON answer: the fields that all have, then `fields`.
    pub fn json(&self, fields: Value) -> String {
        let origin = &self.record.origin;
        let mut answer = json!({
            "schema": 1,
            "stale": !self.changed.is_empty(),
            "complete": self.record.is_complete(),
            "gaps": self.record.gaps,
            "commit": origin.commit,
            "branch": origin.branch,
            "label": origin.label,
        });
        if let (Value::Object(answer), Value::Object(fields)) = (&mut answer, fields) {
            answer.extend(fields);
        }
        format!("{answer}\n")
    }
}

pub fn gaps(record: &Record) -> Vec<String> {
    let gaps = some_of(record.gaps.iter().cloned()).into_iter();
    gaps.map(|gap| format!("the record is incomplete: {gap}"))
        .collect()
}

pub fn warn_of_skipped(skipped: &[Skipped]) {
    for place in some_of(skipped.iter().map(ToString::to_string)) {
        terminal::warn(&format!("not measured: {place}"));
    }
}

/// The first few items, and how many more there are.
fn some_of(items: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let more = items.len().saturating_sub(NAMES_SHOWN);
    let rest = (more > 0).then(|| format!("and {more} more"));
    items.take(NAMES_SHOWN).chain(rest).collect()
}
