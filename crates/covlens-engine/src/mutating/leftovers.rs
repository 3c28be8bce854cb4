//! Files that tests make and remove again. A mutant may keep them from being removed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use anyhow::{Context, Result};
use covlens_model::{ProjectPath, Record, Test};
use covlens_mutate::{Workplace, Writing};

use crate::Project;

const FOLDER: &str = "leftovers";

pub struct Leftovers<'a> {
    project: &'a Project,
    /// What the tests used, and what was not there before the first trial.
    absent: BTreeSet<ProjectPath>,
    /// The nearest folder above each of those, and when a file last came or went there.
    folders: BTreeMap<PathBuf, SystemTime>,
    moved: Mutex<BTreeSet<ProjectPath>>,
}

fn paths_of(test: &Test) -> impl Iterator<Item = ProjectPath> {
    let paths = test.uses.read.iter();
    paths.filter_map(|it| ProjectPath::from_relative(Path::new(it)))
}

fn time_of(folder: &Path) -> Option<SystemTime> {
    fs::metadata(folder).and_then(|it| it.modified()).ok()
}

impl<'a> Leftovers<'a> {
    pub fn watch(project: &'a Project, record: &Record) -> Self {
        let mut absent: BTreeSet<_> = record.tests.iter().flat_map(paths_of).collect();
        absent.retain(|path| fs::symlink_metadata(path.under(&project.root)).is_err());
        let folders = absent.iter().filter_map(|path| {
            let place = path.under(&project.root);
            let mut folders = place.ancestors();
            folders.find_map(|it| Some((it.to_owned(), time_of(it)?)))
        });
        Self {
            project,
            folders: folders.collect(),
            absent,
            moved: Mutex::default(),
        }
    }

    pub fn writing_of(&self, record: &Record, test: &Test) -> Writing {
        if paths_of(test).any(|path| record.input(&path).is_some_and(|it| it.is_output)) {
            Writing::Seen
        } else if paths_of(test).any(|path| self.absent.contains(&path)) {
            Writing::Possible
        } else {
            Writing::Unseen
        }
    }

    fn new_place(&self) -> Result<PathBuf> {
        let folder = self.project.data_path(FOLDER)?;
        fs::create_dir_all(&folder)?;
        Ok(tempfile::TempDir::with_prefix_in("trial-", folder)?.keep())
    }

    pub fn warning(&self) -> Option<String> {
        let moved = self.moved.lock().expect("no panic under this lock");
        let first = moved.first()?;
        Some(format!(
            "files that trials left, such as {first}, were moved to .covlens/{FOLDER}"
        ))
    }
}

impl Workplace for Leftovers<'_> {
    fn is_disturbed(&self) -> bool {
        (self.folders.iter()).any(|(folder, &time)| time_of(folder) != Some(time))
    }

    /// What has appeared may be the user's, so it is kept.
    fn clear_away(&self) -> Result<()> {
        for path in &self.absent {
            let place = path.under(&self.project.root);
            if fs::symlink_metadata(&place).is_ok() {
                let to = self.new_place()?.join(path.file_name());
                fs::rename(&place, to).with_context(|| format!("cannot move {path} away"))?;
                let mut moved = self.moved.lock().expect("no panic under this lock");
                moved.insert(path.clone());
            }
        }
        Ok(())
    }
}
