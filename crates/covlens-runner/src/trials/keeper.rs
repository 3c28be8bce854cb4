//! The process that stands between covlens and a command that runs mutants. Its input ends however
//! covlens dies, and then so do the command's processes.

use std::{env, process};

pub const SHIM_NAME: &str = "covlens-keeper";

pub fn act_as_shim() {
    let mut arguments = env::args_os();
    if arguments.next().is_some_and(|name| name == SHIM_NAME) {
        process::exit(covlens_system::keep(&arguments.collect::<Vec<_>>()));
    }
}
