//! Signals, process groups and all else that only Unix has.
#![allow(unsafe_code)]

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::num::NonZeroUsize;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8};
use std::time::{Duration, Instant};
use std::{io, mem, ptr, slice, thread};

use nix::libc;
use nix::sys::mman::{MapFlags, ProtFlags, mmap, munmap};
use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::{Pid, SysconfVar, getpgid, getpgrp, sysconf, tcgetpgrp};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;

use crate::protocol::RUN_VARIABLE;

pub use std::os::unix::fs::symlink;

/// How long the rest of an interrupted command's processes get between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_secs(1);

pub struct Ending {
    pub status: u8,
    pub interrupted: bool,
    pub cut_short_by: Option<String>,
}

/// Replaces this process. Returns only if that fails.
pub fn exec(command: &mut Command) -> io::Error {
    command.exec()
}

pub fn os_string(bytes: &[u8]) -> OsString {
    OsString::from_vec(bytes.to_vec())
}

pub fn make_executable(file: &Path) -> io::Result<()> {
    fs::set_permissions(file, fs::Permissions::from_mode(0o755))
}

fn heeded_stops() -> impl Iterator<Item = i32> {
    let stops = [SIGINT, SIGTERM, SIGHUP, SIGQUIT];
    stops.into_iter().filter(|&signal| !is_ignored(signal))
}

/// From now on, the signals that tell covlens to stop only set this.
pub fn stop_flag() -> io::Result<Arc<AtomicBool>> {
    let flag = Arc::default();
    for signal in heeded_stops() {
        signal_hook::flag::register(signal, Arc::clone(&flag))?;
    }
    Ok(flag)
}

/// Runs a command to its end, and passes on the signals that tell covlens to stop.
pub fn supervise(mut command: Command, run_folder: &Path) -> io::Result<Ending> {
    let mut signals = SignalsInfo::<WithOrigin>::new(heeded_stops().chain([SIGCHLD]))?;

    // In a terminal the command stays in our group, so prompts and job control work as ever.
    let shares_terminal = is_in_foreground();
    if !shares_terminal {
        command.process_group(0);
    }
    end_with_parent(&mut command);
    let mut child = command.spawn()?;
    let family = Family::of(&child, shares_terminal, run_folder);

    let mut received = None;
    let mut forwarded = 0;
    let status = loop {
        let status = child.try_wait()?;
        let batch = if status.is_some() {
            signals.pending()
        } else {
            signals.wait()
        };
        for origin in batch.filter(|origin| origin.signal != SIGCHLD) {
            let signal = Signal::try_from(origin.signal)?;
            received = Some(signal);
            let terminal_sent_it_to_all = shares_terminal && origin.process.is_none();
            if !terminal_sent_it_to_all {
                forwarded += 1;
                family.signal(Some(if forwarded > 2 {
                    Signal::SIGKILL
                } else {
                    signal
                }));
            }
        }
        if let Some(status) = status {
            break status;
        }
    };
    if received.is_some() {
        family.end_all();
    }
    Ok(ending(status, received))
}

fn ending(status: ExitStatus, received: Option<Signal>) -> Ending {
    let code = status.code().or(status.signal().map(|number| 128 + number));
    let code = code.unwrap_or(1);
    // A shell reports the death of its child in the same way.
    let killer = status
        .signal()
        .or((code == 128 + libc::SIGKILL).then_some(libc::SIGKILL));
    let killer = killer.and_then(|number| Signal::try_from(number).ok());
    let cut_short_by = match (received, killer) {
        (Some(signal), _) => Some(format!("the run was interrupted by {signal}")),
        (None, Some(signal)) => Some(format!("the command was killed by {signal}")),
        (None, None) => None,
    };
    Ending {
        status: code as u8,
        interrupted: received.is_some(),
        cut_short_by,
    }
}

/// A signal that `nohup` or a shell has switched off must stay off for the command.
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and without a new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

fn is_in_foreground() -> bool {
    File::open("/dev/tty").is_ok_and(|terminal| tcgetpgrp(terminal) == Ok(getpgrp()))
}

#[cfg(target_os = "linux")]
fn end_with_parent(command: &mut Command) {
    let ask_for_signal = || Ok(nix::sys::prctl::set_pdeathsig(Signal::SIGTERM)?);
    // SAFETY: the closure makes one system call and allocates nothing.
    unsafe { command.pre_exec(ask_for_signal) };
}

#[cfg(not(target_os = "linux"))]
fn end_with_parent(_command: &mut Command) {}

/// The command and the processes that it started.
struct Family {
    leader: Pid,
    /// If they share our group with the rest of a pipeline, an entry that only their
    /// environments hold.
    marker: Option<Vec<u8>>,
}

impl Family {
    fn of(child: &Child, shares_our_group: bool, run_folder: &Path) -> Self {
        let folder = run_folder.as_os_str().as_encoded_bytes();
        Self {
            leader: Pid::from_raw(child.id() as i32),
            marker: shares_our_group.then(|| [RUN_VARIABLE.as_bytes(), b"=", folder].concat()),
        }
    }

    /// Returns whether any of them was there. `None` only asks that.
    fn signal(&self, signal: Option<Signal>) -> bool {
        let Some(marker) = &self.marker else {
            return killpg(self.leader, signal).is_ok();
        };
        let Ok(processes) = fs::read_dir("/proc") else {
            return kill(self.leader, signal).is_ok();
        };
        let members = processes.flatten().filter_map(|entry| {
            let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?);
            getpgid(Some(pid)).ok().filter(|&it| it == getpgrp())?;
            let environment = fs::read(entry.path().join("environ")).ok()?;
            let mut entries = environment.split(|&byte| byte == 0);
            entries.any(|entry| entry == marker).then_some(pid)
        });
        members.filter(|&pid| kill(pid, signal).is_ok()).count() > 0
    }

    fn end_all(&self) {
        let deadline = Instant::now() + GRACE;
        self.signal(Some(Signal::SIGTERM));
        while self.signal(None) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(10));
        }
        self.signal(Some(Signal::SIGKILL));
    }
}

/// From now on, a descendant whose parent dies becomes a child of this process.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_child_subreaper(true).ok();
}

/// Lends `work` the bytes of a file that other processes have mapped too.
pub fn with_shared_bytes<T>(path: &Path, work: impl FnOnce(&[AtomicU8]) -> T) -> io::Result<T> {
    let file = File::options().read(true).write(true).open(path)?;
    let Some(length) = NonZeroUsize::new(file.metadata()?.len() as usize) else {
        return Ok(work(&[]));
    };
    let access = ProtFlags::PROT_READ | ProtFlags::PROT_WRITE;
    // SAFETY: the mapping is new, is used only through atomics, and outlives `work`. Runtimes never
    // shorten these files.
    unsafe {
        let start = mmap(None, length, access, MapFlags::MAP_SHARED, &file, 0)?;
        let outcome = work(slice::from_raw_parts(start.as_ptr().cast(), length.get()));
        munmap(start, length.get())?;
        Ok(outcome)
    }
}

pub struct Process {
    pub pid: Pid,
    pub parent: Pid,
    pub start_ticks: u64,
    pub resident_bytes: u64,
}

impl Process {
    /// proc(5) numbers the fields from 1. The second is a name, which may hold anything.
    fn read(entry: &fs::DirEntry, page_size: u64) -> Option<Self> {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?);
        let status = fs::read(entry.path().join("stat")).ok()?;
        let status = String::from_utf8_lossy(&status);
        let fields: Vec<&str> = status.rsplit_once(") ")?.1.split(' ').collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Self {
            pid,
            parent: Pid::from_raw(field(4)? as i32),
            start_ticks: field(22)?,
            resident_bytes: field(24)? * page_size,
        })
    }
}

/// Parents come before their children. There are none on a system without /proc.
pub fn descendants(ancestor: Pid) -> Vec<Process> {
    let page_size = sysconf(SysconfVar::PAGE_SIZE).ok().flatten().unwrap_or(0) as u64;
    let mut by_parent: HashMap<Pid, Vec<Process>> = HashMap::new();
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
