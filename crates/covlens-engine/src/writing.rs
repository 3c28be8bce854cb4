//! Gives the writers of other tools' formats what they need of the project.

use std::io::{self, Write};

use anyhow::Result;
use covlens_analysis::FileCoverage;
use covlens_formats::{Subject, WrittenFormat};
use covlens_model::{FileRecord, Record, Test};
use covlens_store::Sources;

use crate::Project;

/// It holds these `files` and `tests` of `record`, whose `texts` are given unless they are stored in
/// the project. Returns warnings of what was left out.
pub fn write_report(
    project: &Project,
    (record, texts): (&Record, Option<&Sources>),
    (files, tests): (&[&FileCoverage], &[&Test]),
    format: WrittenFormat,
    output: &mut dyn Write,
) -> Result<Vec<String>> {
    let store = texts.is_none().then(|| project.store()).transpose()?;
    let source_of = |file: &FileRecord| {
        let source = match &store {
            Some(store) => file.source.map(|hash| store.source(hash)).transpose(),
            None => Ok(file.source.and_then(|hash| texts?.get(&hash).cloned())),
        };
        source.map_err(io::Error::other)
    };
    let subject = Subject {
        files,
        tests,
        unix_time: record.origin.unix_time,
        root: &project.root,
        source_of: &source_of,
        go_path_of: &|file| go_path(project, file),
    };
    Ok(covlens_formats::write(format, &subject, output)?)
}

fn go_path(project: &Project, file: &FileRecord) -> String {
    let path = &file.path;
    // A report that matched no source has left its own import path here.
    if file.source.is_none() && !path.under(&project.root).is_file() {
        return path.to_string();
    }
    match covlens_runner::go_import_path(&project.root.join(path.folder())) {
        Some(package) => format!("{package}/{}", path.file_name()),
        // Go takes only a path with a leading dot for that of a file.
        None => format!("./{path}"),
    }
}
