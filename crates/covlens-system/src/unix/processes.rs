//! Starting, finding and ending processes.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::{fs, io};

use nix::sys::signal::Signal;
use nix::unistd::{Pid, SysconfVar, sysconf};

use crate::Process;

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

impl Process {
    /// proc(5) numbers the fields from 1. The second is a name, which may hold anything.
    fn read(entry: &fs::DirEntry, page_size: u64) -> Option<Self> {
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let status = fs::read(entry.path().join("stat")).ok()?;
        let status = String::from_utf8_lossy(&status);
        let fields: Vec<&str> = status.rsplit_once(") ")?.1.split(' ').collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Self {
            pid,
            parent: field(4)? as u32,
            start_ticks: field(22)?,
            resident_bytes: field(24)? * page_size,
        })
    }
}

/// Parents come before their children. There are none on a system without /proc.
pub fn descendants(ancestor: u32) -> Vec<Process> {
    let page_size = sysconf(SysconfVar::PAGE_SIZE).ok().flatten().unwrap_or(0) as u64;
    let mut by_parent: HashMap<u32, Vec<Process>> = HashMap::new();
    for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
        if let Some(process) = Process::read(&entry, page_size) {
            by_parent.entry(process.parent).or_default().push(process);
        }
    }
    let mut found = by_parent.remove(&ancestor).unwrap_or_default();
    let mut next = 0;
    while let Some(process) = found.get(next) {
        let children = by_parent.remove(&process.pid);
        found.extend(children.into_iter().flatten());
        next += 1;
    }
    found
}
