//! Keeps the runtime on `PYTHONPATH` behind a recipe such as `PYTHONPATH=src pytest`.
//!
//! A folder of links to this binary, named like Python's programs, goes first on `PATH`. Started
//! through one, the binary mends `PYTHONPATH` and becomes the real program.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

use anyhow::{Context, Result};

use crate::launch::{Launch, with_first};
use crate::unix;

const SHIMS_VARIABLE: &str = "COVLENS_SHIMS";
const RUNTIME_LINK: &str = "runtime";

fn program_names() -> impl Iterator<Item = String> {
    let plain = ["python", "python3", "pytest", "py.test"].map(str::to_owned);
    let versioned = (9..=15).map(|minor| format!("python3.{minor}"));
    plain.into_iter().chain(versioned)
}

fn python_program_name(program: &OsStr) -> Option<String> {
    let name = Path::new(program).file_name()?;
    program_names().find(|known| name == known.as_str())
}

pub fn install(launch: &mut Launch, runtime: &Path) -> Result<()> {
    // Inside Python, the runtime looks after child processes itself.
    if python_program_name(&launch.job.command[0]).is_some() {
        return Ok(());
    }
    let path = launch.var("PATH");
    let folder = launch.temporary_folder()?;
    let binary = env::current_exe().context("cannot find the covlens binary")?;
    unix::symlink(runtime, folder.join(RUNTIME_LINK))?;
    for name in program_names() {
        if which::which_in(&name, path.as_ref(), launch.job.working_folder).is_ok() {
            unix::symlink(&binary, folder.join(name))?;
        }
    }
    launch.set_var("PATH", with_first(&folder, path));
    launch.set_var(SHIMS_VARIABLE, folder);
    Ok(())
}

pub fn act_as_shim() {
    let mut arguments = env::args_os();
    let Some(name) = arguments.next().and_then(|it| python_program_name(&it)) else {
        return;
    };
    let is_shim_folder = |folder: &PathBuf| folder.join(RUNTIME_LINK).join("_covlens").exists();
    let path = env::var_os("PATH").unwrap_or_default();
    let (shim_folders, others): (Vec<_>, Vec<_>) =
        env::split_paths(&path).partition(is_shim_folder);
    let real_path = env::join_paths(others).unwrap_or_default();
    let Ok(program) = which::which_in(&name, Some(&real_path), ".") else {
        eprintln!("{name}: command not found");
        process::exit(127);
    };

    // A version manager's own shim may look the name up again, and must not come back here.
    let mut command = Command::new(&program);
    command.args(arguments).env("PATH", real_path);
    if let Some(Ok(runtime)) = shim_folders
        .first()
        .map(|it| fs::read_link(it.join(RUNTIME_LINK)))
    {
        command.env("PYTHONPATH", mended(&runtime, env::var_os("PYTHONPATH")));
    }
    eprintln!("{}: {}", program.display(), unix::exec(&mut command));
    process::exit(126);
}

fn mended(runtime: &Path, python_path: Option<OsString>) -> OsString {
    match python_path {
        Some(intact) if env::split_paths(&intact).next().as_deref() == Some(runtime) => intact,
        other => with_first(runtime, other),
    }
}
