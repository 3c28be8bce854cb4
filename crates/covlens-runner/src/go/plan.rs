//! What our stand-ins for the go command and its tools need to know about the run.
//!
//! It lies in a temporary folder with the instrumented copies. Go's build cache goes by their
//! content, so it does not matter that the folder's name changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::mutation::switches::{Findings, Switches, Use};
use super::runtime::HOST_PACKAGE;
use super::sources::{self, Probes, Source};
use crate::launch::Content;
use crate::{Job, Purpose};

const FILE_NAME: &str = "covlens-plan.json";

#[derive(Serialize, Deserialize)]
pub struct Plan {
    pub content: Content,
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
        let (sources, mut capacity) = sources::lay_out(job.files, job.cache_folder);
        let content = job.purpose.content();
        if content != Content::Probes {
            capacity = sources::capacity_for(0);
        }
        let mut copies = BTreeMap::new();
        for (number, source) in sources.into_iter().enumerate() {
            // With the underscore, the folder is no package even if it lies in the project.
            let mut copy = folder.join(format!("_{number}.go"));
            let text = match job.purpose {
                Purpose::Edited(Some((_, text))) => {
                    // Go's cover tool puts the file's name into its profile.
                    copy.set_extension("");
                    fs::create_dir(&copy)?;
                    copy.push(source.path.file_name());
                    text.to_vec()
                }
                Purpose::Switched => {
                    let switches = Switches::read(&source.code)?;
                    let mutant_count = switches.mutants().last().map_or(0, |it| it + 1);
                    capacity = capacity.max(sources::capacity_for(mutant_count));
                    // We learn which mutants build only if Go's cache does not have the package.
                    let text = switches.text(&Findings::default(), Use::Running);
                    format!("{text}// {folder:?}\n").into_bytes()
                }
                _ => source.text(HOST_PACKAGE, Probes::Included)?,
            };
            fs::write(&copy, text)?;
            copies.insert(copy, source);
        }
        let plan = Self {
            content,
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

    /// The copy and the source, given the path of either.
    pub fn source_behind(&self, file: &Path) -> Option<(&Path, &Source)> {
        let is_original = |source: &Source| {
            let mut roots = [&self.root].into_iter().chain(&self.linked_root);
            roots.any(|root| source.path.under(root) == file)
        };
        let found = self.sources.get_key_value(file);
        let found = found.or_else(|| self.sources.iter().find(|(_, it)| is_original(it)));
        found.map(|(copy, source)| (copy.as_path(), source))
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
