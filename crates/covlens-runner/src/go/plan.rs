//! What our stand-ins for the go command and its tools need to know about the run.
//!
//! It lies in a temporary folder with the instrumented copies. Go's build cache goes by their
//! content, so it does not matter that the folder's name changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::runtime::HOST_PACKAGE;
use super::sources::{self, Probes, Source};
use crate::Job;

const FILE_NAME: &str = "covlens-plan.json";

#[derive(Serialize, Deserialize)]
pub struct Plan {
    pub folder: PathBuf,
    pub root: PathBuf,
    /// Go names files by way of `PWD`, which may lead to the root through a symbolic link.
    pub linked_root: Option<PathBuf>,
    pub run_folder: PathBuf,
    pub cache_folder: PathBuf,
    pub capacity: u32,
    pub counting: bool,
    /// By the path of the instrumented copy.
    pub sources: BTreeMap<PathBuf, Source>,
}

impl Plan {
    pub fn write(job: &Job, folder: PathBuf) -> Result<Self> {
        let (sources, capacity) = sources::lay_out(job.files, job.cache_folder);
        let mut copies = BTreeMap::new();
        for (number, source) in sources.into_iter().enumerate() {
            // With the underscore, the folder is no package even if it lies in the project.
            let copy = folder.join(format!("_{number}.go"));
            fs::write(&copy, source.text(HOST_PACKAGE, Probes::Included)?)?;
            copies.insert(copy, source);
        }
        let plan = Self {
            folder,
            root: job.root.to_owned(),
            linked_root: as_the_shell_spells_it(job.root),
            run_folder: job.run_folder.to_owned(),
            cache_folder: job.cache_folder.to_owned(),
            capacity,
            counting: job.counts,
            sources: copies,
        };
        fs::write(plan.folder.join(FILE_NAME), serde_json::to_vec(&plan)?)?;
        Ok(plan)
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let plan = fs::read(folder.join(FILE_NAME)).context("the run has ended")?;
        Ok(serde_json::from_slice(&plan)?)
    }

    pub fn is_in(folder: &Path) -> bool {
        folder.join(FILE_NAME).exists()
    }
}

fn as_the_shell_spells_it(root: &Path) -> Option<PathBuf> {
    let working_folder = PathBuf::from(env::var_os("PWD")?);
    let spelled = working_folder.ancestors().find_map(|folder| {
        let below = root.strip_prefix(folder.canonicalize().ok()?).ok()?;
        Some(folder.join(below))
    });
    spelled.filter(|spelled| spelled != root)
}
