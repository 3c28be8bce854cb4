//! What instrumented code calls. It needs only the C library and never allocates, so it also serves
//! `no_std` crates, allocators and signal handlers.

#![no_std]
#![feature(allow_internal_unsafe, const_eval_select, core_intrinsics)]
#![allow(internal_features)]

pub mod log;
pub mod memory;
pub mod mutants;
mod run;
mod system;

use core::intrinsics::const_eval_select;

pub use mutants::{is_on, step};

/// Ends each instrumented file, and announces that before any other constructor runs.
#[macro_export]
#[allow_internal_unsafe]
macro_rules! source {
    ($file:expr, $probe_count:expr, $announcement:expr) => {
        const _: () = {
            extern "C" fn announce() {
                $crate::memory::load($file, $probe_count, $announcement)
            }
            #[used]
            #[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array.00101"))]
            #[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
            static ANNOUNCE: extern "C" fn() = announce;
        };
    };
}

/// Does nothing at compile time.
#[inline(never)]
pub const fn hit(file: u64, probe: u32) {
    const fn pass_over(_file: u64, _probe: u32) {}
    const_eval_select((file, probe), pass_over, memory::store)
}

/// For a chain of conditions, in which a `let` cannot be put in a block.
pub const fn pass(file: u64, probe: u32) -> bool {
    hit(file, probe);
    true
}

/// Fires the probe of the path from `start`, if that is one of those that can end here.
pub const fn path(file: u64, first_probe: u32, start: u32, first_start: u32, end_of_starts: u32) {
    if first_start <= start && start < end_of_starts {
        hit(file, first_probe + (start - first_start));
    }
}

/// Lets code run between the evaluation of a value and its use.
#[inline(always)]
pub const fn after<T>(value: T, _done: ()) -> T {
    value
}

/// The items of a `for` loop, with a probe that fires when they run out.
pub struct Watched<I> {
    items: I,
    file: u64,
    probe: u32,
}

#[inline(always)]
pub fn watch<I: IntoIterator>(file: u64, probe: u32, items: I) -> Watched<I::IntoIter> {
    let items = items.into_iter();
    Watched { items, file, probe }
}

impl<I: Iterator> Iterator for Watched<I> {
    type Item = I::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<I::Item> {
        let item = self.items.next();
        if item.is_none() {
            hit(self.file, self.probe);
        }
        item
    }
}
