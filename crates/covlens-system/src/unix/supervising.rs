//! Running the user's command as a shell would, with its signals and its terminal.
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use std::{io, mem, ptr, thread};

use nix::libc;
use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::{Pid, getpgid, getpgrp, tcgetpgrp};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;

use crate::Ending;

/// How long the rest of an interrupted command's processes get between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_secs(1);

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

/// Runs a command to its end, and passes on the signals that tell covlens to stop. `marker` is
/// an entry that only the environments of its processes hold.
pub fn supervise(mut command: Command, marker: Vec<u8>) -> io::Result<Ending> {
    let mut signals = SignalsInfo::<WithOrigin>::new(heeded_stops().chain([SIGCHLD]))?;

    // In a terminal the command stays in our group, so prompts and job control work as ever.
    let shares_terminal = is_in_foreground();
    if !shares_terminal {
        command.process_group(0);
    }
    end_with_parent(&mut command);
    let mut child = command.spawn()?;
    let family = Family {
        leader: Pid::from_raw(child.id() as i32),
        marker: shares_terminal.then_some(marker),
    };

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
    let code = super::shell_status(status);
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
