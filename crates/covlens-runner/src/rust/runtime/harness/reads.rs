//! Sees which files a test uses and whether it starts a program, by standing in for the functions
//! of the C library that the standard library calls.

// Only glibc's functions can be stood in for.
#![cfg_attr(not(all(target_os = "linux", target_env = "gnu")), allow(dead_code))]

use std::ffi::{c_char, CStr, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{OnceLock, PoisonError, RwLock};
use std::{env, fs, process};

use covlens_runtime::log::Log;

use crate::session::{escaped_path, folder_of};

const SYSTEM_FOLDERS: [&str; 3] = ["/dev", "/proc", "/sys"];

struct Watch {
    log: &'static Log,
    /// A forked child may have copied a lock that is held, so it reports nothing.
    process: u32,
}

static WATCH: OnceLock<Watch> = OnceLock::new();
static CONTEXTS: RwLock<String> = RwLock::new(String::new());
static IS_SOLITARY: AtomicBool = AtomicBool::new(false);
static HAS_SEEN_A_FILE: AtomicBool = AtomicBool::new(false);

pub fn watch(log: &'static Log) {
    fs::File::open("/dev/null").ok();
    if !HAS_SEEN_A_FILE.load(Relaxed) {
        log.write(b"read-unseen\t\n");
    }
    let process = process::id();
    WATCH.get_or_init(|| Watch { log, process });
}

pub fn set_contexts(contexts: String) {
    *CONTEXTS.write().unwrap_or_else(PoisonError::into_inner) = contexts;
}

fn current() -> Option<(&'static Log, String)> {
    let watch = WATCH.get().filter(|it| it.process == process::id())?;
    let contexts = CONTEXTS.read().unwrap_or_else(PoisonError::into_inner);
    Some((watch.log, contexts.clone()))
}

unsafe fn note_file(path: *const c_char, is_written: bool) -> Option<()> {
    HAS_SEEN_A_FILE.store(true, Relaxed);
    let (log, contexts) = current().filter(|_| !path.is_null())?;
    let path = Path::new(OsStr::from_bytes(CStr::from_ptr(path).to_bytes()));
    let is_no_data = path.as_os_str().is_empty()
        || path.starts_with(folder_of(log))
        || SYSTEM_FOLDERS.iter().any(|it| path.starts_with(it));
    if is_no_data {
        return None;
    }
    if !log.is_trial() {
        let path = escaped_path(&env::current_dir().ok()?.join(path));
        log.write(format!("read\t{contexts}\t{path}\n").as_bytes());
    } else if is_written && !path.starts_with(env::temp_dir()) {
        note_solitary();
    }
    Some(())
}

fn note_solitary() {
    IS_SOLITARY.store(true, Relaxed);
}

/// Whether a fixed path has been written, or a fixed port listened on, since the last call.
pub fn was_solitary() -> bool {
    IS_SOLITARY.swap(false, Relaxed)
}

fn note_program() {
    if let Some((log, contexts)) = current() {
        log.write(format!("read-unseen\t{contexts}\n").as_bytes());
        // For a child whose environment is cleared.
        fs::write(
            folder_of(log).join(format!("{}.context", process::id())),
            contexts,
        )
        .ok();
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod stand_ins {
    use std::ffi::{c_char, c_int, c_uint, c_void};
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::{note_file, note_program, note_solitary};

    type Pointer = *mut c_void;
    type Text = *const c_char;

    const NEXT_LIBRARY: isize = -1;
    const WORKING_FOLDER: c_int = -100;
    const WRITING_MODES: c_int = 3;
    const INTERNET_FAMILIES: [u16; 2] = [2, 10];

    extern "C" {
        fn dlsym(library: isize, name: Text) -> usize;
    }

    macro_rules! stand_in {
        ($name:ident($($parameter:ident: $type:ty),*) -> $result:ty $note:block) => {
            #[no_mangle]
            unsafe extern "C" fn $name($($parameter: $type),*) -> $result {
                static REAL: AtomicUsize = AtomicUsize::new(0);
                if REAL.load(Relaxed) == 0 {
                    let name = concat!(stringify!($name), "\0");
                    REAL.store(dlsym(NEXT_LIBRARY, name.as_ptr().cast()), Relaxed);
                }
                $note
                let real: unsafe extern "C" fn($($type),*) -> $result = std::mem::transmute(REAL.load(Relaxed));
                real($($parameter),*)
            }
        };
    }

    stand_in!(open64(path: Text, flags: c_int, mode: c_uint) -> c_int {
        note_file(path, flags & WRITING_MODES != 0);
    });
    stand_in!(opendir(path: Text) -> Pointer {
        note_file(path, false);
    });
    stand_in!(statx(folder: c_int, path: Text, flags: c_int, mask: c_uint, facts: Pointer) -> c_int {
        if folder == WORKING_FOLDER {
            note_file(path, false);
        }
    });
    stand_in!(posix_spawnp(id: Pointer, file: Text, actions: Pointer, options: Pointer, words: Pointer, variables: Pointer) -> c_int {
        note_program();
    });
    stand_in!(fork() -> c_int {
        note_program();
    });
    stand_in!(bind(socket: c_int, address: *const [u16; 2], length: c_uint) -> c_int {
        if length >= 4 {
            let [family, port] = address.read_unaligned();
            if INTERNET_FAMILIES.contains(&family) && port != 0 {
                note_solitary();
            }
        }
    });
}
