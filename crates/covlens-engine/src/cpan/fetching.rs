//! What is asked of the service, and in which order.

use anyhow::{Context, Result, ensure};
use covlens_analysis::cpan::{Sample, last_uploaded, latest_release, named_release};
use covlens_client::cpan::CpanTesters;
use covlens_model::cpan::{Release, Summary};
use jiff::Timestamp;

use super::Subject;
use super::cache::Cache;
use crate::Progress;

pub struct Fetching<'a> {
    pub service: CpanTesters,
    pub cache: &'a Cache<'a>,
    pub progress: &'a dyn Progress,
}

impl Fetching<'_> {
    pub fn summary(&self, subject: &Subject) -> Result<Summary> {
        let dist = &subject.dist;
        let unknown = |what: String| format!("the service knows no {what}");
        let releases = self.service.releases(dist)?;
        let listed = match &subject.release {
            Some(version) => named_release(&releases, version),
            None => latest_release(&releases, subject.own_version.as_ref()),
        };
        // The list of uploads may lag behind the reports.
        let unlisted = subject.release.as_ref().or(subject.own_version.as_ref());
        let release = listed.cloned().or(unlisted.cloned().map(Release::of));
        let release = release.with_context(|| unknown(format!("distribution {dist}")))?;

        let entries = self.service.entries(dist, &release.version)?;
        if entries.graded.is_empty() {
            let version = &release.version;
            ensure!(
                listed.is_some(),
                unknown(format!("release {dist} {version}"))
            );
            ensure!(
                !self.has_cached_reports_of(&release),
                "the service has lost its reports of {dist} {version}"
            );
        }
        Ok(Summary {
            dist: dist.clone(),
            notes: Vec::from_iter(note_on_choice(subject, &release, &releases)),
            release,
            fetched: format!("{:.0}", Timestamp::now()),
            entries: entries.graded,
            ungraded: entries.ungraded,
        })
    }

    /// A report never changes, so only new ones are fetched. Returns why some could not be.
    pub fn reports(&self, summary: &Summary, top: usize) -> Result<Option<String>> {
        let sample = Sample::of(summary, top);
        let wanted = Vec::from_iter(sample.all().filter(|it| self.cache.report(it).is_none()));
        let mut trouble = None;
        self.progress.begin("Fetching reports", wanted.len());
        let stored = self.service.reports(&wanted, |guid, report| {
            self.progress.step();
            match report {
                Ok(report) => self.cache.add_report(guid, &report)?,
                Err(error) => trouble = Some(format!("not all reports were fetched: {error:#}")),
            }
            Ok(())
        });
        self.progress.end();
        stored.map(|()| trouble)
    }

    fn has_cached_reports_of(&self, release: &Release) -> bool {
        let cached = self.cache.summary().ok().flatten();
        cached.is_some_and(|it| it.release.version == release.version && !it.entries.is_empty())
    }
}

fn note_on_choice(subject: &Subject, chosen: &Release, releases: &[Release]) -> Option<String> {
    if subject.release.is_some() {
        return None;
    }
    let Some(Release { version, .. }) = last_uploaded(releases) else {
        return Some(
            "the service lists no uploads, so this is the project's own version".to_owned(),
        );
    };
    (*version != chosen.version).then(|| {
        let command = format!("covlens cpan-testers {} --release {version}", subject.dist);
        format!("{version} was uploaded later; `{command}` shows it")
    })
}
