//! Messages to the binary from where no runtime is, each in a log of its own.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use covlens_model::ProjectPath;

pub fn note(run_folder: &Path, text: &str) -> io::Result<()> {
    write(run_folder, &format!("note\t{}\n", escaped(text))).map(drop)
}

pub fn gap(run_folder: &Path, reason: &str) -> io::Result<()> {
    let reason = escaped(reason);
    write(run_folder, &format!("session\nsession-end\t{reason}\n")).map(drop)
}

pub fn unobserved(run_folder: &Path, path: &ProjectPath, reason: &str) -> io::Result<()> {
    let (path, reason) = (escaped(path.as_str()), escaped(reason));
    write(run_folder, &format!("unobserved\t{path}\t1\t{reason}\n")).map(drop)
}

pub fn escaped(text: &str) -> String {
    let text = text.replace('\\', "\\\\");
    text.replace('\t', "\\t").replace('\n', "\\n")
}

/// Returns the path of the new log.
pub fn write(run_folder: &Path, lines: &str) -> io::Result<PathBuf> {
    let mut builder = tempfile::Builder::new();
    let (mut log, path) = builder.suffix(".log").tempfile_in(run_folder)?.keep()?;
    log.write_all(lines.as_bytes())?;
    Ok(path)
}

pub fn append(log: &Path, lines: &str) -> io::Result<()> {
    File::options()
        .append(true)
        .open(log)?
        .write_all(lines.as_bytes())
}
