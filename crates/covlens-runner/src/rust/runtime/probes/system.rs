//! The C library's files and text, with no allocation.

use core::ffi::{c_char, c_int, c_void, CStr};
use core::{fmt, ptr};

const IS_LINUX: bool = cfg!(target_os = "linux");
const CLOSE_ON_EXEC: c_int = if IS_LINUX { 0x80000 } else { 0x100_0000 };
const CREATE: c_int = if IS_LINUX { 0x40 } else { 0x200 };
const APPEND: c_int = if IS_LINUX { 0x400 } else { 0x8 };
const READ_AND_WRITE: c_int = 2;
const READABLE_AND_WRITABLE: c_int = 3;
const SHARED: c_int = 1;
const TEXT_CAPACITY: usize = 4096;

#[link(name = "c")]
extern "C" {
    fn open(path: *const c_char, flags: c_int, ...) -> c_int;
    fn close(file: c_int) -> c_int;
    fn read(file: c_int, buffer: *mut u8, length: usize) -> isize;
    fn write(file: c_int, bytes: *const u8, length: usize) -> isize;
    fn mmap(
        at: *mut c_void,
        length: usize,
        access: c_int,
        flags: c_int,
        file: c_int,
        offset: isize,
    ) -> *mut u8;
    fn getenv(name: *const c_char) -> *const c_char;
    fn clock_gettime(clock: c_int, time: *mut [isize; 2]) -> c_int;
    pub fn getpid() -> c_int;
    pub fn getppid() -> c_int;
    pub fn _exit(status: c_int) -> !;
}

/// What does not fit is cut off. A NUL byte always follows it.
#[derive(Clone)]
pub struct Text {
    bytes: [u8; TEXT_CAPACITY],
    length: usize,
}

impl Text {
    pub const EMPTY: Self = Self {
        bytes: [0; TEXT_CAPACITY],
        length: 0,
    };

    pub fn of(bytes: &[u8]) -> Self {
        let mut text = Self::EMPTY;
        text.push(bytes);
        text
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let count = bytes.len().min(TEXT_CAPACITY - 1 - self.length);
        self.bytes[self.length..][..count].copy_from_slice(&bytes[..count]);
        self.length += count;
    }

    pub fn followed_by(&self, rest: fmt::Arguments) -> Self {
        let mut text = self.clone();
        fmt::write(&mut text, rest).ok();
        text
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

impl fmt::Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text.as_bytes());
        Ok(())
    }
}

/// None stays open, since the program may count or close its descriptors.
pub struct File(c_int);

impl File {
    pub fn to_read(path: &Text) -> Option<Self> {
        Self::with(path, 0)
    }

    pub fn to_append(path: &Text) -> Option<Self> {
        Self::with(path, READ_AND_WRITE | CREATE | APPEND)
    }

    fn with(path: &Text, flags: c_int) -> Option<Self> {
        let file = unsafe { open(path.bytes.as_ptr().cast(), flags | CLOSE_ON_EXEC, 0o666) };
        (file >= 0).then(|| Self(file))
    }

    /// The next bytes, as many as fit.
    pub fn read(&self) -> Text {
        let mut text = Text::EMPTY;
        let count = unsafe { read(self.0, text.bytes.as_mut_ptr(), TEXT_CAPACITY - 1) };
        text.length = count.max(0) as usize;
        text
    }

    pub fn write(&self, bytes: &[u8]) -> Option<()> {
        let count = unsafe { write(self.0, bytes.as_ptr(), bytes.len()) };
        (count == bytes.len() as isize).then_some(())
    }

    /// Only as much of it may be touched as the file is long.
    pub fn map(&self, length: usize) -> Option<*mut u8> {
        let memory = unsafe {
            mmap(
                ptr::null_mut(),
                length,
                READABLE_AND_WRITABLE,
                SHARED,
                self.0,
                0,
            )
        };
        (memory as isize != -1).then_some(memory)
    }
}

impl Drop for File {
    fn drop(&mut self) {
        unsafe { close(self.0) };
    }
}

/// `name` ends with a NUL byte.
pub fn variable(name: &str) -> Option<Text> {
    let value = unsafe { getenv(name.as_ptr().cast()) };
    (!value.is_null()).then(|| Text::of(unsafe { CStr::from_ptr(value) }.to_bytes()))
}

pub fn nanoseconds() -> u64 {
    let monotonic_clock = if IS_LINUX { 1 } else { 6 };
    let mut time = [0; 2];
    unsafe { clock_gettime(monotonic_clock, &mut time) };
    time[0] as u64 * 1_000_000_000 + time[1] as u64
}

pub fn number(digits: &[u8]) -> Option<u32> {
    core::str::from_utf8(digits).ok()?.parse().ok()
}
