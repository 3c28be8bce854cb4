//! Messages to the binary from where no runtime is, each in a log of its own.

use std::io::{self, Write};
use std::path::Path;

use covlens_model::ProjectPath;

pub fn note(run_folder: &Path, text: &str) -> io::Result<()> {
    write(run_folder, &format!("note\t{}\n", escaped(text)))
}

pub fn gap(run_folder: &Path, reason: &str) -> io::Result<()> {
    let reason = escaped(reason);
    write(run_folder, &format!("session\nsession-end\t{reason}\n"))
}

pub fn unobserved(run_folder: &Path, path: &ProjectPath, reason: &str) -> io::Result<()> {
    let path = escaped(path.as_str());
    write(run_folder, &format!("unobserved\t{path}\t1\t{reason}\n"))
}

pub fn escaped(text: &str) -> String {
    let text = text.replace('\\', "\\\\");
    text.replace('\t', "\\t").replace('\n', "\\n")
}

fn write(run_folder: &Path, lines: &str) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    let (mut log, _) = builder.suffix(".log").tempfile_in(run_folder)?.keep()?;
    log.write_all(lines.as_bytes())
}
