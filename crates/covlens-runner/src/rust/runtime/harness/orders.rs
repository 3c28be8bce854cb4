//! The warm stage. `mutation/programs.rs` and `mutation/trial.rs` have the formats.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{env, fs, process, thread};

use covlens_runtime::log::{nanoseconds, Log};
use covlens_runtime::mutants;

use crate::reads;
use crate::session::{escaped, folder_of};

pub struct Order {
    is_survey: bool,
    tests: HashMap<String, Planned>,
    /// Tells the watchdog how long it may wait for the next message.
    watchdog: Sender<Duration>,
}

struct Planned {
    position: usize,
    time_limit: Duration,
    step_limit: u64,
}

/// They hold until this is dropped.
pub struct Limits<'a> {
    order: &'a Order,
    log: &'a Log,
    id: String,
}

impl Order {
    pub fn read(log: &Log) -> Option<Self> {
        let text = fs::read_to_string(folder_of(log).join("order")).ok()?;
        let mut lines = text.lines();
        let is_survey = lines.next()? == "survey";
        let tests = lines.enumerate().filter_map(|(position, line)| {
            let mut fields = line.split('\t');
            let id = fields.next()?.to_owned();
            let planned = Planned {
                position,
                time_limit: Duration::from_millis(fields.next()?.parse().ok()?),
                step_limit: fields.next()?.parse().ok()?,
            };
            Some((id, planned))
        });
        Some(Self {
            is_survey,
            tests: tests.collect(),
            watchdog: start_watchdog(),
        })
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        self.tests.get(&escaped(id)).map(|it| it.position)
    }

    pub fn set_limits<'a>(&'a self, log: &'a Log, id: String) -> Limits<'a> {
        let id = escaped(&id);
        self.watchdog.send(self.tests[&id].time_limit).ok();
        mutants::allow_steps(self.tests[&id].step_limit);
        let order = self;
        Limits { order, log, id }
    }

    pub fn heed_failure(&self) {
        if !self.is_survey {
            mutants::give_up(b"");
        }
    }
}

impl Drop for Limits<'_> {
    fn drop(&mut self) {
        self.order.watchdog.send(Duration::MAX).ok();
        let steps = mutants::allow_steps(u64::MAX);
        if self.order.is_survey {
            let mut lines = format!("note\tsteps {steps} {}\n", self.id);
            if reads::was_solitary() {
                lines += &format!("note\tsolitary {}\n", self.id);
            }
            self.log.write(lines.as_bytes());
        }
    }
}

fn start_watchdog() -> Sender<Duration> {
    let (sender, limits) = mpsc::channel();
    thread::spawn(move || {
        let mut limit = Duration::MAX;
        loop {
            match limits.recv_timeout(limit) {
                Ok(next) => limit = next,
                Err(RecvTimeoutError::Timeout) => mutants::give_up(b"note\texceeded time\n"),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    });
    sender
}

/// Says how this program was started and which tests it would have run.
pub fn offer_program(log: &Log, ids: impl Iterator<Item = String>) {
    let mut description = Vec::new();
    let mut add = |tag: u8, value: &OsStr| {
        description.push(tag);
        description.extend(value.as_bytes());
        description.push(0);
    };
    add(b'p', env::current_exe().unwrap_or_default().as_ref());
    add(b'd', env::current_dir().unwrap_or_default().as_ref());
    env::args_os().skip(1).for_each(|it| add(b'a', &it));
    for (name, value) in env::vars_os() {
        add(b'n', &name);
        add(b'v', &value);
    }
    ids.for_each(|id| add(b't', id.as_ref()));
    let name = format!("{:020}-{}.program", nanoseconds(), process::id());
    fs::write(folder_of(log).join(name), description).expect("cannot write to covlens's folder");
}
