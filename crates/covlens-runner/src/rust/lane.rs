//! A folder that Cargo builds in under covlens, so that the user's own stays as it is.
//!
//! There are lanes for each purpose, since one build would undo the other, and one run holds each.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::Result;
use covlens_model::{ContentHash, ProjectPath};
use serde::{Deserialize, Serialize};

use crate::ProbedFile;
use crate::launch::Content;

pub const WRAPPER: &str = "covlens-rustc";
/// Cargo keeps apart what it builds through different wrappers of this kind.
pub const MEMBER_WRAPPER: &str = "covlens-member";
pub const RUSTDOC: &str = "covlens-rustdoc";
pub const DOCTEST_KEEPER: &str = "covlens-doctest";
const RUNTIME_STAMP: &str = "runtime";

#[derive(Serialize, Deserialize)]
pub struct Lane {
    pub folder: PathBuf,
}

impl Lane {
    /// Waits if `max_count` lanes are all in use. It is free again once the file is dropped.
    pub fn take(cache: &Path, content: Content, max_count: usize) -> io::Result<(Self, File)> {
        let mut number = 0;
        loop {
            let lane = Self::numbered(cache, content, number % max_count);
            let lock = lane.lock_file()?;
            if number == max_count {
                lock.lock()?;
            } else if let Err(error) = lock.try_lock() {
                match error {
                    fs::TryLockError::WouldBlock => number += 1,
                    fs::TryLockError::Error(error) => return Err(error),
                }
                continue;
            }
            lane.borrow_dependencies(&Self::numbered(cache, Content::Probes, 0))?;
            return Ok((lane, lock));
        }
    }

    fn numbered(cache: &Path, content: Content, number: usize) -> Self {
        let kind = match content {
            Content::Probes => "probes",
            Content::Edit => "edits",
            Content::Switches => "switches",
        };
        let folder = cache.join("rust").join(format!("{kind}-{number}"));
        Self { folder }
    }

    fn lock_file(&self) -> io::Result<File> {
        fs::create_dir_all(self.stamps())?;
        File::create(self.folder.join("lock"))
    }

    /// Other people's crates are the same in every lane. If the copy fails, they are built again.
    fn borrow_dependencies(&self, other: &Self) -> io::Result<()> {
        if self.target().exists() || !other.target().exists() {
            return Ok(());
        }
        let lock = other.lock_file()?;
        if lock.try_lock_shared().is_ok() {
            let draft = tempfile::tempdir_in(&self.folder)?;
            let mut copy = Command::new("cp");
            copy.arg("-pR").arg(other.target()).arg(draft.path());
            if copy.output().is_ok_and(|it| it.status.success()) {
                fs::rename(draft.path().join("target"), self.target())?;
            }
        }
        Ok(())
    }

    pub fn target(&self) -> PathBuf {
        self.folder.join("target")
    }

    /// For `PATH`.
    pub fn stand_ins(&self) -> PathBuf {
        self.folder.join("bin")
    }

    pub fn link_shims(&self, binary: &Path) -> io::Result<()> {
        fs::create_dir_all(self.stand_ins())?;
        let wrappers =
            [WRAPPER, MEMBER_WRAPPER, RUSTDOC, DOCTEST_KEEPER].map(|it| self.folder.join(it));
        let stand_ins = ["cargo", "rustc"].map(|it| self.stand_ins().join(it));
        for shim in wrappers.into_iter().chain(stand_ins) {
            if !fs::read_link(&shim).is_ok_and(|it| it == binary) {
                fs::remove_file(&shim).ok();
                covlens_system::symlink(binary, shim)?;
            }
        }
        Ok(())
    }

    fn stamps(&self) -> PathBuf {
        self.folder.join("stamps")
    }

    /// A file that changes whenever the code that is served for `path` does. Cargo is told that a
    /// crate depends on it, and so builds just those again that have other code.
    fn stamp(&self, path: &ProjectPath) -> PathBuf {
        let name = ContentHash::of(path.as_str().as_bytes()).to_string();
        self.stamps().join(name)
    }

    pub fn update_stamps(&self, files: &[ProbedFile], runtime: &Path) -> Result<()> {
        let mut wanted = HashMap::new();
        for stamp in fs::read_dir(self.stamps())? {
            wanted.insert(stamp?.path(), &[][..]);
        }
        wanted.extend(
            files
                .iter()
                .map(|it| (self.stamp(&it.path), it.code.as_bytes())),
        );
        let runtime = runtime.as_os_str().as_encoded_bytes();
        wanted.insert(self.stamps().join(RUNTIME_STAMP), runtime);
        for (stamp, content) in wanted {
            if !fs::read(&stamp).is_ok_and(|it| it == content) {
                fs::write(stamp, content)?;
            }
        }
        Ok(())
    }

    /// Those of a crate with these files. One that is served as it is gets an empty stamp.
    pub fn stamps_of<'p>(
        &self,
        paths: impl Iterator<Item = &'p ProjectPath>,
    ) -> io::Result<Vec<PathBuf>> {
        let mut stamps = vec![self.stamps().join(RUNTIME_STAMP)];
        for stamp in paths.map(|it| self.stamp(it)) {
            if let Ok(new) = File::create_new(&stamp) {
                new.set_modified(SystemTime::UNIX_EPOCH)?;
            }
            stamps.push(stamp);
        }
        Ok(stamps)
    }
}
