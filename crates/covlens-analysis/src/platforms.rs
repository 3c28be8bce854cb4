//! Keeps apart what came into a record under different labels.

use std::collections::BTreeMap;

use covlens_model::{FileRecord, Hits, Platform, Record};

use crate::FileCoverage;

/// Makes all of a labelled record a platform, unless it has several already.
pub(crate) fn set_apart(record: &mut Record) {
    let Some(label) = record.origin.label.clone() else {
        return;
    };
    if record.platforms.is_empty() && !record.files.is_empty() {
        let mut known = Hits::new();
        known.insert_range(0..record.slot_count());
        let own_totals =
            |file: &FileRecord| (file.path.clone(), FileCoverage::of(record, file).totals());
        record.platforms = vec![Platform {
            label,
            known,
            reached: record.reached.clone(),
            summaries: record.files.iter().map(own_totals).collect(),
        }];
    }
}

/// A platform whose report lists only the lines that ran has missed the file's other lines. The
/// slots of `record`'s platforms must be those of `combined` already.
pub(crate) fn add_unlisted_lines(record: &mut Record, combined: &Record) {
    let partly_listed = record
        .files
        .iter()
        .filter(|it| it.outline.lacks_missed_lines());
    for file in partly_listed.filter_map(|it| combined.file(&it.path)) {
        let line_probes = file
            .outline
            .sketch()
            .map_or(0, |it| it.first_branch_probe());
        for platform in &mut record.platforms {
            if platform.summaries.contains_key(&file.path) {
                platform
                    .known
                    .insert_range(file.first_slot..file.first_slot + line_probes);
            }
        }
    }
}

/// Joins those with the same label.
pub(crate) fn tidy(record: &mut Record) {
    let mut by_label: BTreeMap<String, Platform> = BTreeMap::new();
    for platform in std::mem::take(&mut record.platforms) {
        let joined = by_label.entry(platform.label.clone()).or_default();
        joined.label = platform.label;
        joined.known |= platform.known;
        joined.reached |= platform.reached;
        for (path, totals) in platform.summaries {
            let best = joined.summaries.entry(path).or_default();
            *best = totals.max(*best);
        }
    }
    for platform in by_label.values_mut() {
        platform.known.optimize();
        platform
            .summaries
            .retain(|path, _| record.file(path).is_some());
    }
    record.platforms = by_label.into_values().collect();
}
