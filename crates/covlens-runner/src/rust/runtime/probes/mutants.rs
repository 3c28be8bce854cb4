//! The mutant that is on, and the steps by which an endless loop is noticed.

use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicU32, AtomicU64};

use crate::{log, system};

static MUTANT: AtomicU32 = AtomicU32::new(u32::MAX);
static STEPS: AtomicU64 = AtomicU64::new(0);
static STEP_LIMIT: AtomicU64 = AtomicU64::new(u64::MAX);

/// The first line of an order is the mutant's number, or a word if none is on.
pub(crate) fn obey(order: &[u8]) {
    let first_line = order.split(|&it| it == b'\n').next();
    MUTANT.store(
        first_line.and_then(system::number).unwrap_or(u32::MAX),
        Relaxed,
    );
}

#[inline(never)]
pub fn is_on(mutant: u32) -> bool {
    step();
    MUTANT.load(Relaxed) == mutant
}

/// Threads may lose each other's steps, which only delays the end.
pub fn step() {
    let steps = STEPS.load(Relaxed) + 1;
    STEPS.store(steps, Relaxed);
    if steps > STEP_LIMIT.load(Relaxed) {
        give_up(b"note\texceeded steps\n");
    }
}

/// Starts a new count, and returns the steps since the last.
pub fn allow_steps(limit: u64) -> u64 {
    let steps = STEPS.swap(0, Relaxed);
    STEP_LIMIT.store(limit, Relaxed);
    steps
}

/// Ends a trial at once, with these last lines.
#[cold]
pub fn give_up(lines: &[u8]) -> ! {
    if let Some(log) = log::get() {
        log.write(lines);
    }
    unsafe { system::_exit(101) }
}
