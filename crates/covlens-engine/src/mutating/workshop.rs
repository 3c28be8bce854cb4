//! Sets up the recorded commands for trials.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Result, ensure};
use covlens_model::{ProjectPath, Record, Suite, Test};
use covlens_mutate::{CODE_PREFIX, Setting};
use covlens_runner::ProbedFile;
use covlens_runner::trials::Venue;
use covlens_store::Sources;

use super::excuses::Excused;
use super::leftovers::Leftovers;
use crate::cache::Cache;
use crate::parsing::language_of;
use crate::run_folder::RunFolder;
use crate::suites::{self, PlannedSuite};
use crate::{Project, RunOptions, freshness, portable, typed_commands};

pub struct Workshop<'a> {
    pub project: &'a Project,
    pub record: &'a Record,
    pub texts: &'a Sources,
    pub is_stopping: &'a AtomicBool,
    pub jobs: usize,
    pub slack: Duration,
}

impl Workshop<'_> {
    pub fn with_setting<T>(
        &self,
        excused: &Excused,
        warnings: &mut BTreeSet<String>,
        trials: impl FnOnce(&Setting) -> Result<T>,
    ) -> Result<T> {
        let (project, record) = (self.project, self.record);
        let files = self.files();
        let commands = self.commands(&files)?;
        let cache = Cache::open(project)?;
        let scratch = RunFolder::create(project, || {})?;
        let runtimes_of = |suite: &Suite| {
            let groups = record.groups.iter().filter(|it| it.suite.runs_like(suite));
            Vec::from_iter(groups.map(|it| &*it.runtime).collect::<BTreeSet<_>>())
        };
        let runtimes = Vec::from_iter(commands.iter().map(|(suite, _)| runtimes_of(suite)));
        let venue_of = |suite: &Suite| {
            let index = commands.iter().position(|(known, _)| *known == suite)?;
            let (_, planned) = &commands[index];
            Some(Venue {
                root: &project.root,
                working_folder: &planned.folder,
                cache_folder: &cache.folder,
                scratch_folder: scratch.path(),
                command: &planned.command,
                env: &planned.suite.env,
                runtimes: &runtimes[index],
                is_stopping: self.is_stopping,
            })
        };
        let venues: Vec<Venue> = record
            .groups
            .iter()
            .filter_map(|it| venue_of(&it.suite))
            .collect();
        let leftovers = Leftovers::watch(project, record);
        let tests = || record.tests.iter();
        let local_id = |test: &Test| portable::local_test_id(&project.root, &test.id);
        let setting = Setting {
            record,
            files: &files,
            venues: &venues,
            local_ids: &Vec::from_iter(tests().map(local_id)),
            excused: &Vec::from_iter(tests().map(|it| excused.contains_key(&it.name()))),
            writing: &Vec::from_iter(tests().map(|it| leftovers.writing_of(record, it))),
            workplace: &leftovers,
            code_folder: &cache.folder,
            jobs: self.jobs,
            slack: self.slack,
        };

        let result = trials(&setting);
        remove_mutant_code(&cache.folder);
        warnings.extend(leftovers.warning());
        result
    }

    /// A trial runs the work tree, so after an edit it is about other code than the record's.
    pub fn edited_file(&self) -> Result<Option<ProjectPath>> {
        let mut changed = freshness::changed_sources(self.project, self.record)?;
        changed.retain(|path| self.record.file(path).is_some());
        changed.extend(freshness::changed_tests(self.project, self.record));
        Ok(changed.pop_first())
    }

    /// The record's files as a runner knows them. None has code yet, only a name for its text.
    fn files(&self) -> Vec<ProbedFile> {
        let files = self.record.files.iter().map(|file| {
            let text = file.source.and_then(|hash| self.texts.get(&hash));
            let text = text.map_or(&[][..], Vec::as_slice);
            let language = language_of(&file.path, Some(text));
            ProbedFile {
                path: file.path.clone(),
                language: language.map_or("", |it| it.name()).to_owned(),
                slots: file.slots(),
                size: text.len() as u64,
                checksum: crc32fast::hash(text),
                code: format!("{} {:?}", file.path, file.source),
            }
        });
        files.collect()
    }

    /// Each command of the record's groups, as it has to be run on this machine.
    fn commands(&self, files: &[ProbedFile]) -> Result<Vec<(&Suite, PlannedSuite)>> {
        let mut detected = None;
        let mut commands: Vec<(&Suite, PlannedSuite)> = Vec::new();
        for suite in self.record.groups.iter().map(|group| &group.suite) {
            if commands.iter().any(|(known, _)| *known == suite) {
                continue;
            }
            ensure!(
                !suite.command.is_empty(),
                "the record does not say how to run the suite `{}`; record it with `covlens run`",
                suite.name
            );
            let mut local = typed_commands::as_typed(self.project, suite)?;
            if !suite.is_typed {
                let detect = || suites::plan(self.project, &RunOptions::default(), files);
                let mut current = detected.get_or_insert_with(detect).iter().flatten();
                let current = current.find(|it| it.suite.name == suite.name);
                local = current.map_or(local, |it| it.suite.clone());
            }
            commands.push((suite, suites::planned(self.project, local)));
        }
        Ok(commands)
    }
}

/// With what runtimes have derived from it, and what a killed run has left.
fn remove_mutant_code(cache_folder: &Path) {
    for entry in fs::read_dir(cache_folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(CODE_PREFIX) {
            fs::remove_file(entry.path()).ok();
        }
    }
}
