//! What lists and the API tell of a build.

use anyhow::Result;
use covlens_analysis::TestTally;
use covlens_analysis::words::text::clipped;
use covlens_model::{Build, Ratio, Totals};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::figures::Figures;
use super::listing;
use crate::api::shapes::{RatioShape, TotalsShape};
use crate::database::Connection;
use crate::projects::Project;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    /// The first line of the commit's message.
    pub subject: Option<String>,
    pub labels: Vec<String>,
    pub complete: bool,
    pub stale: bool,
    /// Whether it includes edits that were not committed.
    pub has_edits: bool,
    /// What its change is measured from. Null if the change is not known.
    pub base: Option<String>,
    pub test_count: usize,
    pub failed_test_count: usize,
    #[schemars(with = "TotalsShape")]
    pub totals: Totals,
    /// Of the changed lines.
    #[schemars(with = "Option<RatioShape>")]
    pub changed: Option<Ratio>,
    #[schemars(with = "Option<RatioShape>")]
    pub mutation: Option<Ratio>,
    pub mutation_is_partial: bool,
}

const LONGEST_SUBJECT: usize = 200;

impl Summary {
    pub fn of(build: &Build, figures: &Figures, project: &Project) -> Self {
        let (record, provenance) = (&build.record, &build.provenance);
        let tests = TestTally::of(&record.tests);
        let subject = provenance.subject.as_deref();
        let summary = Self {
            subject: subject.map(|it| clipped(it, LONGEST_SUBJECT)),
            labels: build.labels(),
            complete: record.is_complete(),
            stale: provenance.is_stale,
            has_edits: provenance.has_edits,
            base: build.change.as_ref().ok().map(|it| it.base_name.clone()),
            test_count: tests.total,
            failed_test_count: tests.failed,
            totals: Totals::default(),
            changed: None,
            mutation: None,
            mutation_is_partial: record.mutation.as_ref().is_some_and(|it| !it.is_whole()),
        };
        summary.with(figures, project)
    }

    fn with(self, figures: &Figures, project: &Project) -> Self {
        let changed = figures.changed(None, project.settings.lenient);
        Self {
            totals: figures.totals(),
            changed: self.base.is_some().then_some(changed),
            mutation: figures.mutation_score(),
            ..self
        }
    }
}

/// For settings that count otherwise. The project has to be locked.
pub fn renew_all(db: &mut Connection, project: &Project) -> Result<()> {
    for build in listing::all(db, project)? {
        let figures = Figures::load(db, project, build.id)?;
        let summary = serde_json::to_string(&build.summary.with(&figures, project))?;
        let update = "UPDATE builds SET summary = $2 WHERE id = $1";
        db.execute(update, &[&build.id, &summary])?;
    }
    Ok(())
}
