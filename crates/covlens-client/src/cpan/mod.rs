//! Version 3 of the CPAN Testers API.

mod diagnosis;
mod fields;
mod letter;
mod report;
mod summary;
mod uploads;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use covlens_model::cpan::{DistName, Guid, Release, Report, Version};

use crate::http::{Outage, Patience, Service};
pub use summary::Entries;

pub const DEFAULT_API: &str = "https://api.cpantesters.org/v3";

const PATIENCE: Patience = Patience {
    silence: Duration::from_secs(30),
    whole_request: Duration::from_secs(120),
};
const SUMMARY_MEBIBYTES: u64 = 64;
const OTHER_MEBIBYTES: u64 = 8;

/// Volunteers run the service.
const REQUESTS_AT_ONCE: usize = 4;
/// After so many outages, or so long, no more reports are asked for.
const MOST_OUTAGES: usize = 4;
const TIME_FOR_REPORTS: Duration = Duration::from_secs(300);

pub struct CpanTesters(Service);

impl CpanTesters {
    pub fn at(api: &str) -> Result<Self> {
        Service::at(api, PATIENCE).map(Self)
    }

    /// Empty for a distribution that the service does not know.
    pub fn releases(&self, dist: &DistName) -> Result<Vec<Release>> {
        let route = format!("/upload/dist/{dist}");
        let releases = self.read(&route, OTHER_MEBIBYTES, uploads::read)?;
        Ok(releases.unwrap_or_default())
    }

    pub fn entries(&self, dist: &DistName, version: &Version) -> Result<Entries> {
        let route = format!("/summary/{dist}/{version}");
        let entries = self.read(&route, SUMMARY_MEBIBYTES, |it| summary::read(it, version))?;
        // The service answers 404 in place of an empty list.
        Ok(entries.unwrap_or_default())
    }

    /// Hands each to `receive` as it arrives. Once the service seems down, the rest is left out.
    pub fn reports(
        &self,
        guids: &[&Guid],
        mut receive: impl FnMut(&Guid, Result<Report>) -> Result<()>,
    ) -> Result<()> {
        let (taken, outages) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let start = Instant::now();
        let fetch_next = || {
            if outages.load(Relaxed) >= MOST_OUTAGES || start.elapsed() > TIME_FOR_REPORTS {
                return None;
            }
            let guid = *guids.get(taken.fetch_add(1, Relaxed))?;
            let report = self.report(guid);
            if report.as_ref().is_err_and(|it| it.is::<Outage>()) {
                outages.fetch_add(1, Relaxed);
            }
            Some((guid, report))
        };
        thread::scope(|scope| {
            let (sender, arrivals) = mpsc::channel();
            for sender in vec![sender; REQUESTS_AT_ONCE] {
                let mut fetched = std::iter::from_fn(&fetch_next);
                scope.spawn(move || fetched.try_for_each(|it| sender.send(it).ok()));
            }
            let mut arrivals = arrivals.into_iter();
            arrivals.try_for_each(|(guid, report)| receive(guid, report))
        })
    }

    fn report(&self, guid: &Guid) -> Result<Report> {
        let route = format!("/report/{guid}");
        let report = self.read(&route, OTHER_MEBIBYTES, report::read)?;
        report.with_context(|| format!("{route}: the service does not have it"))
    }

    fn read<T>(
        &self,
        route: &str,
        most_mebibytes: u64,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let reply = self.0.get(route, most_mebibytes);
        let parsed = reply.and_then(|it| it.as_deref().map(parse).transpose());
        parsed.with_context(|| route.to_owned())
    }
}
