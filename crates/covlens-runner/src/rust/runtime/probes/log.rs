//! This process's log. Each copy of the runtime, as in a shared library, has its own.

use core::ptr::{addr_of, addr_of_mut};
use core::sync::atomic::{AtomicBool, Ordering};

use crate::run::{self, Run};
use crate::system::{self, File, Text};
use crate::{memory, mutants};

pub use crate::system::nanoseconds;

pub struct Log {
    run: Run,
    /// The path of its files, up to the extension.
    stem: Text,
    manifest: Text,
    is_trial: bool,
}

static HAS_STARTED: AtomicBool = AtomicBool::new(false);
static mut LOG: Option<Log> = None;

/// `None` outside of covlens. The first call comes from a constructor or from the start of `main`,
/// where no other thread can make one.
pub fn get() -> Option<&'static Log> {
    if !HAS_STARTED.swap(true, Ordering::Relaxed) {
        unsafe { addr_of_mut!(LOG).write(Log::start()) };
    }
    unsafe { (*addr_of!(LOG)).as_ref() }
}

impl Log {
    fn start() -> Option<Self> {
        let run = run::find()?;
        let read = |name: &str| File::to_read(&run.folder.followed_by(format_args!("/{name}")));
        let order = read("order").map(|it| it.read());
        let (time, process) = (nanoseconds(), unsafe { system::getpid() });
        let log = Self {
            manifest: read("manifest")?.read(),
            stem: (run.folder).followed_by(format_args!("/rust-{time:020}-{process}-")),
            is_trial: order.is_some(),
            run,
        };
        if let Some(order) = order {
            mutants::obey(order.as_bytes());
        }
        let mut greeting = Text::of(b"covlens\t1\trust\nenter\t");
        greeting.push(log.context());
        greeting.push(b"\n");
        log.write(greeting.as_bytes());
        Some(log)
    }

    pub fn folder(&self) -> &[u8] {
        self.run.folder.as_bytes()
    }

    /// The one that the process has inherited.
    pub fn context(&self) -> &[u8] {
        self.run.context.as_bytes()
    }

    /// Whether a mutant is tried on a warm stage, where hits do not matter.
    pub fn is_trial(&self) -> bool {
        self.is_trial
    }

    /// Whether the manifest says 1 for this name.
    pub fn has_setting(&self, name: &str) -> bool {
        let mut lines = self.manifest.as_bytes().split(|&it| it == b'\n');
        lines.any(|line| line.strip_suffix(b"\t1") == Some(name.as_bytes()))
    }

    pub(crate) fn file(&self, extension: &str) -> Option<File> {
        File::to_append(&self.stem.followed_by(format_args!(".{extension}")))
    }

    /// Takes whole lines.
    pub fn write(&self, lines: &[u8]) {
        if self.file("log").and_then(|it| it.write(lines)).is_none() {
            memory::note_loss();
        }
    }
}
