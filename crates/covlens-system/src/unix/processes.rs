//! Starting and ending processes.

use std::ffi::OsStr;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};

use nix::sys::signal::Signal;
use nix::unistd::Pid;

/// Replaces this process. Returns only if that fails.
pub fn exec(command: &mut Command) -> io::Error {
    command.exec()
}

/// The name that the program will take for its own.
pub fn set_own_name(command: &mut Command, name: impl AsRef<OsStr>) {
    command.arg0(name);
}

/// As a shell gives it: 128 plus the signal for a process that was killed.
pub fn shell_status(status: ExitStatus) -> i32 {
    let by_signal = status.signal().map(|number| 128 + number);
    status.code().or(by_signal).unwrap_or(1)
}

pub fn kill(pid: u32) {
    nix::sys::signal::kill(Pid::from_raw(pid as i32), Signal::SIGKILL).ok();
}
