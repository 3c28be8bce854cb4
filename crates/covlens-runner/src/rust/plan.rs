//! What the shims have to know about the run that they work for.

use std::ffi::OsString;
use std::path::PathBuf;
use std::{env, fs};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::lane::Lane;
use crate::ProbedFile;
use crate::launch::Content;

pub const PLAN_VARIABLE: &str = "COVLENS_RUST_PLAN";

#[derive(Serialize, Deserialize)]
pub struct Plan {
    pub root: PathBuf,
    pub cache_folder: PathBuf,
    pub run_folder: PathBuf,
    /// Holds the sources of the runtime.
    pub runtime: PathBuf,
    pub lane: Lane,
    pub content: Content,
    /// Those that have code to be served, sorted.
    pub files: Vec<ProbedFile>,
    /// The user's own, such as sccache. It still gets other people's crates.
    pub wrapper: Option<OsString>,
    pub rustdoc: OsString,
}

impl Plan {
    pub fn write(&self) -> Result<PathBuf> {
        let path = self.run_folder.join("rust.json");
        fs::write(&path, serde_json::to_vec(self)?)?;
        Ok(path)
    }

    /// `None` once the run has ended.
    pub fn read() -> Option<Self> {
        serde_json::from_slice(&fs::read(env::var_os(PLAN_VARIABLE)?).ok()?).ok()
    }
}
