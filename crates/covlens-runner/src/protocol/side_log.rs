//! Messages to the binary from where no runtime is, each in a log of its own.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use covlens_model::ProjectPath;

use super::line;

pub fn note(run_folder: &Path, text: &str) -> io::Result<()> {
    write(run_folder, &line(&["note", text])).map(drop)
}

pub fn gap(run_folder: &Path, reason: &str) -> io::Result<()> {
    let lines = line(&["session"]) + &line(&["session-end", reason]);
    write(run_folder, &lines).map(drop)
}

pub fn unobserved(run_folder: &Path, path: &ProjectPath, reason: &str) -> io::Result<()> {
    let message = line(&["unobserved", path.as_str(), "1", reason]);
    write(run_folder, &message).map(drop)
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
