//! The pipeline behind `covlens mutate`: record, choose, reuse, try, store.

mod choice;
pub mod excuses;
pub mod inventory;
mod journal;
mod lasting;
mod leftovers;
mod patch;
mod reuse;
mod trying;
pub mod workshop;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Result, bail};
use covlens_analysis::words::trust;
use covlens_model::{Mutant, MutantId, Mutation, ProjectPath, Record, Skipped, TestName, Verdict};
use covlens_store::{Sources, TestHits};

pub use choice::Shard;
pub use excuses::Excuse;
pub use lasting::lasting_mutation;
pub use patch::patch;

use crate::differences::load_texts;
use crate::{AffectedOptions, Progress, Project, portable, run_affected};
use choice::Choice;
use excuses::Excused;
use inventory::Inventory;
use journal::Journal;
use reuse::Earlier;
use workshop::Workshop;

pub struct MutateOptions {
    /// Files, folders or globs as they were typed. None means all sources.
    pub paths: Vec<String>,
    pub only_changed: bool,
    pub base: Option<String>,
    pub shard: Option<Shard>,
    pub jobs: usize,
    pub slack: Duration,
    /// Takes no verdict from an earlier run.
    pub afresh: bool,
    /// For a record that was just made. Otherwise its failing tests would run again first.
    pub takes_record_as_it_is: bool,
}

pub struct Mutated {
    /// Its tests have the ids that their runner gives them on this machine, as those below do.
    pub record: Record,
    /// Those with any of the chosen mutants.
    pub files: BTreeMap<ProjectPath, MutatedFile>,
    pub reused: usize,
    pub excused: Vec<(TestName, Excuse)>,
    /// The chosen files that do not parse, or that the record lacks.
    pub unreadable: Vec<Skipped>,
    pub warnings: BTreeSet<String>,
    pub was_interrupted: bool,
}

pub struct MutatedFile {
    pub language: &'static str,
    /// What the mutants' spans count in.
    pub text: String,
    pub mutants: Vec<Tried>,
}

pub struct Tried {
    pub mutant: Mutant,
    /// Indexes of the record's tests that reach it.
    pub reaching: Vec<u32>,
    /// Whether it also runs outside of tests.
    pub is_static: bool,
}

pub fn mutate(
    project: &Project,
    options: &MutateOptions,
    progress: &dyn Progress,
) -> Result<Mutated> {
    let mut choice = Choice::of(project, options)?;
    let _only_run = lock(project, progress)?;
    let mut warnings = BTreeSet::new();
    let mut record = match options.takes_record_as_it_is {
        true => project.current_record_as_stored(TestHits::Load)?,
        false => fresh_record(project, progress, &mut warnings)?,
    };
    if let Some(gap) = record.gaps.first() {
        bail!("mutants cannot be judged by an incomplete record: {gap}");
    }
    let is_stopping = covlens_system::stop_flag()?;
    let mut texts = Sources::new();
    load_texts(project, record.texts(), &mut texts)?;
    let mut excused = excuses::in_record(project, &record, &mut warnings)?;

    let earlier = Earlier::load(project, &record, &mut texts, options.slack)?;
    let (mut wanted, lacking) = choice.lines(project, &record)?;
    let chosen_paths: BTreeSet<ProjectPath> = wanted.keys().cloned().collect();
    let paths = chosen_paths.iter().chain(earlier.paths());
    let mut inventory = Inventory::of(&record, &texts, paths.collect())?;
    inventory
        .unreadable
        .retain(|it| wanted.remove(&it.path).is_some());
    inventory.unreadable.extend(lacking);
    let (chosen, shards) = choice.among(&inventory, &wanted);

    let is_kept = |index: &usize| !options.afresh || chosen.binary_search(index).is_err();
    let reused = earlier.hand_down(&record, &texts, &excused, &mut inventory, is_kept)?;
    let is_open = |index: &usize| inventory.entries[*index].mutant.verdict == Verdict::Pending;
    let open: Vec<usize> = chosen.iter().copied().filter(is_open).collect();

    let store = |record: &mut Record, inventory: &Inventory, excused: &Excused| {
        record.mutation = Some(Mutation {
            mutants: inventory.worth_keeping(&wanted),
            is_of_all_sources: options.paths.is_empty() && !options.only_changed,
            shards: shards.clone(),
            excused: excused.keys().cloned().collect(),
            slack: options.slack,
        });
        let _lock = project.lock_current_record()?;
        project.store()?.add(record, &texts)
    };
    if !open.is_empty() {
        let journal = Journal::begin(project, store(&mut record, &inventory, &excused)?)?;
        let trials = trying::Trials {
            workshop: Workshop {
                project,
                record: &record,
                texts: &texts,
                is_stopping: &is_stopping,
                jobs: options.jobs,
                slack: options.slack,
            },
            progress,
            journal: &journal,
        };
        trials.run(&mut inventory, &open, &earlier, &mut excused, &mut warnings)?;
    }
    store(&mut record, &inventory, &excused)?;

    let files = as_shown(project, &record, &inventory, &chosen);
    let Inventory { unreadable, .. } = inventory;
    for test in &mut record.tests {
        test.id = portable::local_test_id(&project.root, &test.id);
    }
    let mut excused = Vec::from_iter(excused);
    for (name, _) in &mut excused {
        name.id = portable::local_test_id(&project.root, &name.id);
    }
    Ok(Mutated {
        reused: chosen.iter().filter(|it| reused.contains(it)).count(),
        record,
        files,
        excused,
        unreadable,
        warnings,
        was_interrupted: is_stopping.load(Ordering::Relaxed),
    })
}

/// Two runs would try the same mutants, and write one journal.
pub fn lock(project: &Project, progress: &dyn Progress) -> Result<File> {
    let lock = File::create(project.data_path("mutate.lock")?)?;
    if lock.try_lock().is_err() {
        progress.announce("waiting for another covlens that tries mutants in this project");
        lock.lock()?;
    }
    Ok(lock)
}

fn fresh_record(
    project: &Project,
    progress: &dyn Progress,
    warnings: &mut BTreeSet<String>,
) -> Result<Record> {
    let options = AffectedOptions {
        prints_to_stderr: true,
        ..AffectedOptions::default()
    };
    progress.announce("bringing the record up to date");
    match run_affected(project, &options, progress)? {
        Some(recorded) => {
            // What they reach of the edited code is not known, so its mutants would seem to be not covered.
            if let Some(owed) = trust::owed(&recorded.record).filter(|_| recorded.status != 0) {
                bail!("mutants cannot be judged, since the test command stopped early: {owed}");
            }
            warnings.extend(recorded.warnings);
            Ok(recorded.record)
        }
        None => project.current_record_as_stored(TestHits::Load),
    }
}

fn as_shown(
    project: &Project,
    record: &Record,
    inventory: &Inventory,
    chosen: &[usize],
) -> BTreeMap<ProjectPath, MutatedFile> {
    let mut files = BTreeMap::new();
    let mut reaching = HashMap::new();
    for entry in chosen.iter().map(|&index| &inventory.entries[index]) {
        let source = &inventory.sources[entry.source];
        let file = files
            .entry(entry.mutant.path.clone())
            .or_insert_with(|| MutatedFile {
                language: source.language.name(),
                text: source.language.text(source.text).into_owned(),
                mutants: Vec::new(),
            });
        let mut mutant = entry.mutant.clone();
        if let Some(name) = mutant.verdict.witness_mut() {
            name.id = portable::local_test_id(&project.root, &name.id);
        }
        let tests = reaching.entry(&entry.site);
        let tests = tests.or_insert_with(|| Vec::from_iter(entry.site.reaching_tests(record)));
        file.mutants.push(Tried {
            mutant,
            reaching: tests.clone(),
            is_static: entry.site.is_shared(record),
        });
    }
    files
}

type Verdicts = HashMap<MutantId, Verdict>;
