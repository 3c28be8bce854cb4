//! Gives mutants their place in a report: a file and a line.

use std::collections::BTreeMap;

use anyhow::Result;
use covlens_model::ReportedMutant;

use crate::syntax::numbers;
use crate::{MutatedFile, Report};

/// For a format that lists mutants of all files together, and has no sources.
#[derive(Default)]
pub struct MutantsByPath(BTreeMap<String, Vec<ReportedMutant>>);

impl MutantsByPath {
    pub fn add(&mut self, path: String, mutant: ReportedMutant) {
        self.0.entry(path).or_default().push(mutant);
    }

    pub fn add_to(self, report: &mut Report, language_of: fn(&str) -> &str) {
        for (path, mutants) in self.0 {
            report.mutated.push(MutatedFile {
                language: language_of(&path).to_owned(),
                path: path.into(),
                text: None,
                mutants,
            });
        }
    }
}

/// To leave out a mutant that has no line would change the score.
pub fn checked_line(line: u32, report: &mut Report) -> Result<u32> {
    numbers::within_line_limit(line.into())?;
    if line == 0 {
        report.warn("it has mutants on a line 0, which are put on line 1");
    }
    Ok(line.max(1))
}
