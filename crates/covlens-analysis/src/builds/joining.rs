//! Makes one build of those that several platforms pushed for a commit.

use std::collections::{BTreeMap, BTreeSet};

use covlens_model::{Build, BuildChange, ChangedSource, ProjectPath, Record};

use crate::merge::add_sorted;
use crate::{FileCoverage, LineState, clashing_shards, merge};

/// `None` if they are of different sources, or there are none.
pub fn join(parts: Vec<Build>) -> Option<Build> {
    let provenance = parts.last()?.provenance.clone();
    let (records, changes): (Vec<_>, Vec<_>) =
        parts.into_iter().map(|it| (it.record, it.change)).unzip();
    if clashing_shards(&records).is_some() {
        return None;
    }
    let record = merge(records).ok()?;
    let changes: Result<Vec<_>, _> = changes.into_iter().collect();
    Some(Build {
        change: changes.and_then(|it| joined_change(it, &record)),
        record,
        provenance,
    })
}

fn joined_change(changes: Vec<BuildChange>, record: &Record) -> Result<BuildChange, String> {
    let judged_files = |change: &BuildChange| {
        let paths = change.files.iter().map(|it| it.path.clone());
        Vec::from_iter(paths.filter(|it| !change.unjudged.contains(it)))
    };
    let judged: BTreeSet<ProjectPath> = changes.iter().flat_map(judged_files).collect();
    let mut files: BTreeMap<ProjectPath, ChangedSource> = BTreeMap::new();
    let mut joined = changes[0].clone();
    for change in changes {
        if change.base_commit != joined.base_commit {
            return Err("its platforms were pushed with different bases".to_owned());
        }
        joined.base_record = joined.base_record.min(change.base_record);
        joined.is_integration |= change.is_integration;
        add_sorted(&mut joined.skipped, change.skipped);
        add_sorted(&mut joined.unjudged, change.unjudged);
        for file in change.files {
            let known = files.entry(file.path.clone()).or_insert(file.clone());
            add_sorted(&mut known.lines, file.lines);
            add_sorted(&mut known.lost_lines, file.lost_lines);
        }
        for (name, feature) in change.features {
            let known = joined.features.entry(name).or_default();
            add_sorted(&mut known.commits, feature.commits);
            for (path, lines) in feature.lines {
                add_sorted(known.lines.entry(path).or_default(), lines);
            }
        }
    }

    // One platform's report lacks the files of another.
    let still_skipped = record.skipped();
    joined.unjudged.retain(|it| !judged.contains(it));
    (joined.skipped).retain(|it| !judged.contains(&it.path) || still_skipped.contains(it));
    joined.files = files.into_values().collect();
    for changed in &mut joined.files {
        let file = record.file(&changed.path);
        let lines = file.map_or(Vec::new(), |it| FileCoverage::of(record, it).lines());
        let missed = lines.iter().filter(|it| it.state == LineState::Missed);
        let missed: BTreeSet<u32> = missed.map(|it| it.number).collect();
        changed.lost_lines.retain(|it| missed.contains(it));
    }
    Ok(joined)
}
