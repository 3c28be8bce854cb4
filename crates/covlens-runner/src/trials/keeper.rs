//! The process that stands between covlens and a command that runs mutants.
//!
//! It adopts whatever the command leaves behind, and kills all of that when the command ends, or
//! when its own input does. That happens however covlens dies.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::{self, Command, Stdio};
use std::time::Duration;
use std::{env, io, thread};

use nix::errno::Errno;
use nix::sys::signal::{Signal, kill, killpg};
use nix::sys::wait::{WaitPidFlag, WaitStatus, wait, waitpid};
use nix::unistd::{Pid, getpid, setsid};

use crate::unix;

pub const SHIM_NAME: &str = "covlens-keeper";
const NOT_FOUND: i32 = 127;

pub fn act_as_shim() {
    let mut arguments = env::args_os();
    if arguments.next().is_some_and(|name| name == SHIM_NAME) {
        process::exit(keep(&arguments.collect::<Vec<_>>()));
    }
}

fn keep(words: &[OsString]) -> i32 {
    // Away from the terminal, no Ctrl-C can pass for a failing test.
    setsid().ok();
    unix::adopt_orphans();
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
    for process in unix::descendants(getpid()) {
        kill(process.pid, Signal::SIGKILL).ok();
    }
}
