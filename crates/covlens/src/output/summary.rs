//! What is said once a record is made.

use covlens_analysis::TestTally;
use covlens_engine::Recorded;
use covlens_model::Record;

use super::{figures, terminal};
use crate::answer;

/// Returns the run's status.
pub fn announce_run(recorded: &Recorded) -> u8 {
    for warning in &recorded.warnings {
        terminal::warn(warning);
    }
    announce(&recorded.record);
    if let Some(owed) = answer::owed(&recorded.record) {
        terminal::warn(&format!("{owed}; {}", answer::CATCH_UP));
    }
    recorded.status
}

pub fn announce(record: &Record) {
    answer::warn_of_skipped(&record.skipped());
    for gap in answer::gaps(record) {
        terminal::warn(&gap);
    }
    if record.reached.is_empty() {
        return;
    }
    let totals = covlens_analysis::totals(record);
    terminal::inform(&format!(
        "recorded {}; lines {}, branches {}. `covlens report` has the details",
        figures::tests(TestTally::of(&record.tests)),
        figures::percent(totals.lines),
        figures::percent(totals.branches),
    ));
}
