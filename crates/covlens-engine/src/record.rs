//! The pipeline behind `covlens run`: select, instrument, run, store.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use covlens_lang::Mode;
use covlens_model::{Record, Suite};
use covlens_runner::{Job, Purpose, Skipping};
use covlens_store::TestHits;

use crate::appending::Addition;
use crate::cache::Cache;
use crate::draft::{Draft, measured_nothing};
use crate::live::{LiveOptions, Reporter};
use crate::run_folder::RunFolder;
use crate::saving::{Saving, save};
use crate::suites::{self, PlannedSuite};
use crate::{Progress, Project, inputs, portable, scope, typed_commands};

/// The time of a file may lag behind the clock by this much.
const FILE_TIME_SLACK: Duration = Duration::from_secs(2);

const NO_PATHS_TO_ADD_TO: &str =
    "paths are left out, since some of the record was made without them; run without `--append`";

#[derive(Default)]
pub struct RunOptions {
    pub sources: Vec<String>,
    pub suite: Option<String>,
    pub label: Option<String>,
    pub counts: bool,
    pub paths: bool,
    pub keep_parallel: bool,
    pub prints_to_stderr: bool,
    pub append: bool,
    /// Where to report hits as they come.
    pub live: Option<Arc<LiveOptions>>,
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
    let mut recording = Recording::begin(project, options, progress)?;
    for planned in suites::plan(project, options, &recording.draft.files)? {
        recording.run(&planned, None)?;
    }
    let is_typed = !options.command.is_empty();
    let addition = Addition {
        joins_known_suites: is_typed && options.suite.is_none(),
        is_exhaustive: !is_typed && options.suite.is_none(),
        ..Addition::default()
    };
    recording.finish(options.append.then_some(addition))
}

/// Runs commands one after another, into one draft.
pub(crate) struct Recording<'a> {
    pub draft: Draft,
    project: &'a Project,
    options: &'a RunOptions,
    progress: &'a dyn Progress,
    cache: Cache,
    run_folder: RunFolder,
    reporter: Option<Reporter>,
    start: SystemTime,
    commands_run: usize,
    passed: Vec<Suite>,
    status: u8,
    is_interrupted: bool,
}

impl<'a> Recording<'a> {
    pub fn begin(
        project: &'a Project,
        options: &'a RunOptions,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let start = SystemTime::now() - FILE_TIME_SLACK;
        let patterns = scope::patterns(project, options)?;
        let mut draft = Draft::instrument(project, patterns, mode(project, options)?, progress)?;
        draft.record.origin.label.clone_from(&options.label);
        draft.record.counts = options.counts.then(Default::default);
        // A database that cannot be used should say so now, not after an hour of tests.
        project.store()?;

        let cache = Cache::open(project)?;
        let run_folder = RunFolder::create(project, || {
            cache.prune(draft.files.iter().map(|it| &*it.code))
        })?;
        let live = options.live.as_ref();
        let reporter = live.map(|it| Reporter::start(project, &draft, it, progress.announcer()));
        Ok(Self {
            reporter: reporter.transpose()?,
            draft,
            project,
            options,
            progress,
            cache,
            run_folder,
            start,
            commands_run: 0,
            passed: Vec::new(),
            status: 0,
            is_interrupted: false,
        })
    }

    /// Does nothing once the user has interrupted a command.
    pub fn run(&mut self, planned: &PlannedSuite, skipping: Option<&Skipping>) -> Result<()> {
        if self.is_interrupted {
            return Ok(());
        }
        if self.options.command.is_empty() {
            self.progress.announce(&announcement(self.project, planned));
        }
        self.commands_run += 1;
        let mut finished = covlens_runner::run(&Job {
            root: &self.project.root,
            working_folder: &planned.folder,
            cache_folder: &self.cache.folder,
            run_folder: &self.run_folder.path().join(self.commands_run.to_string()),
            files: &self.draft.files,
            counts: self.options.counts,
            keep_parallel: self.options.keep_parallel,
            prints_to_stderr: self.options.prints_to_stderr,
            skipping,
            command: &planned.command,
            env: &planned.suite.env,
            purpose: Purpose::Recording,
            known_runtimes: None,
            live: self.reporter.as_ref().map(|it| it as _),
        })?;
        let observed = &mut finished.observed;
        let may_be_idle = skipping.is_some() && !observed.runtimes.is_empty();
        if measured_nothing(observed) && !may_be_idle {
            let place = match planned.suite.name.as_str() {
                "" => String::new(),
                name => format!(" in the suite `{name}`"),
            };
            let advice = finished.advice.join(". ");
            let lead = match finished.status {
                0 => ".",
                _ => ", and the command failed. If its output does not say why:",
            };
            (observed.gaps).insert(format!("nothing was measured{place}{lead} {advice}"));
        }
        let has_passed = finished.status == 0 && observed.gaps.is_empty();
        let suite = (self.draft).add(self.project, &planned.suite, finished.observed);
        typed_commands::remember(self.project, &suite, &planned.suite)?;
        self.passed.extend(has_passed.then_some(suite));
        if self.status == 0 {
            self.status = finished.status;
        }
        self.is_interrupted = finished.interrupted;
        Ok(())
    }

    /// Without an `addition`, the result is a record of its own.
    pub fn finish(self, addition: Option<Addition>) -> Result<Recorded> {
        let Draft {
            mut record,
            texts,
            mut warnings,
            ..
        } = self.draft;
        inputs::note_outputs(&self.project.root, &mut record, self.start);
        inputs::add_those_read(&self.project.root, &mut record);
        let saving = addition.map_or(Saving::New, |addition| {
            Saving::Append(Addition {
                is_exhaustive: addition.is_exhaustive && self.passed.len() == self.commands_run,
                passed: self.passed,
                ..addition
            })
        });
        let record = save(self.project, record, texts, saving);
        warnings.extend(self.reporter.and_then(Reporter::finish));
        let record = record?;
        if self.options.paths && self.options.append && !record.measures_paths() {
            warnings.insert(NO_PATHS_TO_ADD_TO.to_owned());
        }
        Ok(Recorded {
            status: self.status,
            record,
            warnings,
        })
    }
}

/// A run that adds to a record keeps its paths up to date.
fn mode(project: &Project, options: &RunOptions) -> Result<Mode> {
    let earlier = match options.append && !options.paths {
        true => project.current_record_if_any(TestHits::Leave)?,
        false => None,
    };
    Ok(Mode::of(
        options.paths || earlier.is_some_and(|it| it.measures_paths()),
    ))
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
