//! The pipeline behind `covlens cpan-testers`: refresh the cache, and answer from it.

mod cache;
mod distribution;
mod fetching;

use std::env;
use std::num::NonZeroUsize;

use anyhow::{Context, Result};
use covlens_analysis::cpan::{Findings, findings};
use covlens_analysis::words::causes::minute;
use covlens_client::cpan::{CpanTesters, DEFAULT_API};
use covlens_model::cpan::{DistName, Version};

use crate::{Progress, Project};
use cache::Cache;
use fetching::Fetching;

pub const DEFAULT_TOP: NonZeroUsize = NonZeroUsize::new(100).unwrap();

const OFFLINE_SWITCH: &str = "NO_NETWORK_TESTING";

pub struct Query {
    pub dist: Option<DistName>,
    pub release: Option<Version>,
    pub api: Option<String>,
    /// How many of the newest failures are listed and read in full.
    pub top: NonZeroUsize,
}

pub struct Answer {
    pub findings: Findings,
    /// The summary was not fetched just now.
    pub is_stale: bool,
    /// Where the scripts are, from the project's root.
    pub folder: String,
}

/// What is asked about.
struct Subject {
    dist: DistName,
    /// `None` for the latest.
    release: Option<Version>,
    /// The version in the work tree, if the distribution is the project's.
    own_version: Option<Version>,
}

/// Also writes the scripts.
pub fn answer(project: &Project, query: &Query, progress: &dyn Progress) -> Result<Answer> {
    let subject = Subject::of(project, query)?;
    let cache = Cache::of(project, &subject);
    let answer = refreshed(project, &subject, &cache, query, progress)?;
    for script in answer.findings.scripts() {
        cache.write_script(script)?;
    }
    Ok(answer)
}

/// `None` unless the project is a Perl distribution. No trouble here may cost another section.
pub fn for_dashboard(
    project: &Project,
    refreshes: bool,
    progress: &dyn Progress,
) -> Option<Result<Findings, String>> {
    let query = Query {
        dist: None,
        release: None,
        api: None,
        top: DEFAULT_TOP,
    };
    let find = || {
        let subject = Subject::of(project, &query)?;
        let cache = Cache::of(project, &subject);
        if refreshes {
            return Ok(refreshed(project, &subject, &cache, &query, progress)?.findings);
        }
        let summary = cache.summary()?.context("no reports are fetched yet")?;
        anyhow::Ok(findings(summary, query.top.get(), |it| cache.report(it)))
    };
    if project.settings.cpan_testers.dist.is_none() && distribution::files(&project.root).is_empty()
    {
        return None;
    }
    let root = project.root.to_string_lossy();
    let found = find().map_err(|it| format!("{it:#}").replace(&*root, "the project"));
    if refreshes {
        let troubles = found
            .as_ref()
            .map_or_else(std::slice::from_ref, |it| &it.gaps);
        for trouble in troubles {
            project.warn(format!("CPAN Testers: {trouble}"));
        }
    }
    Some(found)
}

/// Where nothing can be fetched, what is cached answers.
fn refreshed(
    project: &Project,
    subject: &Subject,
    cache: &Cache,
    query: &Query,
    progress: &dyn Progress,
) -> Result<Answer> {
    let api = query
        .api
        .as_ref()
        .or(project.settings.cpan_testers.api.as_ref());
    let fetching = Fetching {
        service: CpanTesters::at(api.map_or(DEFAULT_API, |it| it))?,
        cache,
        progress,
    };
    let fetched = match is_offline() {
        true => Err(format!("{OFFLINE_SWITCH} is set")),
        false => fetching.summary(subject).map_err(|it| format!("{it:#}")),
    };
    let is_stale = fetched.is_err();
    let (summary, gap) = match fetched {
        Ok(summary) => {
            cache.replace_summary(&summary)?;
            let gap = fetching.reports(&summary, query.top.get())?;
            (summary, gap)
        }
        Err(reason) => {
            let nothing = || {
                format!(
                    "no reports of {} are fetched or cached: {reason}",
                    subject.dist
                )
            };
            let summary = cache
                .summary()
                .with_context(nothing)?
                .with_context(nothing)?;
            let time = minute(&summary.fetched);
            let gap = format!("the reports are those cached at {time}: {reason}");
            (summary, Some(gap))
        }
    };
    let mut findings = findings(summary, query.top.get(), |it| cache.report(it));
    findings.gaps.extend(gap);
    Ok(Answer {
        findings,
        is_stale,
        folder: cache.folder_in_project(),
    })
}

/// Perl's tools take any value for true but these.
fn is_offline() -> bool {
    env::var_os(OFFLINE_SWITCH).is_some_and(|it| !it.is_empty() && it != "0")
}

impl Subject {
    fn of(project: &Project, query: &Query) -> Result<Self> {
        let declared = distribution::name(&project.root);
        let own = project.settings.cpan_testers.dist.clone().or(declared);
        let dist = query.dist.clone().or(own.clone());
        let dist = dist.with_context(|| lack_of_name(&distribution::files(&project.root)))?;
        let own = own.filter(|it| *it == dist);
        Ok(Self {
            own_version: own.and_then(|it| distribution::version(&project.root, &it)),
            release: query.release.clone(),
            dist,
        })
    }
}

fn lack_of_name(files: &[&str]) -> String {
    let cause = match files {
        [] => "the project's root holds no Perl distribution".to_owned(),
        _ => format!(
            "no distribution's name can be read from {}",
            files.join(" or ")
        ),
    };
    format!(
        "{cause}; set `dist` under [cpan_testers] in covlens.toml, or run `covlens cpan-testers DIST`"
    )
}
