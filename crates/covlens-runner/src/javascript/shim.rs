//! Keeps the runtime in `NODE_OPTIONS` behind a script such as `NODE_OPTIONS=--flag jest`.
//!
//! A folder with a link to this binary, named `node`, goes first on `PATH`. Started through it, the
//! binary mends `NODE_OPTIONS` and becomes the real program.

use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

use anyhow::Result;

use super::with_preload;
use crate::launch::{Launch, with_first};
use crate::shims;

const PROGRAM: &str = "node";
const PRELOAD_LINK: &str = "covlens-preload";
/// Lets the runtime put the shim's folder first again.
const FOLDER_VARIABLE: &str = "COVLENS_NODE_SHIM";
/// A process's id, and then the programs that the shim has become in it, joined like `PATH`.
const TRIED_VARIABLE: &str = "COVLENS_NODES_TRIED";

pub fn install(launch: &mut Launch, preload: &Path) -> Result<()> {
    let path = launch.var("PATH");
    if which::which_in(PROGRAM, path.as_ref(), launch.job.working_folder).is_err() {
        return Ok(());
    }
    let folder = launch.temporary_folder()?;
    let binary = shims::binary()?;
    covlens_system::symlink(preload, folder.join(PRELOAD_LINK))?;
    covlens_system::symlink(binary, folder.join(PROGRAM))?;
    launch.set_var("PATH", with_first(&folder, path));
    launch.set_var(FOLDER_VARIABLE, folder);
    Ok(())
}

pub fn act_as_shim() {
    let mut arguments = env::args_os();
    let Some(own_name) = arguments
        .next()
        .filter(|it| Path::new(it).ends_with(PROGRAM))
    else {
        return;
    };
    let preload_in = |folder: &Path| fs::read_link(folder.join(PRELOAD_LINK)).ok();
    let (shim_folder, real_path) = shims::split_path(|it| preload_in(it).is_some());
    // A version manager's shim may look the name up again. If it comes back, it wants the next one.
    let mut tried = tried_in_this_process();
    let programs = which::which_in_all(PROGRAM, Some(real_path), ".");
    let mut programs = programs.into_iter().flatten();
    let Some(program) = programs.find(|it| !tried.contains(it)) else {
        shims::exit_as_not_found(PROGRAM);
    };

    let mut command = Command::new(&program);
    tried.push(program);
    command.env(TRIED_VARIABLE, env::join_paths(tried).unwrap_or_default());
    covlens_system::set_own_name(&mut command, own_name);
    command.args(arguments);
    if let Some(preload) = shim_folder.as_deref().and_then(preload_in) {
        let options = with_preload(&preload, env::var_os("NODE_OPTIONS"));
        command.env("NODE_OPTIONS", options);
    }
    shims::hand_over_to(&mut command);
}

/// The entries of `TRIED_VARIABLE`, begun anew if it was inherited from a parent.
fn tried_in_this_process() -> Vec<PathBuf> {
    let own_id = PathBuf::from(process::id().to_string());
    let inherited = env::var_os(TRIED_VARIABLE).unwrap_or_default();
    let entries = Vec::from_iter(env::split_paths(&inherited));
    match entries.first() == Some(&own_id) {
        true => entries,
        false => vec![own_id],
    }
}
