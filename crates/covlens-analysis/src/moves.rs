//! Where the slots and files of one record go in another.

use std::collections::BTreeMap;
use std::ops::Range;

use covlens_model::{FileRecord, Group, Hits, Probe, ProjectPath, Record, Test, Uses};
use rayon::prelude::*;

/// For each probe of an outline, the probes of another that it proves reached.
pub type Translation = BTreeMap<Probe, Vec<Probe>>;

pub struct Destination {
    pub path: ProjectPath,
    /// `None` if the outline is the same.
    pub translation: Option<Translation>,
}

pub struct SlotMoves {
    /// One for each file of the earlier record.
    files: Vec<FileMove>,
}

struct FileMove {
    from: Range<u32>,
    /// The index and first slot in the later record. Without them, the file's slots go nowhere.
    to: Option<(u32, u32)>,
    translation: Option<Translation>,
}

impl SlotMoves {
    pub fn new(
        from: &[FileRecord],
        to: &Record,
        mut destination: impl FnMut(&FileRecord) -> Option<Destination>,
    ) -> Self {
        let files = from.iter().map(|file| {
            let destination = destination(file);
            let index = destination.iter().find_map(|it| to.file_index(&it.path));
            FileMove {
                from: file.slots(),
                to: index.map(|index| (index as u32, to.files[index].first_slot)),
                translation: destination.and_then(|it| it.translation),
            }
        });
        Self {
            files: files.collect(),
        }
    }

    pub fn apply_to(&self, tests: &mut [Test], groups: &mut [Group]) {
        let apply = |hits: &mut Hits, uses: &mut Uses| {
            *hits = self.moved(hits);
            let loaded = uses.loaded.iter();
            let loaded = loaded.filter_map(|index| self.files.get(index as usize)?.to);
            uses.loaded = loaded.map(|(index, _)| index).collect();
        };
        (tests.par_iter_mut()).for_each(|test| apply(&mut test.hits, &mut test.uses));
        (groups.par_iter_mut()).for_each(|group| apply(&mut group.hits, &mut group.uses));
    }

    /// A slot's file, and its probe there.
    fn locate(&self, slot: u32) -> Option<(&FileMove, Probe)> {
        let index = self.files.partition_point(|file| file.from.end <= slot);
        let file = self.files.get(index).filter(|it| it.from.contains(&slot))?;
        Some((file, slot - file.from.start))
    }

    fn moved(&self, hits: &Hits) -> Hits {
        let mut slots = Vec::new();
        for (file, probe) in hits.iter().filter_map(|slot| self.locate(slot)) {
            let Some((_, first_slot)) = file.to else {
                continue;
            };
            let targets = match &file.translation {
                None => std::slice::from_ref(&probe),
                Some(table) => table.get(&probe).map_or(&[][..], Vec::as_slice),
            };
            slots.extend(targets.iter().map(|target| first_slot + target));
        }
        let mut moved = Hits::from_iter(slots);
        moved.optimize();
        moved
    }

    /// Counts are kept only while every record has them, for the same probes.
    pub fn add_counts(
        &self,
        sums: Option<BTreeMap<u32, u64>>,
        counts: Option<BTreeMap<u32, u64>>,
    ) -> Option<BTreeMap<u32, u64>> {
        let mut sums = sums.filter(|_| self.files.iter().all(|it| it.translation.is_none()))?;
        for (slot, count) in counts? {
            if let Some((file, probe)) = self.locate(slot)
                && let Some((_, first_slot)) = file.to
            {
                let sum = sums.entry(first_slot + probe).or_default();
                *sum = sum.saturating_add(count);
            }
        }
        Some(sums)
    }
}
