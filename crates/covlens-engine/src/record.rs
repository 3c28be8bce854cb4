//! The pipeline behind `covlens run`: select, instrument, run, store.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Result, bail};
use covlens_model::{Origin, Record, Test};
use covlens_runner::{Finished, Job, ProbedFile};
use covlens_store::Sources;

use crate::cache::Cache;
use crate::run_folder::RunFolder;
use crate::saving::{Saving, save};
use crate::sources::{self, Source};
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
    let patterns = scope::patterns(project, options)?;
    let (sources, warnings) = select_sources(project, &patterns)?;
    // A database that cannot be used should say so now, not after an hour of tests.
    project.store()?;

    let cache = Cache::open(project)?;
    let mut record = Record {
        origin: origin(project, options),
        scopes: vec![patterns],
        counts: options.counts.then(Default::default),
        ..Record::default()
    };
    let (files, texts) = add_files(&mut record, sources, &cache, progress)?;
    let planned = suites::plan(project, options, &files)?;
    let run_folder = RunFolder::create(project, || cache.prune(files.iter().map(|it| &*it.code)))?;

    let mut recorded = Recorded {
        status: 0,
        record,
        warnings,
    };
    for (number, planned) in planned.into_iter().enumerate() {
        if options.command.is_empty() {
            progress.announce(&announcement(project, &planned));
        }
        let finished = covlens_runner::run(&Job {
            root: &project.root,
            working_folder: &planned.folder,
            cache_folder: &cache.folder,
            run_folder: &run_folder.path().join(number.to_string()),
            files: &files,
            counts: options.counts,
            keep_parallel: options.keep_parallel,
            command: &planned.command,
            env: &planned.suite.env,
        })?;
        let interrupted = finished.interrupted;
        recorded.add(project, planned, finished);
        if interrupted {
            break;
        }
    }

    let saving = match (options.append, &options.suite) {
        (false, _) => Saving::New,
        (true, None) if !options.command.is_empty() => Saving::AppendToKnownSuites,
        (true, _) => Saving::Append,
    };
    recorded.record = save(project, recorded.record, &texts, saving)?;
    Ok(recorded)
}

fn select_sources(
    project: &Project,
    patterns: &[String],
) -> Result<(Vec<Source>, BTreeSet<String>)> {
    let selection = sources::select(project, patterns)?;
    let root = project.root.display();
    if let Some(pattern) = selection.unmatched.first() {
        bail!("`{pattern}` matches no source file in {root}; give a file, a folder or a glob");
    }
    if selection.sources.is_empty() {
        let languages: Vec<_> = covlens_lang::languages()
            .iter()
            .map(|it| it.name())
            .collect();
        bail!(
            "nothing to measure: found no source file ({}) in {root}. Tests and ignored, vendored \
             or generated files do not count, unless `--source` names them",
            languages.join(", ")
        );
    }
    let warnings = selection
        .unreadable
        .iter()
        .map(|it| format!("left out, since it cannot be read: {it}"));
    Ok((selection.sources, warnings.collect()))
}

fn origin(project: &Project, options: &RunOptions) -> Origin {
    let (commit, branch) = covlens_git::head(&project.root)
        .map(|it| (it.commit, it.branch))
        .unzip();
    Origin {
        unix_time: SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_secs(),
        commit,
        branch: branch.flatten(),
        label: options.label.clone(),
    }
}

/// Returns the files as the runner needs them, and as the store does.
fn add_files(
    record: &mut Record,
    sources: Vec<Source>,
    cache: &Cache,
    progress: &dyn Progress,
) -> Result<(Vec<ProbedFile>, Sources)> {
    let entries = cache.instrument(&sources, progress)?;
    let mut files = Vec::new();
    let mut texts = Sources::new();
    for (source, entry) in sources.into_iter().zip(entries) {
        let first_slot = record.slot_count();
        record.push_file(
            source.path.clone(),
            Some(source.hash),
            Arc::clone(&entry.outline),
        );
        files.push(ProbedFile {
            path: source.path,
            language: source.language.name(),
            slots: first_slot..record.slot_count(),
            size: source.text.len() as u64,
            checksum: crc32fast::hash(&source.text),
            code: entry.code(),
        });
        texts.insert(source.hash, source.text);
    }
    Ok((files, texts))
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

impl Recorded {
    fn add(&mut self, project: &Project, planned: PlannedSuite, finished: Finished) {
        let Finished {
            status,
            mut observed,
            advice,
            ..
        } = finished;
        let record = &mut self.record;
        if self.status == 0 {
            self.status = status;
        }
        if observed.outside.is_empty() && observed.tests.iter().all(|test| test.hits.is_empty()) {
            observed
                .gaps
                .insert(format!("nothing was measured. {}", advice.join(". ")));
        }

        let mut suite = portable::suite(&project.root, &planned.suite);
        if suite.name.is_empty() {
            // The name that detection would give it, so that either way of running can add to the other.
            suite.name = observed
                .runtimes
                .first()
                .map_or("command", String::as_str)
                .to_owned();
        }
        let mut occurrences: HashMap<String, u32> = HashMap::new();
        for test in observed.tests {
            let id = portable::text(&project.root, &test.id);
            let earlier = occurrences.entry(id.clone()).or_default();
            record.tests.push(Test {
                suite: suite.name.clone(),
                id,
                occurrence: *earlier,
                message: test.message.map(|it| portable::text(&project.root, &it)),
                ..test
            });
            *earlier += 1;
        }
        record.suites.push(suite);
        record.outside |= observed.outside;
        if let Some(sums) = &mut record.counts {
            for (slot, count) in observed.counts {
                *sums.entry(slot).or_default() += count;
            }
        }
        record.gaps.extend(
            observed
                .gaps
                .iter()
                .map(|it| portable::text(&project.root, it)),
        );
        for mut skipped in observed.unobserved {
            skipped.reason = portable::text(&project.root, &skipped.reason);
            record.unobserved.push(skipped);
        }
        self.warnings.extend(observed.notes);
    }
}
