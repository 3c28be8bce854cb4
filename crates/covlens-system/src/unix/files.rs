//! Modes, links, named pipes and shared memory.
#![allow(unsafe_code)]

use std::ffi::OsString;
use std::fs::{self, File};
use std::num::NonZeroUsize;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::sync::atomic::AtomicU8;
use std::{io, slice};

use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::mman::{MapFlags, ProtFlags, mmap, munmap};
use nix::sys::stat::Mode;

pub use std::os::unix::fs::symlink;

pub fn os_string(bytes: &[u8]) -> OsString {
    OsString::from_vec(bytes.to_vec())
}

pub fn make_executable(file: &Path) -> io::Result<()> {
    fs::set_permissions(file, fs::Permissions::from_mode(0o755))
}

/// A new file that only its owner may read.
pub fn create_private(path: &Path) -> io::Result<File> {
    File::options()
        .write(true)
        .create_new(true)
        .mode(0o600)
        .open(path)
}

/// With both ends open, it neither blocks nor ends when another process opens and closes its own.
pub fn make_pipe(path: &Path) -> io::Result<File> {
    nix::unistd::mkfifo(path, Mode::S_IRUSR | Mode::S_IWUSR)?;
    let mut options = File::options();
    options.read(true).write(true);
    options.custom_flags(nix::libc::O_NONBLOCK).open(path)
}

/// Until one of the pipes is ready. A signal only cuts the wait short.
pub fn wait_for_pipes(to_read: &File, to_write: Option<&File>, most_milliseconds: u8) {
    let mut events = vec![PollFd::new(to_read.as_fd(), PollFlags::POLLIN)];
    events.extend(to_write.map(|it| PollFd::new(it.as_fd(), PollFlags::POLLOUT)));
    poll(&mut events, most_milliseconds).ok();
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
