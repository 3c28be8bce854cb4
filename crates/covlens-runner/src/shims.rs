//! What all shims share. A shim is a link to this binary under another program's name.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{self, Command};

use anyhow::{Context, Result};

/// What a shim links to.
pub fn binary() -> Result<PathBuf> {
    env::current_exe().context("cannot find the covlens binary")
}

/// The first folder of shims on `PATH`, and `PATH` without any of them.
pub fn split_path(has_shims: impl Fn(&Path) -> bool) -> (Option<PathBuf>, OsString) {
    let path = env::var_os("PATH").unwrap_or_default();
    let (ours, others): (Vec<_>, Vec<_>) = env::split_paths(&path).partition(|it| has_shims(it));
    let real_path = env::join_paths(others).unwrap_or_default();
    (ours.into_iter().next(), real_path)
}

/// Replaces this process, or fails as a shell would.
pub fn hand_over_to(command: &mut Command) -> ! {
    let error = covlens_system::exec(command);
    eprintln!("{}: {error}", command.get_program().display());
    process::exit(126)
}

pub fn exit_as_not_found(name: &str) -> ! {
    eprintln!("{name}: command not found");
    process::exit(127)
}
