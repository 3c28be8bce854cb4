//! Sets up the recorded commands for trials, and takes in the verdicts.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
use covlens_model::{Record, Suite, Test, Verdict};
use covlens_mutate::{CODE_PREFIX, Candidate, Setting};
use covlens_runner::ProbedFile;
use covlens_runner::trials::Venue;
use covlens_store::Sources;

use super::MutateOptions;
use super::excuses::{Excuse, Excused, name_of};
use super::inventory::Inventory;
use super::journal::Journal;
use super::leftovers::Leftovers;
use super::reuse::Earlier;
use crate::cache::Cache;
use crate::differences::language_of;
use crate::run_folder::RunFolder;
use crate::suites::{self, PlannedSuite};
use crate::{Progress, Project, RunOptions, freshness, portable, typed_commands};

pub struct Trials<'a> {
    pub project: &'a Project,
    pub options: &'a MutateOptions,
    pub progress: &'a dyn Progress,
    pub record: &'a Record,
    pub texts: &'a Sources,
    pub journal: &'a Journal,
    pub is_stopping: &'a AtomicBool,
}

impl Trials<'_> {
    /// Finds verdicts for the `open` entries.
    pub fn run(
        &self,
        inventory: &mut Inventory,
        open: &[usize],
        earlier: &Earlier,
        excused: &mut Excused,
        warnings: &mut BTreeSet<String>,
    ) -> Result<()> {
        let Self {
            project, record, ..
        } = *self;
        self.progress
            .announce(&format!("mutants to try: {}", open.len()));
        let exposures = inventory.exposures(record, self.texts, open)?;
        let candidates = open.iter().zip(exposures).map(|(&index, exposure)| {
            let entry = &inventory.entries[index];
            Candidate {
                source: &inventory.sources[entry.source],
                edit: &entry.edit,
                mutant: &entry.mutant,
                last_killer: earlier.witness_of(entry.mutant.id),
                exposure,
            }
        });
        let candidates: Vec<Candidate> = candidates.collect();

        let files = self.files();
        let commands = self.commands(&files)?;
        let cache = Cache::open(project)?;
        let scratch = RunFolder::create(project, || {})?;
        let venue_of = |suite: &Suite| {
            let (_, planned) = commands.iter().find(|(known, _)| *known == suite)?;
            Some(Venue {
                root: &project.root,
                working_folder: &planned.folder,
                cache_folder: &cache.folder,
                scratch_folder: scratch.path(),
                command: &planned.command,
                env: &planned.suite.env,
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
            excused: &Vec::from_iter(tests().map(|it| excused.contains_key(&name_of(it)))),
            writing: &Vec::from_iter(tests().map(|it| leftovers.writing_of(record, it))),
            workplace: &leftovers,
            code_folder: &cache.folder,
            jobs: self.options.jobs,
            slack: self.options.slack,
        };

        self.progress.begin("Trying mutants", open.len());
        let verdicts = Mutex::new(Vec::new());
        let summary = covlens_mutate::try_all(&setting, &candidates, &|index, mut verdict| {
            if let Verdict::Killed { message, .. } | Verdict::DidNotCompile { message } =
                &mut verdict
            {
                *message = self.as_stored(message);
            }
            self.journal.note(candidates[index].mutant.id, &verdict)?;
            self.progress.step();
            let mut verdicts = verdicts.lock().expect("no panic under this lock");
            verdicts.push((open[index], verdict));
            Ok(())
        });
        self.progress.end();
        remove_mutant_code(&cache.folder);
        warnings.extend(leftovers.warning());
        let summary = summary?;
        self.require_unchanged()?;

        for (index, verdict) in verdicts.into_inner().expect("no panic under this lock") {
            inventory.entries[index].mutant.verdict = verdict;
        }
        excused.extend(summary.flaky.into_iter().map(|name| (name, Excuse::Flaky)));
        warnings.extend(summary.order_dependent.iter().map(|name| {
            let id = portable::local_test_id(&project.root, &name.id);
            format!(
                "{id} fails by itself, so mutants that it reaches need slow runs of its whole suite"
            )
        }));
        Ok(())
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

    fn as_stored(&self, message: &str) -> String {
        const MAX_CHARACTERS: usize = 1000;
        let message = portable::text(&self.project.root, message.trim());
        message.chars().take(MAX_CHARACTERS).collect()
    }

    /// A trial runs the work tree, so after an edit its verdict is about other code.
    fn require_unchanged(&self) -> Result<()> {
        let mut changed = freshness::changed_sources(self.project, self.record)?;
        changed.retain(|path| self.record.file(path).is_some());
        changed.extend(freshness::changed_tests(self.project, self.record));
        if let Some(path) = changed.first() {
            self.journal.discard()?;
            anyhow::bail!("{path} changed while mutants were being tried; run this again");
        }
        Ok(())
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
