//! What is said once a record is made.

use covlens_analysis::TestTally;
use covlens_engine::{Findings, Project, Recorded, SuspectsOptions};
use covlens_model::{Record, Verdict, mutation_score};

use super::progress::ProgressBar;
use super::{figures, suspects_view, terminal};
use crate::answer;

const SUSPECTS_SHOWN: usize = 3;

/// Returns the run's status.
pub fn announce_run(project: &Project, recorded: &Recorded) -> u8 {
    for warning in &recorded.warnings {
        terminal::warn(warning);
    }
    announce(&recorded.record);
    if let Some(owed) = answer::owed(&recorded.record) {
        terminal::warn(&format!("{owed}; {}", answer::CATCH_UP));
    }
    if recorded.status != 0 {
        announce_suspects(project, &recorded.record);
    }
    recorded.status
}

/// Trouble here must not take the place of the run's own status.
fn announce_suspects(project: &Project, record: &Record) {
    let options = SuspectsOptions {
        top: SUSPECTS_SHOWN,
        ..SuspectsOptions::default()
    };
    let brief = |findings: &Findings| Ok(suspects_view::briefly(findings));
    match covlens_engine::with_suspects(project, record, &options, &ProgressBar::default(), brief) {
        Ok(text) => text.iter().for_each(|it| terminal::inform(it)),
        Err(error) => terminal::warn(&format!("cannot name suspects: {error:#}")),
    }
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

pub fn announce_mutation(record: &Record) {
    let Some(mutation) = &record.mutation else {
        return;
    };
    let mutants = &mutation.mutants;
    let pending = mutants.iter().filter(|it| it.verdict == Verdict::Pending);
    let pending = pending.count();
    if let Some(shards) = &mutation.shards {
        let missing = Vec::from_iter(shards.missing().map(|it| format!("{it}/{}", shards.count)));
        if !missing.is_empty() {
            let noun = if missing.len() == 1 {
                "shard"
            } else {
                "shards"
            };
            terminal::warn(&format!("missing {noun} {}", missing.join(", ")));
        }
    }
    if pending > 0 {
        terminal::warn(&format!(
            "{pending} of {} mutants have no verdict yet; `covlens mutate` tries them",
            mutants.len()
        ));
    } else {
        let score = figures::share(Some(mutation_score(mutants)));
        terminal::inform(&format!(
            "mutation score {score}. `covlens mutate` has the details"
        ));
    }
}
