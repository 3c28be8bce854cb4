//! The pipeline behind `covlens run`: select, instrument, run, store.

use std::collections::BTreeSet;
use std::ffi::OsString;

use anyhow::Result;
use covlens_model::Record;
use covlens_runner::Job;

use crate::cache::Cache;
use crate::draft::{Draft, measured_nothing};
use crate::run_folder::RunFolder;
use crate::saving::{Saving, save};
use crate::suites::{self, PlannedSuite};
use crate::{Progress, Project, portable, scope};

#[derive(Default)]
pub struct RunOptions {
    pub sources: Vec<String>,
    pub suite: Option<String>,
    pub label: Option<String>,
    pub counts: bool,
    pub keep_parallel: bool,
    pub append: bool,
    /// Empty to run the project's suites.
    pub command: Vec<OsString>,
}

pub struct Recorded {
    /// The status of the first command that failed, or 0.
    pub status: u8,
    pub record: Record,
    pub warnings: BTreeSet<String>,
}

pub fn record(
    project: &Project,
    options: &RunOptions,
    progress: &dyn Progress,
) -> Result<Recorded> {
    let mut draft = Draft::instrument(project, scope::patterns(project, options)?, progress)?;
    draft.record.origin.label.clone_from(&options.label);
    draft.record.counts = options.counts.then(Default::default);
    // A database that cannot be used should say so now, not after an hour of tests.
    project.store()?;

    let planned = suites::plan(project, options, &draft.files)?;
    let cache = Cache::open(project)?;
    let run_folder = RunFolder::create(project, || {
        cache.prune(draft.files.iter().map(|it| &*it.code))
    })?;

    let mut status = 0;
    for (number, planned) in planned.iter().enumerate() {
        if options.command.is_empty() {
            progress.announce(&announcement(project, planned));
        }
        let mut finished = covlens_runner::run(&Job {
            root: &project.root,
            working_folder: &planned.folder,
            cache_folder: &cache.folder,
            run_folder: &run_folder.path().join(number.to_string()),
            files: &draft.files,
            counts: options.counts,
            keep_parallel: options.keep_parallel,
            skipping: None,
            command: &planned.command,
            env: &planned.suite.env,
        })?;
        if measured_nothing(&finished.observed) {
            let place = match planned.suite.name.as_str() {
                "" => String::new(),
                name => format!(" in the suite `{name}`"),
            };
            let gap = format!(
                "nothing was measured{place}. {}",
                finished.advice.join(". ")
            );
            finished.observed.gaps.insert(gap);
        }
        draft.add(project, &planned.suite, finished.observed);
        if status == 0 {
            status = finished.status;
        }
        if finished.interrupted {
            break;
        }
    }

    let saving = match (options.append, &options.suite) {
        (false, _) => Saving::New,
        (true, None) if !options.command.is_empty() => Saving::AppendToKnownSuites,
        (true, _) => Saving::Append,
    };
    Ok(Recorded {
        status,
        record: save(project, draft.record, &draft.texts, saving)?,
        warnings: draft.warnings,
    })
}

fn announcement(project: &Project, planned: &PlannedSuite) -> String {
    let suite = portable::suite(&project.root, &planned.suite);
    let command = shlex::try_join(suite.command.iter().map(String::as_str));
    format!(
        "running the suite `{}`: {}",
        suite.name,
        command.unwrap_or_default()
    )
}
