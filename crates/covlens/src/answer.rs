//! What every answer from a record says about how far it can be trusted.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use covlens_analysis::builds;
use covlens_analysis::words::text::{first_few, some_names};
use covlens_analysis::words::trust::{gaps, owed, owed_count};
use covlens_engine::Project;
use covlens_model::{Build, ProjectPath, Provenance, Record, Skipped};
use serde_json::{Value, json};

use crate::output::terminal;

const NAMES_SHOWN: usize = 3;
pub const CATCH_UP: &str = "catch up with `covlens affected --run`";

pub struct Standing<'a> {
    record: &'a Record,
    changed: BTreeSet<ProjectPath>,
    changed_tests: Vec<ProjectPath>,
    /// For a build from the server, which owes nothing to the work tree.
    provenance: Option<&'a Provenance>,
}

impl<'a> Standing<'a> {
    /// Compares the sources and the tests with the work tree, and warns of whatever is wrong.
    pub fn check(project: &Project, record: &'a Record) -> Result<Self> {
        let standing = Self {
            record,
            changed: covlens_engine::changed_sources(project, record)?,
            changed_tests: covlens_engine::changed_tests(project, record),
            provenance: None,
        };
        Ok(standing.with_warnings())
    }

    /// For an answer that is about the changes themselves, and so needs no warning.
    pub fn known(record: &'a Record, changed: BTreeSet<ProjectPath>) -> Self {
        Self {
            record,
            changed,
            changed_tests: Vec::new(),
            provenance: None,
        }
    }

    /// For a build from the server. It warns too.
    pub fn of_build(build: &'a Build) -> Self {
        let standing = Self {
            provenance: Some(&build.provenance),
            ..Self::known(&build.record, BTreeSet::new())
        };
        standing.with_warnings()
    }

    fn with_warnings(self) -> Self {
        for caveat in self.caveats() {
            warn_on_one_line(&caveat);
        }
        self
    }

    pub fn caveats(&self) -> Vec<String> {
        let mut caveats = gaps(self.record);
        caveats.extend(self.provenance.into_iter().flat_map(builds::caveats));
        if !self.changed.is_empty() {
            let names = some_names(self.changed.iter());
            caveats.push(format!(
                "the record is stale, since sources have changed: {names}"
            ));
        }
        if !self.changed_tests.is_empty() {
            let names = some_names(self.changed_tests.iter());
            caveats.push(format!(
                "tests or helpers have changed since the record, and may now reach other lines: \
                 {names}; {CATCH_UP}"
            ));
        }
        let owed = owed(self.record);
        caveats.extend(owed.map(|it| format!("{it}, so hits may be out of date; {CATCH_UP}")));
        caveats
    }

    pub fn is_stale(&self) -> bool {
        !self.changed.is_empty() || self.provenance.is_some_and(|it| it.is_stale)
    }

    /// `None` if the record is of the work tree already.
    pub fn carried_to_work_tree(&self, project: &Project) -> Result<Option<Record>> {
        let carry = || covlens_engine::carried_to_work_tree(project, self.record, &self.changed);
        self.is_stale().then(carry).transpose()
    }

    pub fn require_fit_for_gate(&self) -> Result<()> {
        let (mend, catch_up) = match self.record.is_imported() {
            _ if self.provenance.is_some() => ("push a new one", String::new()),
            true => ("import a new report", String::new()),
            false => (
                "record again with `covlens run`",
                format!(", or {CATCH_UP}"),
            ),
        };
        ensure!(
            !self.is_stale(),
            "a gate cannot judge a stale record; {mend}{catch_up}"
        );
        ensure!(
            self.record.is_complete(),
            "a gate cannot judge an incomplete record; {mend}"
        );
        if let Some(owed) = owed(self.record) {
            bail!("a gate cannot judge while {owed}; {CATCH_UP}");
        }
        Ok(())
    }

    pub fn require_all_lines(&self) -> Result<()> {
        let mut files = self.record.files.iter();
        if let Some(file) = files.find(|it| it.outline.lacks_missed_lines()) {
            bail!(
                "a gate cannot judge {}, whose report lists only the lines that ran; import a \
                 report of all lines with it",
                terminal::inert(file.path.as_str())
            );
        }
        Ok(())
    }

    /// A JSON answer: the fields that all have, then `fields`.
    pub fn json(&self, fields: Value) -> String {
        let origin = &self.record.origin;
        let mut answer = json!({
            "schema": 1,
            "stale": self.is_stale(),
            "complete": self.record.is_complete(),
            "gaps": self.record.gaps,
            "owed_tests": owed_count(self.record),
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

pub fn warn_of_skipped(skipped: &[Skipped]) {
    for place in first_few(skipped.iter().map(ToString::to_string), NAMES_SHOWN) {
        warn_on_one_line(&format!("not measured: {place}"));
    }
}

pub fn warn_of_outdated_mutants(files: &BTreeSet<ProjectPath>) {
    if !files.is_empty() {
        let names = some_names(files.iter());
        warn_on_one_line(&format!(
            "the imported mutants are of other versions of {names}"
        ));
    }
}

/// After a line break in a file's name, CI would take the rest for a command of its own.
fn warn_on_one_line(text: &str) {
    terminal::warn(&terminal::inert(text));
}

/// Freeing a large record or graph would take a tenth of a command's time.
pub fn kept_until_exit<T>(value: T) -> &'static mut T {
    Box::leak(Box::new(value))
}
