//! Follows the processes of a run while they work, for live coverage.

mod follower;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use covlens_model::{Group, Hits, Slice, unix_milliseconds};

use crate::{Audience, Job};
use follower::Follower;

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// Nothing tells a dead process from an idle one. Each look takes so many of those that were last
/// active, and so many of the others in turn.
const PROCESSES_PER_LOOK: usize = 64;

/// Gives the job's hits to its `live` until `wait` returns. Also returns those that it has taken out
/// of shared memory, which the logs lack.
pub fn watching<T>(job: &Job, wait: impl FnOnce() -> T) -> (T, Vec<Group>) {
    let Some(audience) = job.live else {
        return (wait(), Vec::new());
    };
    let (running, has_ended) = mpsc::channel::<()>();
    let mut watcher = Watcher {
        job,
        logs: HashSet::new(),
        followers: Vec::new(),
        listed_at: unix_milliseconds(),
        warnings: HashSet::new(),
        taken: BTreeMap::new(),
    };
    let outcome = thread::scope(|scope| {
        let watcher = &mut watcher;
        scope.spawn(move || {
            while has_ended.recv_timeout(BETWEEN_LOOKS) == Err(RecvTimeoutError::Timeout) {
                watcher.look(PROCESSES_PER_LOOK, audience);
            }
            watcher.look(usize::MAX, audience);
        });
        let _running = running;
        wait()
    });
    let groups = watcher.taken.into_iter().map(|(runtime, hits)| Group {
        runtime,
        is_suite_wide: true,
        hits,
        ..Group::default()
    });
    (outcome, groups.collect())
}

struct Watcher<'a> {
    job: &'a Job<'a>,
    logs: HashSet<PathBuf>,
    followers: Vec<Follower>,
    listed_at: i64,
    warnings: HashSet<String>,
    /// By runtime.
    taken: BTreeMap<String, Hits>,
}

impl Watcher<'_> {
    fn look(&mut self, count: usize, audience: &dyn Audience) {
        self.find_new_processes();
        self.followers.sort_by_key(|it| -it.active_at);
        let count = count.min(self.followers.len());
        let (active, others) = self.followers.split_at_mut(count);
        others.sort_by_key(|it| it.looked_at);

        // Processes that were last seen together share a slice.
        let mut slices: BTreeMap<(i64, i64), Hits> = BTreeMap::new();
        let now = unix_milliseconds();
        for follower in active.iter_mut().chain(others.iter_mut().take(count)) {
            let from = std::mem::replace(&mut follower.looked_at, now);
            let news = follower.look(self.job.files);
            for warning in news
                .warnings
                .into_iter()
                .filter(|it| self.warnings.insert(it.clone()))
            {
                audience.warn(&warning);
            }
            if news.hits.is_empty() {
                continue;
            }
            follower.active_at = now;
            if !news.taken.is_empty() {
                *self.taken.entry(follower.runtime.clone()).or_default() |= news.taken;
            }
            *slices
                .entry((from, follower.blind_milliseconds()))
                .or_default() |= news.hits;
        }
        let end = unix_milliseconds();
        for ((from, blind), hits) in slices {
            let to = end + blind;
            audience.hear(Slice { from, to, hits });
        }
    }

    fn find_new_processes(&mut self) {
        let since = std::mem::replace(&mut self.listed_at, unix_milliseconds());
        for entry in fs::read_dir(self.job.run_folder)
            .into_iter()
            .flatten()
            .flatten()
        {
            let path = entry.path();
            if path.extension().is_some_and(|it| it == "log") && self.logs.insert(path.clone()) {
                self.followers
                    .push(Follower::new(path, since, self.listed_at));
            }
        }
    }
}
