//! Keeps the runtime in `NODE_OPTIONS` behind a script such as `NODE_OPTIONS=--flag jest`.
//!
//! A folder with a link to this binary, named `node`, goes first on `PATH`. Started through it, the
//! binary mends `NODE_OPTIONS` and becomes the real program.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use super::with_preload;
use crate::launch::{Launch, with_first};
use crate::shims;

const PROGRAM: &str = "node";
const PRELOAD_LINK: &str = "covlens-preload";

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
    let Ok(program) = which::which_in(PROGRAM, Some(real_path), ".") else {
        shims::exit_as_not_found(PROGRAM);
    };

    let mut command = Command::new(&program);
    covlens_system::set_own_name(&mut command, own_name);
    command.args(arguments);
    if let Some(preload) = shim_folder.as_deref().and_then(preload_in) {
        let options = with_preload(&preload, env::var_os("NODE_OPTIONS"));
        command.env("NODE_OPTIONS", options);
    }
    shims::hand_over_to(&mut command);
}
