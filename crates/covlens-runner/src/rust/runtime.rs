//! The sources of the two libraries that go into users' programs, and their builds.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use covlens_model::ContentHash;

use crate::runtime_files::{RuntimeFile, runtime_file};

pub const PROBES: &[RuntimeFile] = &[
    runtime_file!("probes/lib.rs"),
    runtime_file!("probes/log.rs"),
    runtime_file!("probes/memory.rs"),
    runtime_file!("probes/mutants.rs"),
    runtime_file!("probes/run.rs"),
    runtime_file!("probes/system.rs"),
];

pub const HARNESS: &[RuntimeFile] = &[
    runtime_file!("harness/label.rs"),
    runtime_file!("harness/lib.rs"),
    runtime_file!("harness/orders.rs"),
    runtime_file!("harness/outcomes.rs"),
    runtime_file!("harness/reads.rs"),
    runtime_file!("harness/session.rs"),
    runtime_file!("harness/turns.rs"),
];

/// The libraries as one compiler builds them for one target.
pub struct Libraries<'a> {
    rustc: &'a OsStr,
    target: Option<&'a OsStr>,
    sources: &'a Path,
    pub folder: PathBuf,
}

impl<'a> Libraries<'a> {
    pub fn new(rustc: &'a OsStr, target: Option<&'a OsStr>, sources: &'a Path) -> Result<Self> {
        let version = Command::new(rustc).arg("-vV").output()?.stdout;
        let key = [&version, target.unwrap_or_default().as_encoded_bytes()];
        let folder = sources.join(ContentHash::of_parts(key).to_string());
        fs::create_dir_all(&folder)?;
        Ok(Self {
            rustc,
            target,
            sources,
            folder,
        })
    }

    pub fn probes(&self) -> Result<PathBuf> {
        self.built("covlens_runtime", "probes", None)
    }

    pub fn harness(&self) -> Result<PathBuf> {
        self.built("covlens_harness", "harness", Some(&self.probes()?))
    }

    /// They use unstable features, which is allowed for them alone and not for the user's crates.
    fn built(&self, name: &str, source: &str, probes: Option<&Path>) -> Result<PathBuf> {
        let file_name = format!("lib{name}.rlib");
        let library = self.folder.join(&file_name);
        let lock = File::create(self.folder.join(format!("{name}.lock")))?;
        lock.lock()?;
        if library.exists() {
            return Ok(library);
        }
        let draft = tempfile::tempdir_in(&self.folder)?;
        let mut rustc = Command::new(self.rustc);
        rustc.env("RUSTC_BOOTSTRAP", "1");
        rustc.arg(self.sources.join(source).join("lib.rs"));
        rustc.args(["--crate-name", name, "--crate-type=rlib", "--edition=2021"]);
        rustc.args(["-O", "-Ccodegen-units=1", "--cap-lints=allow"]);
        rustc.arg("--out-dir").arg(draft.path());
        if let Some(target) = self.target {
            rustc.arg("--target").arg(target);
        }
        if let Some(probes) = probes {
            rustc.arg(format!("--extern=covlens_runtime={}", probes.display()));
        }
        let output = rustc.output()?;
        let complaints = String::from_utf8_lossy(&output.stderr);
        let first = complaints.lines().next().unwrap_or_default();
        ensure!(
            output.status.success(),
            "this rustc cannot build {name} ({first})"
        );
        fs::rename(draft.path().join(file_name), &library)?;
        Ok(library)
    }
}
