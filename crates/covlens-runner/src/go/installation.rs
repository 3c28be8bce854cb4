//! Finds the Go that the command will use.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use crate::launch::Launch;

pub const OLDEST_MINOR_VERSION: u32 = 21;

/// What `go env` says.
#[derive(Deserialize)]
pub struct Installation {
    #[serde(rename = "GOROOT")]
    pub root: PathBuf,
    #[serde(rename = "GOMODCACHE")]
    pub module_cache: PathBuf,
    /// Also those that `go env -w` has set, which our variable would hide.
    #[serde(rename = "GOFLAGS")]
    pub flags: String,
    #[serde(rename = "GOTMPDIR")]
    pub temporary_folder: String,
    #[serde(rename = "GOVERSION")]
    version: String,
}

pub fn is_go(program: impl AsRef<Path>) -> bool {
    program.as_ref().ends_with("go")
}

/// The go command, as the recorded command would start it.
pub fn go_command(launch: &Launch) -> Command {
    let program = &launch.command[0];
    launch.helper(if is_go(program) {
        program
    } else {
        "go".as_ref()
    })
}

impl Installation {
    /// `None` if the go command is missing or does not work.
    pub fn ask(mut go: Command) -> Option<Self> {
        let question = [
            "env",
            "-json",
            "GOROOT",
            "GOMODCACHE",
            "GOFLAGS",
            "GOTMPDIR",
            "GOVERSION",
        ];
        serde_json::from_slice(&go.args(question).output().ok()?.stdout).ok()
    }

    pub fn can_record(&self, project: &Path) -> bool {
        self.minor_version() >= Some(OLDEST_MINOR_VERSION) && !self.is_in_module_cache(project)
    }

    fn minor_version(&self) -> Option<u32> {
        let (_, rest) = self.version.split_once("go1.")?;
        let mut numbers = rest.split(|it: char| !it.is_ascii_digit());
        numbers.next()?.parse().ok()
    }

    /// Go refuses to overlay such a file.
    pub fn is_in_module_cache(&self, path: &Path) -> bool {
        self.module_cache.is_absolute() && path.starts_with(&self.module_cache)
    }
}
