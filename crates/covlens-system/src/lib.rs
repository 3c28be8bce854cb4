//! All that differs between operating systems. No other crate has such a call.
//!
//! Internal to covlens, with no stable API.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use signal_hook::consts::{SIGINT, SIGTERM};

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

pub struct Ending {
    pub status: u8,
    pub interrupted: bool,
    pub cut_short_by: Option<String>,
}

pub struct Process {
    pub pid: u32,
    pub parent: u32,
    pub start_ticks: u64,
    pub resident_bytes: u64,
}

/// From now on, Ctrl-C and SIGTERM only set this, to the status that a shell would give for them.
pub fn status_on_stop() -> io::Result<Arc<AtomicUsize>> {
    let status = Arc::default();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, Arc::clone(&status), 128 + signal as usize)?;
    }
    Ok(status)
}
