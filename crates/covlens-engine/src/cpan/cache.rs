//! `.covlens/cpan-testers/DIST/RELEASE/`: a summary, and for each report its gist and its script.

use std::collections::HashSet;
use std::fs::{self};
use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use covlens_analysis::cpan::Script;
use covlens_model::cpan::{Guid, Report, Summary};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Subject;
use crate::Project;
use crate::project::DATA_FOLDER;

/// Raise it when the model changes or reports are read better, so that they are fetched again.
const FORMAT: u32 = 1;
const SUMMARY: &str = "summary.json";

pub struct Cache<'a> {
    project: &'a Project,
    /// Within `.covlens/`.
    name: String,
}

impl<'a> Cache<'a> {
    pub(super) fn of(project: &'a Project, subject: &Subject) -> Self {
        let release = subject.release.as_ref().map_or("latest", |it| it.as_str());
        let name = format!("cpan-testers/{}/{release}", subject.dist);
        Self { project, name }
    }

    pub fn folder_in_project(&self) -> String {
        format!("{DATA_FOLDER}/{}", self.name)
    }

    pub fn summary(&self) -> Result<Option<Summary>> {
        let path = || format!("{}/{SUMMARY}", self.folder_in_project());
        let summary = self.read(SUMMARY);
        summary.with_context(|| format!("cannot read {}", path()))
    }

    /// One that is damaged is as good as missing, and so gets fetched again.
    pub fn report(&self, guid: &Guid) -> Option<Report> {
        self.read(&report_name(guid)).ok()?
    }

    /// Also drops the reports and scripts that it does not list, as those of an earlier release.
    pub fn replace_summary(&self, summary: &Summary) -> Result<()> {
        self.write_json(SUMMARY, summary)?;
        let guids = summary.entries.iter().flat_map(|it| &it.guid);
        let names = guids.flat_map(|it| [report_name(it), Script::name_for(it)]);
        let listed: HashSet<String> = names.chain([SUMMARY.to_owned()]).collect();
        for file in fs::read_dir(self.folder())?.flatten() {
            let name = file.file_name().to_string_lossy().into_owned();
            // A name with a leading dot is the draft of another run.
            if !listed.contains(&name) && !name.starts_with('.') {
                fs::remove_file(file.path()).ok();
            }
        }
        Ok(())
    }

    pub fn add_report(&self, guid: &Guid, report: &Report) -> Result<()> {
        self.write_json(&report_name(guid), report)
    }

    pub fn write_script(&self, script: &Script) -> Result<()> {
        self.write(&script.name, script.text.as_bytes())
    }

    fn folder(&self) -> PathBuf {
        self.project.root.join(self.folder_in_project())
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let bytes = match fs::read(self.folder().join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes?,
        };
        let (format, value): (u32, T) = serde_json::from_slice(&bytes)?;
        ensure!(format == FORMAT, "another version of covlens wrote it");
        Ok(Some(value))
    }

    fn write_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.write(name, &serde_json::to_vec(&(FORMAT, value))?)
    }

    fn write(&self, name: &str, content: &[u8]) -> Result<()> {
        let folder = self.project.data_path(&self.name)?;
        let replace = || {
            fs::create_dir_all(&folder)?;
            covlens_store::replace_file(&folder.join(name), content)
        };
        replace().with_context(|| format!("cannot write to {}", self.folder_in_project()))
    }
}

fn report_name(guid: &Guid) -> String {
    format!("report-{guid}.json")
}
