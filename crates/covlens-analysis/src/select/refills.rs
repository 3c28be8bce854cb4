//! When the test that filled a cache no longer does, a later one will, and reaches more than before.

use std::collections::HashSet;

use covlens_model::{FileRecord, Hits, Keeper, ProjectPath, Record, Test};
use roaring::MultiOps;

use super::kept::{self, Place};
use super::marks::Marks;
use super::{Rank, Reason, Subject};

/// What some tests have left behind for later ones, in terms that survive edits.
pub struct Legacy {
    caches: HashSet<CacheName>,
    /// The sources that they were the first to load.
    modules: HashSet<ProjectPath>,
}

#[derive(PartialEq, Eq, Hash)]
struct CacheName {
    path: ProjectPath,
    function: Option<String>,
    names: Vec<String>,
}

impl CacheName {
    fn of(file: &FileRecord, keeper: &Keeper) -> Self {
        let function = file.outline.places().function_at(keeper.span.start);
        Self {
            path: file.path.clone(),
            function: function.map(|it| it.name.clone()),
            names: keeper.names.clone(),
        }
    }
}

fn filled_caches<'a>(file: &'a FileRecord, hits: &'a Hits) -> impl Iterator<Item = CacheName> {
    let is_filled = |keeper: &&Keeper| {
        let slot = keeper.probe.map(|probe| file.first_slot + probe);
        keeper.is_cache && slot.is_some_and(|it| hits.contains(it))
    };
    let keepers = file.outline.keepers.iter().filter(is_filled);
    keepers.map(|keeper| CacheName::of(file, keeper))
}

impl Legacy {
    pub fn of(record: &Record, tests: &[&Test]) -> Self {
        let hits = tests.iter().map(|test| &test.hits).union();
        let loaded = tests.iter().map(|test| &test.uses.loaded).union();
        let reached = record.files.iter();
        let reached = reached.filter(|file| hits.range_cardinality(file.slots()) > 0);
        let modules = loaded.iter().filter_map(|it| record.files.get(it as usize));
        // One in which they ran nothing has left nothing behind.
        let modules = modules.filter(|file| hits.range_cardinality(file.slots()) > 0);
        Self {
            caches: reached.flat_map(|it| filled_caches(it, &hits)).collect(),
            modules: modules.map(|file| file.path.clone()).collect(),
        }
    }

    /// For each test of a later record, why it may now have to make for itself what it was left.
    pub fn heirs(&self, subject: &Subject) -> Vec<Option<Reason>> {
        let record = subject.record;
        let mut marks = Marks::new(subject);
        for place in kept::keepers(subject) {
            if self.is_emptied(record, &place) {
                kept::mark_users(&mut marks, &place);
            }
        }
        for index in self.modules.iter().filter_map(|it| record.file_index(it)) {
            let file = &record.files[index];
            if record.reached.range_cardinality(file.slots()) == 0 && !file.slots().is_empty() {
                let text = format!("may now be the first to load {}", file.path);
                marks.loaded(index, &Reason::new(Rank::Shares, text));
            }
        }
        marks.settle();
        marks.finish(Vec::new()).reasons
    }

    fn is_emptied(&self, record: &Record, place: &Place) -> bool {
        let Some(file) = place
            .file
            .filter(|_| place.keeper.is_cache && !self.caches.is_empty())
        else {
            return false;
        };
        let name = CacheName::of(file, place.keeper);
        self.caches.contains(&name) && !filled_caches(file, &record.reached).any(|it| it == name)
    }
}
