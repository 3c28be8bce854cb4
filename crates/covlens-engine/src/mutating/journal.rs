//! Verdicts as they come in, so that a run that is killed loses none.
//!
//! The first line names the record that they are about. Each other line has one verdict.

use std::fs::{self, File};
use std::io::Write;

use anyhow::{Context, Result};
use covlens_model::{MutantId, Verdict};
use covlens_store::RecordId;
use serde::Serialize;

use super::Verdicts;
use crate::Project;

const FILE_NAME: &str = "verdicts.log";

pub struct Journal(File);

impl Journal {
    pub fn begin(project: &Project, record: RecordId) -> Result<Self> {
        let path = project.data_path(FILE_NAME)?;
        fs::remove_file(&path).ok();
        let file = File::options().create(true).append(true).open(&path);
        let journal = Self(file.with_context(|| format!("cannot write {}", path.display()))?);
        journal.write_line(&record)?;
        Ok(journal)
    }

    pub fn note(&self, id: MutantId, verdict: &Verdict) -> Result<()> {
        self.write_line(&(id, verdict))
    }

    pub fn discard(&self) -> Result<()> {
        Ok(self.0.set_len(0)?)
    }

    fn write_line(&self, value: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(value)? + "\n";
        ((&self.0).write_all(line.as_bytes())).with_context(|| format!("cannot write {FILE_NAME}"))
    }

    /// A line that was cut short is left out.
    pub fn read(project: &Project, record: RecordId) -> Result<Verdicts> {
        let text = fs::read(project.data_path(FILE_NAME)?).unwrap_or_default();
        let mut lines = text.split(|&byte| byte == b'\n');
        let about = lines.next().and_then(|it| serde_json::from_slice(it).ok());
        let verdicts = lines.filter(|_| about == Some(record));
        Ok(verdicts
            .filter_map(|it| serde_json::from_slice(it).ok())
            .collect())
    }
}
