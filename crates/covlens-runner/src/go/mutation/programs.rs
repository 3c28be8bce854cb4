//! Builds the test programs with switches, by running the recorded command with a stand-in that
//! keeps each program in place of starting it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::switches::Findings;
use crate::go::plan::Plan;
use crate::launch::Launch;
use crate::protocol::RUN_VARIABLE;
use crate::trials::Venue;
use crate::trials::confined::{Confined, State, command_with_only};
use crate::{ProbedFile, Purpose};

pub const SHIM_NAME: &str = "covlens-go-exec";
const DESCRIPTION_FILE: &str = "program.json";
/// `go test` passes it to each test program.
const TEST_FLAG: &str = "-test.paniconexit0";

/// These would have each trial write files. Without the default timeout, which is far beyond our
/// own limits, Go notices a deadlock at once.
const UNWANTED_FLAGS: [&str; 9] = [
    "-test.timeout=10m0s",
    "-test.gocoverdir=",
    "-test.coverprofile=",
    "-test.cpuprofile=",
    "-test.memprofile=",
    "-test.blockprofile=",
    "-test.mutexprofile=",
    "-test.trace=",
    "-test.testlogfile=",
];

/// A package's test program, as the go command would have started it.
#[derive(Serialize, Deserialize)]
pub struct Program {
    path: PathBuf,
    arguments: Vec<OsString>,
    pub folder: PathBuf,
    env: Vec<(OsString, OsString)>,
}

impl Program {
    pub fn command(&self) -> Command {
        let mut command = command_with_only(&self.path, &self.env);
        command.args(&self.arguments).current_dir(&self.folder);
        // The race detector would wait a second before each exit.
        let mut race_options = OsString::from("atexit_sleep_ms=0 ");
        let own_options = self.env.iter().find(|(name, _)| name == "GORACE");
        race_options.extend(own_options.map(|(_, value)| value.as_os_str()));
        command.env("GORACE", race_options);
        command
    }
}

#[derive(Default)]
pub struct Build {
    pub programs: Vec<Program>,
    pub findings: Findings,
    /// They hold the programs, and the overlay for any build that a test starts.
    _folders: Vec<TempDir>,
}

impl Build {
    /// It has no programs if the command was cut short, since a check may then be missing.
    pub fn run(venue: Venue, files: &[ProbedFile], time_limit: Duration) -> Result<Self> {
        let folder = TempDir::new_in(venue.scratch_folder)?;
        let job = venue.job(folder.path(), files, Purpose::Switched);
        let launch = Launch::prepare(&job)?;
        let mut command = Confined::start(&launch.process(), folder.path(), venue.is_stopping)?;
        let State::Exited(_) = command.wait(Instant::now() + time_limit)? else {
            return Ok(Self::default());
        };
        let mut build = Self {
            _folders: launch.into_temporary_folders(),
            ..Self::default()
        };
        let mut folders = build._folders.iter().map(TempDir::path);
        if let Some(plan_folder) = folders.find(|it| Plan::is_in(it)) {
            build.findings = Findings::load(plan_folder)?;
            for entry in fs::read_dir(plan_folder)? {
                if let Ok(description) = fs::read(entry?.path().join(DESCRIPTION_FILE)) {
                    build.programs.push(serde_json::from_slice(&description)?);
                }
            }
        }
        Ok(build)
    }
}

pub fn act_as_shim() {
    let mut words = env::args_os();
    let shim = PathBuf::from(words.next().unwrap_or_default());
    let (true, Some(folder), Some(program)) =
        (shim.ends_with(SHIM_NAME), shim.parent(), words.next())
    else {
        return;
    };
    if let Err(error) = keep_or_start(folder, Path::new(&program), words.collect()) {
        eprintln!("covlens: {}: {error:#}", program.display());
        process::exit(2);
    }
    process::exit(0);
}

/// `go run` comes here too, and so does a `go test` that a test has started.
fn keep_or_start(plan_folder: &Path, program: &Path, mut arguments: Vec<OsString>) -> Result<()> {
    let plan = Plan::read(plan_folder)?;
    let is_building = env::var_os(RUN_VARIABLE).is_some_and(|it| it == plan.run_folder);
    if !is_building || !arguments.iter().any(|it| it == TEST_FLAG) {
        return Err(covlens_system::exec(Command::new(program).args(arguments)).into());
    }

    let folder = TempDir::with_prefix_in("_", plan_folder)?.keep();
    let path = folder.join(program.file_name().unwrap_or_default());
    fs::hard_link(program, &path).or_else(|_| fs::copy(program, &path).map(drop))?;
    arguments.retain(|word| {
        !UNWANTED_FLAGS
            .iter()
            .any(|it| word.to_string_lossy().starts_with(it))
    });
    let program = Program {
        path,
        arguments,
        folder: env::current_dir()?,
        // That folder goes when the go command ends.
        env: env::vars_os()
            .filter(|(name, _)| name != "GOCOVERDIR")
            .collect(),
    };
    Ok(fs::write(
        folder.join(DESCRIPTION_FILE),
        serde_json::to_vec(&program)?,
    )?)
}
