//! Running a command so that none of its processes outlives it.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::{self, Command, Stdio};
use std::time::Duration;
use std::{io, thread};

use nix::errno::Errno;
use nix::sys::signal::{Signal, killpg};
use nix::sys::wait::{WaitPidFlag, WaitStatus, wait, waitpid};
use nix::unistd::{Pid, setsid};

const NOT_FOUND: i32 = 127;

/// Adopts whatever the command leaves behind, and kills all of that when the command ends, or when
/// our own input does. Returns its status.
pub fn keep(words: &[OsString]) -> i32 {
    // Away from the terminal, no Ctrl-C can pass for a failing test.
    setsid().ok();
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_child_subreaper(true).ok();
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(Stdio::null());
    let leader = match command.process_group(0).spawn() {
        Ok(child) => Pid::from_raw(child.id() as i32),
        Err(error) => {
            eprintln!("cannot start {}: {error}", words[0].display());
            return NOT_FOUND;
        }
    };
    thread::spawn(move || {
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        kill_all(leader);
    });

    let status = loop {
        match wait() {
            Ok(WaitStatus::Exited(pid, code)) if pid == leader => break code,
            Ok(WaitStatus::Signaled(pid, signal, _)) if pid == leader => break 128 + signal as i32,
            Ok(_) | Err(Errno::EINTR) => {}
            Err(_) => break NOT_FOUND,
        }
    };
    killpg(leader, Signal::SIGKILL).ok();
    while let Ok(found) = waitpid(None, Some(WaitPidFlag::WNOHANG)) {
        if found == WaitStatus::StillAlive {
            kill_all(leader);
            thread::sleep(Duration::from_millis(1));
        }
    }
    status
}

fn kill_all(leader: Pid) {
    killpg(leader, Signal::SIGKILL).ok();
    for process in super::Census::below(process::id()).descendants() {
        super::kill(process.pid);
    }
}
