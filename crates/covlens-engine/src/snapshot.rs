//! What each file of a project holds at one time: in a record, or in the work tree.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use covlens_model::{ContentHash, ProjectPath, Record};
use covlens_store::Sources;
use rayon::prelude::*;

use crate::inputs::{self, FoundInput};
use crate::{Project, sources};

#[derive(Clone, Copy)]
pub struct Version {
    pub hash: ContentHash,
    pub is_source: bool,
    /// Whether a run of the tests wrote it.
    pub is_output: bool,
}

#[derive(Default)]
pub struct Snapshot {
    pub files: BTreeMap<ProjectPath, Version>,
}

impl Snapshot {
    pub fn of(record: &Record) -> Self {
        let mut snapshot = Self::default();
        for input in record.inputs.iter().flatten() {
            snapshot
                .add(input.path.clone(), input.hash, false)
                .is_output = input.is_output;
        }
        for file in &record.files {
            if let Some(hash) = file.source {
                snapshot.add(file.path.clone(), hash, true);
            }
        }
        snapshot
    }

    /// Going by the scopes of `record`. The code that is read goes into `texts`.
    pub fn of_work_tree(project: &Project, record: &Record, texts: &mut Sources) -> Result<Self> {
        let mut snapshot = Self::default();
        for patterns in &record.scopes {
            snapshot.add_sources(sources::select(project, patterns)?.sources, texts);
        }
        let found = inputs::find(&project.root, |path| snapshot.files.contains_key(path));
        snapshot.add_inputs(found, texts);
        snapshot.fill_in(&project.root, record, texts);
        Ok(snapshot)
    }

    /// Adds the files that no walk finds, but that `record` has or that its tests have read.
    pub fn fill_in(&mut self, root: &Path, record: &Record, texts: &mut Sources) {
        let mut paths: BTreeSet<ProjectPath> = inputs::read_by_tests(root, record);
        paths.extend(Self::of(record).files.into_keys());
        paths.retain(|path| !self.files.contains_key(path));
        let found = paths.into_par_iter();
        let found = found.filter_map(|path| inputs::read(root, path, true));
        self.add_inputs(found.collect(), texts);
    }

    pub fn add_sources(&mut self, sources: Vec<sources::Source>, texts: &mut Sources) {
        for source in sources {
            self.add(source.path, source.hash, true);
            texts.insert(source.hash, source.text);
        }
    }

    fn add_inputs(&mut self, found: Vec<FoundInput>, texts: &mut Sources) {
        for input in found {
            self.add(input.path, input.hash, false);
            texts.extend(input.text.map(|text| (input.hash, text)));
        }
    }

    fn add(&mut self, path: ProjectPath, hash: ContentHash, is_source: bool) -> &mut Version {
        let version = Version {
            hash,
            is_source,
            is_output: false,
        };
        self.files.entry(path).insert_entry(version).into_mut()
    }

    pub fn get(&self, path: &ProjectPath) -> Option<Version> {
        self.files.get(path).copied()
    }
}
