//! Lets tests run one at a time, so that each has only its own hits.

use std::env;
use std::ffi::c_long;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use covlens_runtime::log::Log;
use covlens_runtime::memory::{self, FIRST_SLOT};

/// Tests may be waiting for each other if this passes with next to no work, or many times over.
const PATIENCE: Duration = Duration::from_secs(10);
const MAX_BUSY_WAITS: u32 = 6;
const IDLE_MICROSECONDS: c_long = 200_000;

const OVERLAP_NOTE: &[u8] = b"note\tsome Rust tests were slow or seemed to wait for each other, \
    so they ran at once and share their hits\n";

extern "C" {
    fn clock() -> c_long;
}

pub struct Turns {
    log: &'static Log,
    may_overlap: bool,
    /// The contexts of the tests that are running.
    running: Mutex<Vec<String>>,
    has_ended: Condvar,
}

impl Turns {
    pub fn new(log: &'static Log) -> Self {
        Self {
            log,
            may_overlap: log.has_setting("parallel"),
            running: Mutex::default(),
            has_ended: Condvar::new(),
        }
    }

    /// Waits for the turn. Then `begin` makes the test's context.
    pub fn take(&self, begin: impl FnOnce() -> String) -> String {
        let mut running = self.wait();
        let context = begin();
        self.switch(&mut running, |it| it.push(context.clone()));
        context
    }

    pub fn give_back(&self, context: &str) {
        self.switch(&mut self.lock(), |all| all.retain(|it| it != context));
        self.has_ended.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, Vec<String>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait(&self) -> MutexGuard<'_, Vec<String>> {
        let mut running = self.lock();
        let mut busy_waits = 0;
        while !self.may_overlap && !running.is_empty() {
            let work_before = unsafe { clock() };
            let waited = self.has_ended.wait_timeout(running, PATIENCE);
            let (guard, wait) = waited.unwrap_or_else(PoisonError::into_inner);
            running = guard;
            busy_waits = if wait.timed_out() { busy_waits + 1 } else { 0 };
            let is_idle = unsafe { clock() } - work_before < IDLE_MICROSECONDS;
            if wait.timed_out() && (is_idle || busy_waits == MAX_BUSY_WAITS) {
                self.log.write(OVERLAP_NOTE);
                break;
            }
        }
        running
    }

    /// Credits the hits so far to those that were running.
    fn switch(&self, running: &mut Vec<String>, change: impl FnOnce(&mut Vec<String>)) {
        let slots = memory::hits().iter().enumerate().skip(FIRST_SLOT);
        let reached = slots.filter(|(_, it)| it.load(Relaxed) != 0 && it.swap(0, Relaxed) != 0);
        let reached: Vec<String> = reached.map(|(slot, _)| slot.to_string()).collect();
        let mut lines = String::new();
        if !reached.is_empty() {
            lines = format!("hits\t{}\t{}\n", running.join(" "), reached.join(" "));
        }
        change(running);
        let contexts = running.join(" ");
        lines += &format!("enter\t{contexts}\n");
        self.log.write(lines.as_bytes());
        env::set_var("COVLENS_CONTEXT", &contexts);
        crate::reads::set_contexts(contexts);
    }
}
