//! Gives mutants their place in a report: a file and a line.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use covlens_model::ReportedMutant;

use crate::{MutatedFile, Report, limits};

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
    ensure!(
        line <= limits::LINE_NUMBER,
        "a line's number is above {}",
        limits::LINE_NUMBER
    );
    if line == 0 {
        let warning = "it has mutants on a line 0, which are put on line 1";
        report.warnings.insert(warning.to_owned());
    }
    Ok(line.max(1))
}
