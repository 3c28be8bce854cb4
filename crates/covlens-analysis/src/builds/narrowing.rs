//! Takes out of a build what a question is not about.

use std::collections::{BTreeSet, HashSet};

use covlens_model::{BaseRecord, Build, BuildChange, ProjectPath};

use crate::{Succession, carry};

pub fn without_files(mut build: Build, is_ignored: impl Fn(&ProjectPath) -> bool) -> Build {
    let paths = build.record.files.iter().map(|it| &it.path);
    let gone = paths.filter(|it| is_ignored(it)).cloned();
    let gone = Vec::from_iter(gone.map(Succession::Gone));
    if !gone.is_empty() {
        build.record = carry(build.record, gone);
    }
    let record = &mut build.record;
    record.reported_mutation.retain(|it| !is_ignored(&it.path));
    if let Some(mutation) = &mut record.mutation {
        mutation.mutants.retain(|it| !is_ignored(&it.path));
    }
    if let Ok(change) = &mut build.change {
        drop_files(change, is_ignored);
    }
    build
}

/// Leaves of the change what these branches brought.
pub fn narrow_to_features(change: &mut BuildChange, names: &[String]) {
    change.features.retain(|name, _| names.contains(name));
    let mut of_others = HashSet::new();
    for file in &mut change.files {
        let features = change.features.values();
        let brought = Vec::from_iter(features.filter_map(|it| it.lines.get(&file.path)));
        if brought.is_empty() {
            of_others.insert(file.path.clone());
        }
        let brought: BTreeSet<u32> = brought.into_iter().flatten().copied().collect();
        file.lines.retain(|it| brought.contains(it));
        // Nothing tells which branch made a line lose its coverage.
        file.lost_lines.clear();
    }
    change.base_record = BaseRecord::Absent;
    drop_files(change, |path| of_others.contains(path));
}

fn drop_files(change: &mut BuildChange, is_dropped: impl Fn(&ProjectPath) -> bool) {
    change.files.retain(|it| !is_dropped(&it.path));
    change.skipped.retain(|it| !is_dropped(&it.path));
    change.unjudged.retain(|it| !is_dropped(it));
}
