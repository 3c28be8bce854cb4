//! A command that may hang, eat memory, fork or crash, since it runs a mutant.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result};
use covlens_system::Census;

use super::{Ending, Limit, keeper};

/// For all processes of the command together, beyond what it needs with no mutant on.
const MAX_EXTRA_BYTES: u64 = 2 << 30;
const MAX_PROCESSES: usize = 500;
const MAX_OUTPUT_BYTES: u64 = 256 << 20;

const BETWEEN_INSPECTIONS: Duration = Duration::from_millis(100);
pub const BETWEEN_POLLS: Duration = Duration::from_millis(1);
const QUOTED_LINES: usize = 12;

/// The most memory that any command has taken with no mutant on.
static USUAL_BYTES: AtomicU64 = AtomicU64::new(0);

/// Dropping it ends every process that the command started.
pub struct Confined<'a> {
    keeper: Child,
    census: Census,
    output: PathBuf,
    is_stopping: &'a AtomicBool,
    inspected: Instant,
    /// While it is not set, the memory that is used counts as usual.
    pub has_mutant: bool,
}

pub enum State {
    Running,
    /// As a shell would give it: 128 plus the signal for a command that was killed.
    Exited(u8),
    Exceeded(Limit),
    Interrupted,
}

impl State {
    /// How a trial ends that was in `test`, if the command's state is no verdict of its own.
    pub fn cut_short(&self, test: Option<String>) -> Option<Ending> {
        match *self {
            Self::Running | Self::Exited(_) => None,
            Self::Exceeded(limit) => Some(Ending::Exceeded { test, limit }),
            Self::Interrupted => Some(Ending::Interrupted),
        }
    }
}

impl<'a> Confined<'a> {
    /// Takes the words, the added variables and the folder of `command`. What it prints goes to a
    /// file in `folder`.
    pub fn start(command: &Command, folder: &Path, is_stopping: &'a AtomicBool) -> Result<Self> {
        let output = folder.join("output");
        let file = File::options().create(true).append(true).open(&output)?;
        let mut keeper = Command::new(env::current_exe()?);
        covlens_system::set_own_name(&mut keeper, keeper::SHIM_NAME);
        keeper.arg(command.get_program()).args(command.get_args());
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => keeper.env(name, value),
                None => keeper.env_remove(name),
            };
        }
        keeper.current_dir(command.get_current_dir().unwrap_or(Path::new(".")));
        keeper.stdin(Stdio::piped());
        keeper.stdout(file.try_clone()?).stderr(file);
        let keeper = keeper.spawn().context("cannot start a process")?;
        Ok(Self {
            census: Census::below(keeper.id()),
            keeper,
            output,
            is_stopping,
            inspected: Instant::now(),
            has_mutant: false,
        })
    }

    /// Cheap enough to be called in a loop.
    pub fn state(&mut self, deadline: Instant) -> Result<State> {
        if self.is_stopping.load(Ordering::Relaxed) {
            return Ok(State::Interrupted);
        }
        if let Some(status) = self.keeper.try_wait()? {
            return Ok(State::Exited(status.code().unwrap_or(1) as u8));
        }
        if Instant::now() > deadline {
            return Ok(State::Exceeded(Limit::Time));
        }
        if self.inspected.elapsed() < BETWEEN_INSPECTIONS {
            return Ok(State::Running);
        }
        self.inspected = Instant::now();
        Ok(self
            .exceeded_limit()
            .map_or(State::Running, State::Exceeded))
    }

    /// Never returns `Running`.
    pub fn wait(&mut self, deadline: Instant) -> Result<State> {
        loop {
            match self.state(deadline)? {
                State::Running => thread::sleep(BETWEEN_POLLS),
                other => return Ok(other),
            }
        }
    }

    fn exceeded_limit(&mut self) -> Option<Limit> {
        let processes = self.census.descendants();
        let bytes: u64 = processes.iter().map(|it| it.resident_bytes).sum();
        if !self.has_mutant {
            USUAL_BYTES.fetch_max(bytes, Ordering::Relaxed);
            return None;
        }
        let printed = fs::metadata(&self.output).map_or(0, |it| it.len());
        let is_too_large = bytes > USUAL_BYTES.load(Ordering::Relaxed) + MAX_EXTRA_BYTES;
        if processes.len() > MAX_PROCESSES {
            Some(Limit::Processes)
        } else {
            (is_too_large || printed > MAX_OUTPUT_BYTES).then_some(Limit::Memory)
        }
    }

    /// Between trials: ends the processes that have outlived their parents, and forgets the output.
    pub fn tidy_up(&mut self) -> Result<()> {
        let processes = self.census.descendants();
        let adopted = processes.iter().filter(|it| it.parent == self.keeper.id());
        // The oldest is the command itself.
        let mut adopted: Vec<_> = adopted.collect();
        adopted.sort_by_key(|it| (it.start_ticks, it.pid));
        for orphan in adopted.into_iter().skip(1) {
            let family = Census::below(orphan.pid).descendants();
            let family = family.iter().map(|it| it.pid);
            family.chain([orphan.pid]).for_each(covlens_system::kill);
        }
        Ok(File::create(&self.output).map(drop)?)
    }

    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.output).unwrap_or_default()).into_owned()
    }

    /// For a message about a command that failed.
    pub fn last_words(&self, status: u8) -> String {
        let output = self.output();
        let mut lines: Vec<&str> = output.lines().rev().take(QUOTED_LINES).collect();
        lines.reverse();
        format!(
            "the command ended with status {status}\n{}",
            lines.join("\n")
        )
    }
}

/// A command that inherits no variable. `Confined::start` could not see an `env_clear`.
pub fn command_with_only(program: &Path, variables: &[(OsString, OsString)]) -> Command {
    let mut command = Command::new(program);
    for (name, _) in env::vars_os() {
        command.env_remove(name);
    }
    command.envs(variables.iter().cloned());
    command
}

impl Drop for Confined<'_> {
    fn drop(&mut self) {
        // This closes the keeper's input first.
        self.keeper.wait().ok();
    }
}
