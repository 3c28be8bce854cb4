//! Gets the overlay to the go command.
//!
//! Before a script calls go, it may have replaced `GOFLAGS`, rewritten sources, or entered a module
//! with another toolchain. So a stand-in for go on `PATH` sets the overlay up afresh.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

use anyhow::Result;

use super::installation::{Installation, go_command, is_go};
use super::mutation::programs;
use super::plan::Plan;
use super::{overlay, tools};
use crate::launch::{Content, Launch, with_first};
use crate::protocol::side_log;
use crate::shims;

const SHIM_FOLDER: &str = "bin";
const SUBCOMMANDS_THAT_BUILD: [&str; 8] = [
    "build", "fix", "generate", "install", "list", "run", "test", "vet",
];

pub fn prepare(launch: &mut Launch) -> Result<()> {
    let job = launch.job;
    let go = Installation::ask(go_command(launch));
    let Some(go) = go.filter(|go| go.can_record(job.root)) else {
        return Ok(());
    };
    let plan = Plan::write(job, launch.temporary_folder()?)?;
    let binary = shims::binary()?;
    for name in [tools::SHIM_NAME, programs::SHIM_NAME] {
        covlens_system::symlink(&binary, plan.folder.join(name))?;
    }

    // A trial is often killed, and go would leave its work folder behind.
    if plan.content != Content::Probes && go.temporary_folder.is_empty() {
        let folder = launch.temporary_folder()?;
        launch.set_var("GOTMPDIR", folder);
    }

    let setup = overlay::set_up(&plan, &go, job.working_folder)?;
    for (name, value) in setup.variables {
        launch.set_var(name, value);
    }
    if !is_go(&launch.command[0]) {
        let folder = plan.folder.join(SHIM_FOLDER);
        fs::create_dir(&folder)?;
        covlens_system::symlink(&binary, folder.join("go"))?;
        launch.set_var("PATH", with_first(&folder, launch.var("PATH")));
    } else if let Some(programs) = setup.programs {
        launch.command[0] = programs.join("go").into();
    }
    Ok(())
}

pub fn act_as_shim() {
    let mut arguments = env::args_os();
    if !arguments.next().is_some_and(is_go) {
        return;
    }
    match real_command(&arguments.collect::<Vec<_>>()) {
        Ok(mut command) => eprintln!("go: {}", covlens_system::exec(&mut command)),
        Err(error) => eprintln!("covlens: cannot start go: {error:#}"),
    }
    process::exit(126);
}

fn real_command(arguments: &[OsString]) -> Result<Command> {
    let (shim_folder, real_path) = shims::split_path(|it| it.parent().is_some_and(Plan::is_in));
    // A version manager's own shim may look the name up again, and must not come back here.
    let command_for = |program: &Path| {
        let mut command = Command::new(program);
        command.env("PATH", &real_path);
        command
    };
    let mut program = which::which_in("go", Some(&real_path), ".")?;

    let mut variables = Vec::new();
    let builds = |word: &OsString| SUBCOMMANDS_THAT_BUILD.iter().any(|it| word == it);
    let plan_folder = shim_folder.as_deref().and_then(Path::parent);
    if let Some(folder) = plan_folder.filter(|_| arguments.iter().any(builds)) {
        let plan = Plan::read(folder)?;
        let working_folder = env::current_dir()?.join(chosen_folder(arguments));
        let mut question = command_for(&program);
        question.current_dir(&working_folder);
        match Installation::ask(question) {
            Some(go) if go.can_record(&plan.root) => {
                let setup = overlay::set_up(&plan, &go, &working_folder)?;
                program = setup.programs.map_or(program, |it| it.join("go"));
                variables = setup.variables;
            }
            Some(go) => {
                side_log::gap(&plan.run_folder, "a Go older than 1.21 ran, without probes")?;
                variables.push(("GOFLAGS", overlay::flags_without_ours(&go)?.into()));
            }
            None => {}
        }
    }
    let mut command = command_for(&program);
    command.args(arguments).envs(variables);
    Ok(command)
}

/// The value of `-C`, which comes before all other flags.
fn chosen_folder(arguments: &[OsString]) -> PathBuf {
    let mut from_flag = arguments.iter().take(3).skip_while(|&it| it != "-C");
    from_flag.nth(1).map(PathBuf::from).unwrap_or_default()
}
