//! The slots of this process, in files that are mapped into memory.

use core::ptr::null_mut;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicPtr, AtomicU32, AtomicU64, AtomicU8, AtomicUsize};

use crate::log::{self, Log};

pub const FIRST_SLOT: usize = 8;
const MAX_SLOTS: usize = 1 << 26;
const MAX_FILES: usize = 1 << 15;
const SLOTS_PER_BLOCK: usize = 4096;

struct Entry {
    /// 0 while the entry is free.
    file: AtomicU64,
    first_slot: AtomicU32,
    /// The file's own part of the hits. Null if they are counted.
    shortcut: AtomicPtr<AtomicU8>,
}

/// A hash table, since a file cannot know where its slots will be.
static FILES: [Entry; MAX_FILES] = [const {
    Entry {
        file: AtomicU64::new(0),
        first_slot: AtomicU32::new(0),
        shortcut: AtomicPtr::new(null_mut()),
    }
}; MAX_FILES];

static HITS: AtomicPtr<AtomicU8> = AtomicPtr::new(null_mut());
static COUNTS: AtomicPtr<AtomicU64> = AtomicPtr::new(null_mut());
static SLOT_COUNT: AtomicUsize = AtomicUsize::new(FIRST_SLOT);
static SLOTS_ON_DISK: AtomicUsize = AtomicUsize::new(0);

/// The file's entry, or the free one that it would take.
#[inline(always)]
fn entry_for(file: u64) -> &'static Entry {
    let mut index = file as usize;
    loop {
        let entry = &FILES[index % MAX_FILES];
        let owner = entry.file.load(Relaxed);
        if owner == file || owner == 0 {
            return entry;
        }
        index = index.wrapping_add(1);
    }
}

/// Nearly every call is for a probe that has fired before, so that case takes the fewest loads.
#[inline(always)]
pub(crate) fn store(file: u64, probe: u32) {
    let entry = &FILES[file as usize % MAX_FILES];
    let own_hits = entry.shortcut.load(Relaxed);
    let has_fired = entry.file.load(Relaxed) == file
        && !own_hits.is_null()
        && unsafe { &*own_hits.add(probe as usize) }.load(Relaxed) != 0;
    if !has_fired {
        store_anew(file, probe);
    }
}

#[inline(never)]
fn store_anew(file: u64, probe: u32) {
    let hits = HITS.load(Relaxed);
    if hits.is_null() {
        return;
    }
    let slot = match entry_for(file).first_slot.load(Relaxed) {
        0 => return note_loss(),
        first_slot => (first_slot + probe) as usize,
    };
    let hit = unsafe { &*hits.add(slot) };
    // Threads that only read do not take the memory from each other's caches.
    if hit.load(Relaxed) == 0 {
        hit.store(1, Relaxed);
    }
    let counts = COUNTS.load(Relaxed);
    if !counts.is_null() {
        unsafe { &*counts.add(slot) }.fetch_add(1, Relaxed);
    }
}

/// Gives a file its slots. `announcement` is its line for the log.
pub fn load(file: u64, probe_count: u32, announcement: &str) {
    let Some(log) = log::get().filter(|it| !it.is_trial()) else {
        return;
    };
    let entry = entry_for(file);
    if entry.file.load(Relaxed) == file {
        return;
    }
    // If this fails, the binary finds less memory than was announced.
    log.write(announcement.as_bytes());
    let first_slot = SLOT_COUNT.fetch_add(probe_count as usize, Relaxed);
    if reserve(log, first_slot + probe_count as usize).is_some() {
        entry.first_slot.store(first_slot as u32, Relaxed);
        if COUNTS.load(Relaxed).is_null() {
            let own_hits = HITS.load(Relaxed).wrapping_add(first_slot);
            entry.shortcut.store(own_hits, Relaxed);
        }
        entry.file.store(file, Relaxed);
    }
}

/// Zeros are written, since a hole that a full disk cannot fill would end the program.
fn reserve(log: &Log, slot_count: usize) -> Option<()> {
    static ZEROS: [u8; SLOTS_PER_BLOCK * 8] = [0; SLOTS_PER_BLOCK * 8];
    while SLOTS_ON_DISK.load(Relaxed) < slot_count {
        (slot_count <= MAX_SLOTS).then_some(())?;
        let is_first = HITS.load(Relaxed).is_null();
        if log.has_setting("counts") {
            let counts = log.file("counts")?;
            counts.write(&ZEROS)?;
            if is_first {
                COUNTS.store(counts.map(MAX_SLOTS * 8)?.cast(), Relaxed);
            }
        }
        let hits = log.file("hits")?;
        hits.write(&ZEROS[..SLOTS_PER_BLOCK])?;
        if is_first {
            HITS.store(hits.map(MAX_SLOTS)?.cast(), Relaxed);
        }
        SLOTS_ON_DISK.fetch_add(SLOTS_PER_BLOCK, Relaxed);
    }
    Some(())
}

/// A byte for each slot, from slot 0.
pub fn hits() -> &'static [AtomicU8] {
    let count = SLOT_COUNT.load(Relaxed).min(SLOTS_ON_DISK.load(Relaxed));
    match HITS.load(Relaxed) {
        hits if hits.is_null() => &[],
        hits => unsafe { core::slice::from_raw_parts(hits, count) },
    }
}

#[cold]
pub(crate) fn note_loss() {
    if let Some(flag) = hits().first() {
        flag.store(1, Relaxed);
    }
}
