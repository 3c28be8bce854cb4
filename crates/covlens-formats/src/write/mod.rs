//! Writes a record in the formats of other tools: a file per format. See docs/export.md.

mod cobertura;
mod go;
mod istanbul;
mod junit;
mod lcov;
mod listing;
mod omissions;
mod sonarqube;
mod source;
mod test_names;
mod xml;

use std::io::{self, Write};
use std::path::Path;

use covlens_analysis::FileCoverage;
use covlens_model::{FileRecord, Test};

use omissions::Omissions;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrittenFormat {
    Lcov,
    Cobertura,
    Go,
    Istanbul,
    Junit,
    Sonarqube,
}

/// What is to be written.
pub struct Subject<'a> {
    /// Sorted by path.
    pub files: &'a [&'a FileCoverage<'a>],
    pub tests: &'a [&'a Test],
    /// When the record was made.
    pub unix_time: u64,
    pub root: &'a Path,
    /// The text that a file's outline describes, if it is at hand.
    pub source_of: &'a dyn Fn(&FileRecord) -> io::Result<Option<Vec<u8>>>,
    /// The name by which Go's tools find a file.
    pub go_path_of: &'a dyn Fn(&FileRecord) -> String,
}

/// Returns warnings of what it had to leave out. `output` should be buffered.
pub fn write(
    format: WrittenFormat,
    subject: &Subject,
    output: &mut dyn Write,
) -> io::Result<Vec<String>> {
    let write = match format {
        WrittenFormat::Lcov => lcov::write,
        WrittenFormat::Cobertura => cobertura::write,
        WrittenFormat::Go => go::write,
        WrittenFormat::Istanbul => istanbul::write,
        WrittenFormat::Junit => junit::write,
        WrittenFormat::Sonarqube => sonarqube::write,
    };
    let mut omissions = Omissions::default();
    write(subject, output, &mut omissions)?;
    output.flush()?;
    Ok(omissions.warnings())
}
