//! What is said once a record is made.

use covlens_analysis::TestTally;
use covlens_analysis::words::trust;
use covlens_engine::{Findings, Project, Recorded, SuspectsOptions};
use covlens_model::{Record, ReportedMutation, Verdict, mutation_score};

use super::progress::ProgressBar;
use super::{figures, suspects_view, terminal};
use crate::answer;

const SUSPECTS_SHOWN: usize = 3;

/// Returns the run's status.
pub fn announce_run(project: &Project, recorded: &Recorded) -> u8 {
    for warning in &recorded.warnings {
        terminal::warn(warning);
    }
    warn_of_holes(&recorded.record);
    if !recorded.record.reached.is_empty() {
        announce_figures(&recorded.record);
    }
    announce_warnings(project);
    if let Some(owed) = trust::owed(&recorded.record) {
        terminal::warn(&format!("{owed}; {}", answer::CATCH_UP));
    }
    if recorded.status != 0 {
        announce_suspects(project, &recorded.record);
    }
    recorded.status
}

pub fn announce_warnings(project: &Project) {
    for warning in project.take_warnings() {
        terminal::warn(&terminal::inert(&warning));
    }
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

pub fn announce_import(record: &Record) {
    warn_of_holes(record);
    if !record.files.is_empty() || !record.tests.is_empty() {
        announce_figures(record);
    }
    announce_mutation(record);
    if !record.reported_mutation.is_empty() {
        let score = figures::share(Some(ReportedMutation::score(&record.reported_mutation)));
        terminal::inform(&format!(
            "imported mutation score {score}. `covlens mutate --imported` has the details"
        ));
    }
}

fn warn_of_holes(record: &Record) {
    answer::warn_of_skipped(&record.skipped());
    for gap in trust::gaps(record) {
        terminal::warn(&terminal::inert(&gap));
    }
}

fn announce_figures(record: &Record) {
    let totals = covlens_analysis::totals(record);
    let paths = totals
        .paths
        .map(|it| format!(", paths {}", figures::percent(Some(it))));
    let measured = match (totals.lines, totals.branches, totals.functions) {
        (None, None, Some(_)) => format!("functions {}", figures::percent(totals.functions)),
        (lines, branches, _) => {
            let [lines, branches] = [lines, branches].map(figures::percent);
            format!("lines {lines}, branches {branches}")
        }
    };
    terminal::inform(&format!(
        "recorded {}; {measured}{}. `covlens report` has the details",
        figures::tests(TestTally::of(&record.tests)),
        paths.unwrap_or_default(),
    ));
}

fn announce_mutation(record: &Record) {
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
