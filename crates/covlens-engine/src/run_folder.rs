//! The folder under `.covlens/runs/` where one run's processes leave their logs.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::Project;

pub struct RunFolder {
    folder: TempDir,
    /// Every run holds this lock shared. The system lets go of it however the run ends.
    _lock: File,
}

impl RunFolder {
    /// If no other run is going on, removes what killed runs have left, and calls `tidy_up`.
    pub fn create(project: &Project, tidy_up: impl FnOnce()) -> Result<Self> {
        let runs = project.data_path("runs")?;
        let lock_path = project.data_path("runs.lock")?;
        let create = || {
            let lock = File::create(lock_path)?;
            if lock.try_lock().is_ok() {
                fs::remove_dir_all(&runs).ok();
                tidy_up();
                lock.unlock()?;
            }
            lock.lock_shared()?;
            fs::create_dir_all(&runs)?;
            let folder = TempDir::with_prefix_in("run-", &runs)?;
            std::io::Result::Ok(Self {
                folder,
                _lock: lock,
            })
        };
        create().with_context(|| format!("cannot write to {}", runs.display()))
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}
