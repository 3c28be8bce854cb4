//! Makes one record of several.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use covlens_model::{FileRecord, Hits, Origin, PackedOutline, Probe, ProjectPath, Record, Test};

use crate::coarsen;

/// Two records describe different texts of this file.
#[derive(Debug, PartialEq, Eq)]
pub struct Conflict {
    pub path: ProjectPath,
    /// Indexes of two records that disagree.
    pub records: (usize, usize),
}

/// Joins records of the same sources, such as shards. Their order does not matter.
pub fn merge(mut records: Vec<Record>) -> Result<Record, Conflict> {
    if records.len() == 1 {
        return Ok(records.remove(0));
    }
    let mut texts = BTreeMap::new();
    for (index, record) in records.iter().enumerate() {
        for file in record.files.iter().filter(|file| file.source.is_some()) {
            let (first, source) = *texts.entry(&file.path).or_insert((index, file.source));
            if source != file.source {
                let path = file.path.clone();
                return Err(Conflict {
                    path,
                    records: (first, index),
                });
            }
        }
    }

    let origin = common_origin(&records);
    records.sort_by_cached_key(|record| format!("{:?}", record.suites));
    let mut merged = combine(records);
    merged.origin = origin;

    let tests = &mut merged.tests;
    // The weightiest result of a test comes first, and stands.
    tests.sort_by(|a, b| {
        test_key(a)
            .cmp(&test_key(b))
            .then_with(|| weight(b).cmp(&weight(a)))
    });
    tests.dedup_by(|later, first| {
        let is_same = test_key(later) == test_key(first);
        if is_same {
            first.hits |= &later.hits;
        }
        is_same
    });
    Ok(merged)
}

fn test_key(test: &Test) -> (&str, &str, u32) {
    (&test.suite, &test.id, test.occurrence)
}

fn weight(test: &Test) -> impl Ord {
    (
        test.outcome,
        test.duration_micros,
        &test.message,
        &test.frames,
    )
}

/// What all records agree on, at the time of the newest.
fn common_origin(records: &[Record]) -> Origin {
    let agreed = |field: fn(&Origin) -> &Option<String>| {
        let values: BTreeSet<_> = records.iter().map(|it| field(&it.origin)).collect();
        values
            .first()
            .filter(|_| values.len() == 1)
            .and_then(|it| (*it).clone())
    };
    Origin {
        unix_time: records
            .iter()
            .map(|it| it.origin.unix_time)
            .max()
            .unwrap_or(0),
        commit: agreed(|origin| &origin.commit),
        branch: agreed(|origin| &origin.branch),
        label: agreed(|origin| &origin.label),
    }
}

/// Lays out the files of all records anew, and moves their hits to the new slots.
pub(crate) fn combine(records: Vec<Record>) -> Record {
    let mut combined = lay_out_files(&records);
    combined.counts = Some(BTreeMap::new());
    for record in records {
        let moves = SlotMoves::between(&record, &combined);
        combined.outside |= moves.apply(&record.outside);
        combined.counts = moves.add_counts(combined.counts, record.counts);
        for mut test in record.tests {
            test.hits = moves.apply(&test.hits);
            combined.tests.push(test);
        }
        for suite in record.suites {
            if !combined.suites.iter().any(|known| known.name == suite.name) {
                combined.suites.push(suite);
            }
        }
        add_sorted(&mut combined.scopes, record.scopes);
        add_sorted(&mut combined.gaps, record.gaps);
        add_sorted(&mut combined.unobserved, record.unobserved);
    }
    combined.gather_reached();
    combined
}

fn add_sorted<T: Ord>(set: &mut Vec<T>, more: Vec<T>) {
    set.extend(more);
    set.sort();
    set.dedup();
}

fn lay_out_files(records: &[Record]) -> Record {
    let mut versions: BTreeMap<&ProjectPath, Vec<(&Record, &FileRecord)>> = BTreeMap::new();
    for record in records {
        for file in &record.files {
            versions.entry(&file.path).or_default().push((record, file));
        }
    }
    let mut combined = Record::default();
    for (path, versions) in versions {
        let first = &versions[0].1.outline;
        let outline = match versions.iter().all(|(_, file)| file.outline == *first) {
            true => Arc::clone(first),
            false => Arc::new(PackedOutline::new(&coarsen::common_outline(&versions))),
        };
        let source = versions.iter().find_map(|(_, file)| file.source);
        combined.push_file(path.clone(), source, outline);
    }
    combined
}

/// Where the slots of one record go in another. Slots of files that it no longer lists go nowhere.
struct SlotMoves {
    files: Vec<FileMove>,
}

struct FileMove {
    from: std::ops::Range<u32>,
    to_first_slot: u32,
    /// `None` if the outline is the same.
    translation: Option<BTreeMap<Probe, Vec<Probe>>>,
}

impl SlotMoves {
    fn between(record: &Record, combined: &Record) -> Self {
        let files = record.files.iter().filter_map(|file| {
            let target = combined.file(&file.path)?;
            let differs = file.outline != target.outline;
            Some(FileMove {
                from: file.slots(),
                to_first_slot: target.first_slot,
                translation: differs.then(|| coarsen::translation(&file.outline, &target.outline)),
            })
        });
        Self {
            files: files.collect(),
        }
    }

    fn locate(&self, slot: u32) -> Option<(&FileMove, Probe)> {
        let index = self.files.partition_point(|file| file.from.end <= slot);
        let file = self.files.get(index).filter(|it| it.from.contains(&slot))?;
        Some((file, slot - file.from.start))
    }

    fn apply(&self, hits: &Hits) -> Hits {
        let mut moved = Hits::new();
        for (file, probe) in hits.iter().filter_map(|slot| self.locate(slot)) {
            let targets = match &file.translation {
                None => std::slice::from_ref(&probe),
                Some(table) => table.get(&probe).map_or(&[][..], Vec::as_slice),
            };
            moved.extend(targets.iter().map(|target| file.to_first_slot + target));
        }
        moved.optimize();
        moved
    }

    /// Counts are kept only while every record has them, for the same probes.
    fn add_counts(
        &self,
        sums: Option<BTreeMap<u32, u64>>,
        counts: Option<BTreeMap<u32, u64>>,
    ) -> Option<BTreeMap<u32, u64>> {
        let mut sums = sums.filter(|_| self.files.iter().all(|it| it.translation.is_none()))?;
        for (slot, count) in counts? {
            if let Some((file, probe)) = self.locate(slot) {
                let sum = sums.entry(file.to_first_slot + probe).or_default();
                *sum = sum.saturating_add(count);
            }
        }
        Some(sums)
    }
}
