//! Finds what no Rust process was there to report.

use super::{NAME, doctests};
use crate::{Job, Observed, Purpose};

/// Files in the run's folder, which say how Cargo was called.
pub const TESTING: &str = "cargo-test";
pub const STOPS_AT_FAILURE: &str = "cargo-fail-fast";

pub fn review(job: &Job, status: u8, observed: &mut Observed) {
    let is_noted = |name: &str| job.run_folder.join(name).exists();
    if status == 0 || !is_noted(TESTING) || !observed.gaps.is_empty() {
        return;
    }
    let tests = observed.tests.iter();
    let mut failed = tests.filter(|it| it.suite == NAME && it.outcome.is_bad());
    let gap = match failed.next() {
        None => "cargo failed though no test did, so some tests may not have run",
        Some(test) if is_noted(STOPS_AT_FAILURE) && !doctests::is_id(&test.id) => {
            "cargo stops at a failure, so some tests may not have run; add `--no-fail-fast`"
        }
        Some(_) => return,
    };
    observed.gaps.insert(gap.to_owned());
}

/// The command may use a program or a library that was built before.
pub fn unserved_edit(job: &Job, observed: &Observed) -> Option<String> {
    let Purpose::Edited(Some((path, _))) = job.purpose else {
        return None;
    };
    let index = (job.files.iter()).position(|it| it.path == *path && it.language == NAME)?;
    let of_tests = observed.tests.iter().map(|it| &it.uses);
    let mut uses = of_tests.chain(observed.groups.iter().map(|it| &it.uses));
    let is_served = uses.any(|it| it.loaded.contains(index as u32));
    (!is_served).then(|| "the command does not build it".to_owned())
}
