//! Keeps the runtime on `PYTHONPATH` behind a recipe such as `PYTHONPATH=src pytest`.
//!
//! A folder of links to this binary, named like Python's programs, goes first on `PATH`. Started
//! through one, the binary mends `PYTHONPATH` and becomes the real program.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use crate::launch::{Launch, with_first};
use crate::shims;

const SHIMS_VARIABLE: &str = "COVLENS_SHIMS";
/// Names the link to the program that a shim stood for when the run began.
const REAL_SUFFIX: &str = ".real";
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
    let path = launch.var("PATH");
    let folder = launch.temporary_folder()?;
    let binary = shims::binary()?;
    covlens_system::symlink(runtime, folder.join(RUNTIME_LINK))?;
    for name in program_names() {
        if let Ok(program) = which::which_in(&name, path.as_ref(), launch.job.working_folder) {
            covlens_system::symlink(program, folder.join(format!("{name}{REAL_SUFFIX}")))?;
            covlens_system::symlink(&binary, folder.join(name))?;
        }
    }
    // Inside Python, the runtime hands the shims to those children that need them.
    if python_program_name(&launch.job.command[0]).is_none() {
        launch.set_var("PATH", with_first(&folder, path));
    }
    launch.set_var(SHIMS_VARIABLE, folder);
    Ok(())
}

pub fn act_as_shim() {
    let mut arguments = env::args_os();
    let mut called_as = arguments.next().unwrap_or_default();
    let Some(name) = python_program_name(&called_as) else {
        return;
    };
    let (shim_folder, real_path) =
        shims::split_path(|it| it.join(RUNTIME_LINK).join("_covlens").exists());
    // A script may have kept the shim's full path, and cleared PATH since.
    called_as.push(REAL_SUFFIX);
    let program = Some(Path::new(&called_as)).filter(|it| it.is_absolute());
    let program = program.and_then(|link| fs::read_link(link).ok());
    let Some(program) = program.or_else(|| which::which_in(&name, Some(&real_path), ".").ok())
    else {
        shims::exit_as_not_found(&name);
    };

    let mut command = Command::new(&program);
    command.args(arguments);
    if let Some(Ok(runtime)) = shim_folder.map(|it| fs::read_link(it.join(RUNTIME_LINK))) {
        // A version manager's own shim may look the name up again, and must not come back here.
        command.env("PATH", real_path);
        command.env(
            "PYTHONPATH",
            with_runtime(&runtime, env::var_os("PYTHONPATH")),
        );
    }
    shims::hand_over_to(&mut command);
}

/// The value of `PYTHONPATH` that lets the runtime in.
pub fn with_runtime(runtime: &Path, python_path: Option<OsString>) -> OsString {
    match python_path.filter(|value| !value.is_empty()) {
        // `sitecustomize.py` says why this case is spelled apart.
        None => runtime.join(".").into(),
        Some(intact) if env::split_paths(&intact).any(|entry| entry == runtime) => intact,
        other => with_first(runtime, other),
    }
}
