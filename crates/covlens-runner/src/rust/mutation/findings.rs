//! What the compiler has made of the switches.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::Result;
use covlens_model::ProjectPath;
use serde::{Deserialize, Serialize};

const EXTENSION: &str = "findings";

#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    pub built: BTreeSet<u32>,
    /// Their switches do not compile, though their edits may.
    pub fixed: BTreeSet<u32>,
    /// Their edits do not compile, for these reasons.
    pub rejected: BTreeMap<u32, String>,
    /// Files that some crate has with no switches at all.
    pub unswitched: BTreeSet<ProjectPath>,
}

impl Findings {
    pub fn left_out(&self) -> BTreeSet<u32> {
        self.rejected.keys().chain(&self.fixed).copied().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.built.is_empty() && self.unswitched.is_empty() && self.left_out().is_empty()
    }

    pub fn write(&self, run_folder: &Path) -> Result<()> {
        let suffix = format!(".{EXTENSION}");
        let (_, path) = tempfile::Builder::new()
            .suffix(&suffix)
            .tempfile_in(run_folder)?
            .keep()?;
        Ok(fs::write(path, serde_json::to_vec(self)?)?)
    }

    /// Those of all crates.
    pub fn read(run_folder: &Path) -> Result<Self> {
        let mut all = Self::default();
        for entry in fs::read_dir(run_folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|it| it == EXTENSION) {
                let one: Self = serde_json::from_slice(&fs::read(path)?)?;
                all.built.extend(one.built);
                all.fixed.extend(one.fixed);
                all.rejected.extend(one.rejected);
                all.unswitched.extend(one.unswitched);
            }
        }
        Ok(all)
    }
}
