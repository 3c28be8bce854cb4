//! Keeps a number of workers busy.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use anyhow::Result;

/// Takes the items in their order, and no more of them after an error.
pub fn in_parallel<T: Sync>(
    jobs: usize,
    items: &[T],
    work: impl Fn(&T) -> Result<()> + Sync,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        while let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
            work(item).inspect_err(|_| next.store(items.len(), Ordering::Relaxed))?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        let start = |_| {
            let builder = thread::Builder::new().stack_size(covlens_lang::STACK_BYTES);
            builder.spawn_scoped(scope, take_turns)
        };
        let workers: Vec<_> = (0..jobs.min(items.len())).map(start).collect();
        workers.into_iter().try_for_each(|worker| {
            let joined = worker?.join();
            joined.unwrap_or_else(|cause| panic::resume_unwind(cause))
        })
    })
}
