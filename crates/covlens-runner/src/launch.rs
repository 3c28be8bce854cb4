//! One run of one command.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use covlens_model::{ProjectPath, Slice};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::protocol::{self, Observed};
use crate::{ProbedFile, Skipping, live, toolchains_for};

pub struct Job<'a> {
    pub root: &'a Path,
    pub working_folder: &'a Path,
    /// Holds each file's instrumented code. Runtimes may add files whose names start the same.
    pub cache_folder: &'a Path,
    /// Made for this job, for the manifest and the runtimes' logs.
    pub run_folder: &'a Path,
    /// Sorted by path.
    pub files: &'a [ProbedFile],
    pub counts: bool,
    /// Lets tests overlap in one process, and credits all that do.
    pub keep_parallel: bool,
    /// Keeps our standard output free for an answer.
    pub prints_to_stderr: bool,
    /// `None` runs all tests.
    pub skipping: Option<&'a Skipping>,
    pub command: &'a [OsString],
    pub env: &'a BTreeMap<String, String>,
    pub purpose: Purpose<'a>,
    /// Those that started when the command was recorded, if it has been.
    pub known_runtimes: Option<&'a [&'a str]>,
    pub live: Option<&'a dyn Audience>,
}

/// Hears what happens while the command runs.
pub trait Audience: Sync {
    fn hear(&self, slice: Slice);
    /// Of a source that runs without probes, with the reason.
    fn warn(&self, text: &str);
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose<'a> {
    Recording,
    /// A cold trial, in which this file has this text. Its code is of that text, while its size and
    /// checksum are still those of the file on disk. Only the tests' results matter.
    Edited(Option<(&'a ProjectPath, &'a [u8])>),
    /// A warm stage. The files' code has mutants, and no probes.
    Switched,
}

/// What the served sources have that the files on disk have not. A compiler's shim is told this
/// much of the purpose.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Content {
    Probes,
    /// A mutant's edit, which all tools are to see.
    Edit,
    Switches,
}

impl Purpose<'_> {
    pub(crate) fn content(self) -> Content {
        match self {
            Self::Recording => Content::Probes,
            Self::Edited(_) => Content::Edit,
            Self::Switched => Content::Switches,
        }
    }
}

pub struct Finished {
    /// As a shell would give it: 128 plus the signal for a command that was killed.
    pub status: u8,
    /// Whether covlens itself was told to stop.
    pub interrupted: bool,
    pub observed: Observed,
    /// What to check, if nothing was measured.
    pub advice: Vec<&'static str>,
}

/// A command that toolchains are still adding to.
pub(crate) struct Launch<'a> {
    pub job: &'a Job<'a>,
    /// The job's command, to which a toolchain may add.
    pub command: Vec<OsString>,
    env: BTreeMap<OsString, OsString>,
    temporary_folders: Vec<TempDir>,
    locks: Vec<fs::File>,
}

impl<'a> Launch<'a> {
    /// Writes the manifest, and lets each toolchain arrange for its runtime to start.
    pub fn prepare(job: &'a Job<'a>) -> Result<Self> {
        covlens_system::check_supervision()?;
        ensure!(!job.command.is_empty(), "the command is empty");
        fs::create_dir_all(job.run_folder)
            .and_then(|()| protocol::write_manifest(job))
            .with_context(|| format!("cannot write to {}", job.run_folder.display()))?;

        let suite_env = job.env.iter();
        let suite_env = suite_env.map(|(name, it)| (name.into(), extended(name, it)));
        let mut launch = Self {
            job,
            command: job.command.to_vec(),
            env: suite_env.collect(),
            temporary_folders: Vec::new(),
            locks: Vec::new(),
        };
        launch.set_var(protocol::RUN_VARIABLE, job.run_folder);
        launch.set_var(protocol::CONTEXT_VARIABLE, "");
        for toolchain in toolchains_for(job.files) {
            toolchain.prepare(&mut launch)?;
        }
        Ok(launch)
    }

    pub fn process(&self) -> Command {
        let mut process = self.helper(&self.command[0]);
        process.args(&self.command[1..]);
        process
    }

    /// For a command that outlives its launch.
    pub fn into_temporary_folders(self) -> Vec<TempDir> {
        self.temporary_folders
    }

    /// Keeps a file locked for as long as the command runs.
    pub fn hold(&mut self, lock: fs::File) {
        self.locks.push(lock);
    }

    /// For what a command has built, where that outlives its launch.
    pub fn into_locks(self) -> Vec<fs::File> {
        self.locks
    }

    /// The value that the command will see.
    pub fn var(&self, name: &str) -> Option<OsString> {
        let changed = self.env.get(OsStr::new(name)).cloned();
        changed.or_else(|| env::var_os(name))
    }

    pub fn set_var(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.insert(name.into(), value.into());
    }

    /// Another program, to be run in the command's folder and environment.
    pub fn helper(&self, program: &OsStr) -> Command {
        let mut command = Command::new(program);
        command.envs(&self.env).current_dir(self.job.working_folder);
        command
    }

    /// A folder outside the project that lasts as long as the command runs.
    pub fn temporary_folder(&mut self) -> Result<PathBuf> {
        let folder = TempDir::with_prefix("covlens-").context("cannot make a temporary folder")?;
        let path = folder.path().to_owned();
        self.temporary_folders.push(folder);
        Ok(path)
    }
}

/// A search path such as `PATH` with `folder` first.
pub(crate) fn with_first(folder: &Path, search_path: Option<OsString>) -> OsString {
    let mut joined = OsString::from(folder);
    if let Some(rest) = search_path.filter(|rest| !rest.is_empty()) {
        joined.push(":");
        joined.push(rest);
    }
    joined
}

/// A suite's value for a search path may end in `:$NAME`, to keep what that variable holds.
fn extended(name: &str, value: &str) -> OsString {
    match value.strip_suffix(&format!(":${name}")) {
        Some(first) => with_first(Path::new(first), env::var_os(name)),
        None => value.into(),
    }
}

pub fn run(job: &Job) -> Result<Finished> {
    let launch = Launch::prepare(job)?;
    let program = &launch.command[0];
    let mut process = launch.process();
    if job.prints_to_stderr {
        process.stdout(std::io::stderr());
    }
    let folder = job.run_folder.as_os_str().as_encoded_bytes();
    let marker = [protocol::RUN_VARIABLE.as_bytes(), b"=", folder].concat();
    let (ending, taken) = live::watching(job, || covlens_system::supervise(process, marker));
    let ending = ending.map_err(|error| {
        let program = program.to_string_lossy();
        match error.kind() {
            ErrorKind::NotFound => anyhow!(
                "cannot start `{program}`: it, or the interpreter in its #! line, was not found. \
                 Install it, activate its environment, or give its path"
            ),
            _ => anyhow!("cannot start `{program}`: {error}"),
        }
    })?;

    let mut observed = protocol::gather(job)?;
    observed.groups.extend(taken);
    if let Some(cause) = ending.cut_short_by {
        observed.gaps.insert(cause);
    }
    for toolchain in toolchains_for(job.files) {
        toolchain.review(&launch, ending.status, &mut observed);
    }
    let advice = toolchains_for(job.files)
        .map(|toolchain| toolchain.advice(observed.runtimes.contains(toolchain.name())))
        .collect();
    Ok(Finished {
        status: ending.status,
        interrupted: ending.interrupted,
        observed,
        advice,
    })
}
