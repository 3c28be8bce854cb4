//! What the commands that try mutants share.

use std::num::NonZeroUsize;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};

/// What a shell reports for a program that Ctrl-C has ended.
pub const EXIT_INTERRUPTED: u8 = 130;
/// In seconds: how much longer than a few times its usual duration a test may take.
pub const DEFAULT_SLACK: &str = "3";
const MAX_JOBS: usize = 1024;

#[derive(clap::Args)]
pub struct Jobs {
    /// How many mutants to try at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Jobs {
    pub fn count(&self) -> Result<usize> {
        let jobs = self.jobs.map_or_else(thread::available_parallelism, Ok)?;
        ensure!(jobs.get() <= MAX_JOBS, "--jobs takes at most {MAX_JOBS}");
        Ok(jobs.get())
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse::<f64>() {
        Ok(seconds) if (0.0..=86_400.0).contains(&seconds) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("give a number of seconds from 0 to 86400"),
    }
}
