//! From CPAN Testers' reports to the likely causes of a release's failures.

mod candidates;
mod causes;
mod condition;
mod evidence;
mod locale;
mod releases;
mod sample;
mod script;
mod search;

use std::collections::HashMap;

use covlens_model::cpan::{Entry, Grade, Guid, Report, Summary};

pub use causes::{Cause, Pattern};
pub use condition::{Condition, Versions};
pub use evidence::{Confidence, Split, Tally};
pub use locale::{LocaleTrait, locale_name};
pub use releases::{last_uploaded, latest_release, named_release};
pub use sample::Sample;
pub use script::Script;

use crate::words::figures::counted;
use condition::Run;

pub struct Findings {
    pub summary: Summary,
    /// Those with the most failures first, and the scattered last.
    pub causes: Vec<Cause>,
    /// The most recent ones, newest first.
    pub failures: Vec<Failure>,
    /// Sentences on what is missing, and might change the answer.
    pub gaps: Vec<String>,
    /// Sentences on what the answer is about.
    pub notes: Vec<String>,
}

pub struct Failure {
    pub entry: Entry,
    pub report: Option<Report>,
    pub script: Option<Script>,
    /// An index of the causes. `None` if only a report that we lack could tell.
    pub cause: Option<usize>,
}

impl Findings {
    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        self.failures.iter().flat_map(|it| &it.script)
    }

    pub fn cause_of(&self, failure: &Failure) -> Option<&Cause> {
        failure.cause.map(|index| &self.causes[index])
    }
}

/// Weighs all entries, and lists the `top` newest failures. `report_of` gives what is at hand.
pub fn findings(
    summary: Summary,
    top: usize,
    report_of: impl Fn(&Guid) -> Option<Report>,
) -> Findings {
    let sample = Sample::of(&summary, top);
    let reports = sample.all().filter_map(|it| Some((it, report_of(it)?)));
    let reports: HashMap<&Guid, Report> = reports.collect();
    let judged = summary.entries.iter().filter(|it| it.grade != Grade::Na);
    let runs = Vec::from_iter(judged.map(|entry| Run {
        entry,
        report: entry.guid.as_ref().and_then(|it| reports.get(it)),
    }));
    let causes = causes::among(&runs);

    let failing = || runs.iter().filter(|it| it.has_failed());
    let failures = Vec::from_iter(failing().take(top).map(|run| Failure {
        entry: run.entry.clone(),
        report: run.report.cloned(),
        script: Script::of(&summary, run),
        cause: causes::index_for(&causes, run),
    }));
    let lacking_passes = sample.passes.iter().filter(|it| !reports.contains_key(*it));
    let gaps = gaps(&summary, &failures, lacking_passes.count());

    let mut notes = summary.notes.clone();
    if causes.len() > 1 {
        notes.push("the counts of a cause leave out the failures of the other causes".to_owned());
    }
    let failure_count = failing().count();
    if failure_count > top {
        notes.push(format!(
            "of {failure_count} failures, only the newest {top} are listed and read in full; \
             `covlens cpan-testers --top N` takes more"
        ));
    }
    let unplaced = failure_count - causes.iter().map(|it| it.failures()).sum::<usize>();
    if unplaced > 0 {
        notes.push(format!(
            "no cause is given for {} whose locale or modules are not known",
            counted(unplaced, "failure")
        ));
    }
    Findings {
        summary,
        causes,
        failures,
        gaps,
        notes,
    }
}

fn gaps(summary: &Summary, failures: &[Failure], lacking_passes: usize) -> Vec<String> {
    let mut gaps = Vec::new();
    if summary.ungraded > 0 {
        let reports = counted(summary.ungraded, "report");
        gaps.push(format!("the figures leave out {reports} with no grade"));
    }
    let lacking_failures = failures.iter().filter(|it| it.report.is_none()).count();
    if lacking_failures > 0 {
        gaps.push(format!(
            "the full report is missing for {}, which leaves no script, locale or modules",
            counted(lacking_failures, "failure")
        ));
    }
    if lacking_passes > 0 {
        gaps.push(format!(
            "{} could not be compared, so a locale or a dependency may be overlooked",
            counted(lacking_passes, "passing report")
        ));
    }
    gaps
}
