//! Windows, on which covlens answers from records and reports, but runs no tests. Its runtimes need
//! shared mappings, named pipes and process groups as Unix has them.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::windows::fs::{symlink_dir, symlink_file};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8};

use crate::{Ending, Process};

fn unsupported() -> io::Error {
    let advice = "covlens cannot run tests on Windows; record under WSL, or import a report";
    io::Error::new(io::ErrorKind::Unsupported, advice)
}

pub fn check_supervision() -> io::Result<()> {
    Err(unsupported())
}

pub fn symlink(original: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    match original.as_ref().is_dir() {
        true => symlink_dir(original, link),
        false => symlink_file(original, link),
    }
}

pub fn os_string(bytes: &[u8]) -> OsString {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// Here a file's name says that.
pub fn make_executable(_file: &Path) -> io::Result<()> {
    Ok(())
}

/// It has the rights of its folder.
pub fn create_private(path: &Path) -> io::Result<File> {
    File::create_new(path)
}

pub fn shell_status(status: ExitStatus) -> i32 {
    status.code().unwrap_or(1)
}

// `check_supervision` keeps all that follows from being called.

pub fn stop_flag() -> io::Result<Arc<AtomicBool>> {
    Err(unsupported())
}

pub fn supervise(_command: Command, _marker: Vec<u8>) -> io::Result<Ending> {
    Err(unsupported())
}

pub fn exec(_command: &mut Command) -> io::Error {
    unsupported()
}

pub fn keep(_words: &[OsString]) -> i32 {
    eprintln!("{}", unsupported());
    1
}

pub fn make_pipe(_path: &Path) -> io::Result<File> {
    Err(unsupported())
}

pub fn with_shared_bytes<T>(_path: &Path, _work: impl FnOnce(&[AtomicU8]) -> T) -> io::Result<T> {
    Err(unsupported())
}

pub fn wait_for_pipes(_to_read: &File, _to_write: Option<&File>, _most_milliseconds: u8) {}

pub fn set_own_name(_command: &mut Command, _name: impl AsRef<OsStr>) {}

pub struct Census;

impl Census {
    pub fn below(_ancestor: u32) -> Self {
        Self
    }

    pub fn descendants(&mut self) -> Vec<Process> {
        Vec::new()
    }
}

pub fn kill(_pid: u32) {}
