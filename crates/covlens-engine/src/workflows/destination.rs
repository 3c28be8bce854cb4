//! The place of a workflow in the repository, and what is there now.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{WorkflowChoices, stamp};

const FOLDER: &str = ".github/workflows";

#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Missing,
    /// It has the new text already.
    Current,
    /// We wrote it, and nobody has edited it.
    Outdated,
    Edited,
    Foreign,
}

pub struct WorkflowFile {
    /// From the repository's root.
    pub path: String,
    pub text: String,
    pub existing: Existing,
}

pub struct Destination {
    path: String,
    /// With `\n` for each line ending, since git may have converted them.
    old_text: Option<String>,
}

impl Destination {
    pub fn inspect(repository: &Path, name: &str) -> Result<Self> {
        let path = format!("{FOLDER}/{name}");
        let mut place = PathBuf::from(repository);
        for part in path.split('/') {
            place.push(part);
            ensure!(
                !place.is_symlink(),
                "{} is a symbolic link, and covlens does not write through those",
                place.display()
            );
        }
        let old_text = match fs::read(&place) {
            Ok(bytes) => Some(String::from_utf8_lossy(&bytes).replace("\r\n", "\n")),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error).context(format!("cannot read {}", place.display())),
        };
        Ok(Self { path, old_text })
    }

    pub fn choices(&self) -> Option<WorkflowChoices> {
        stamp::choices(self.old_text.as_ref().filter(|it| stamp::is_in(it))?)
    }

    pub fn for_text(self, text: String) -> WorkflowFile {
        let existing = match &self.old_text {
            None => Existing::Missing,
            Some(old) if *old == text => Existing::Current,
            Some(old) if stamp::is_intact(old) => Existing::Outdated,
            Some(old) if stamp::is_in(old) => Existing::Edited,
            Some(_) => Existing::Foreign,
        };
        WorkflowFile {
            path: self.path,
            text,
            existing,
        }
    }
}

impl WorkflowFile {
    pub(super) fn write(&self, repository: &Path) -> Result<()> {
        let path = repository.join(&self.path);
        let write = || -> io::Result<()> {
            fs::create_dir_all(repository.join(FOLDER))?;
            fs::write(&path, &self.text)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }
}
