//! Where the slots and files of one record go in another.

use std::collections::BTreeMap;
use std::ops::Range;

use covlens_model::{
    Counts, FileRecord, Group, Hits, Outline, Platform, Probe, ProjectPath, Record, Test, Uses,
};
use rayon::prelude::*;

/// For each probe of an outline, the probes of another that it proves reached.
pub type Translation = BTreeMap<Probe, Vec<Probe>>;

pub fn translation(links: impl IntoIterator<Item = (Probe, Probe)>) -> Translation {
    let mut table = Translation::new();
    for (from, to) in links {
        table.entry(from).or_default().push(to);
    }
    table
}

/// To the probes of `Outline::with_own_probes`.
pub fn to_own_probes(outline: &Outline) -> Translation {
    translation(outline.probes().zip(0..))
}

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

impl FileMove {
    fn add_targets_of(&self, slot: u32, slots: &mut Vec<u32>) {
        let Some((_, first_slot)) = self.to else {
            return;
        };
        let probe = slot - self.from.start;
        match &self.translation {
            None => slots.push(first_slot + probe),
            Some(table) => slots.extend(
                table
                    .get(&probe)
                    .into_iter()
                    .flatten()
                    .map(|it| first_slot + it),
            ),
        }
    }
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

    pub fn apply_to_platforms(&self, platforms: &mut [Platform]) {
        for platform in platforms {
            platform.known = self.moved(&platform.known);
            platform.reached = self.moved(&platform.reached);
        }
    }

    pub fn translates_any(&self) -> bool {
        self.files.iter().any(|it| it.translation.is_some())
    }

    fn file_with(&self, slot: u32) -> Option<&FileMove> {
        let index = self.files.partition_point(|file| file.from.end <= slot);
        self.files.get(index).filter(|it| it.from.contains(&slot))
    }

    fn moved(&self, hits: &Hits) -> Hits {
        let mut slots = Vec::with_capacity(hits.len() as usize);
        let mut file: Option<&FileMove> = None;
        hits.iter().for_each(|slot| {
            file = file
                .filter(|it| slot < it.from.end)
                .or_else(|| self.file_with(slot));
            if let Some(file) = file {
                file.add_targets_of(slot, &mut slots);
            }
        });
        slots.sort_unstable();
        slots.dedup();
        let mut moved = Hits::from_sorted_iter(slots).expect("they were just sorted");
        moved.optimize();
        moved
    }

    /// Where several probes become one, as the statements of a line do, the highest count stands.
    pub fn add_counts(&self, sums: &mut Counts, counts: &Counts) {
        for file in &self.files {
            let Some((_, first_slot)) = file.to else {
                continue;
            };
            let count_of = |probe: Probe| counts.get(file.from.start + probe);
            let Some(table) = &file.translation else {
                for probe in 0..file.from.len() as Probe {
                    sums.add(first_slot + probe, count_of(probe));
                }
                continue;
            };
            let mut highest: BTreeMap<Probe, u64> = BTreeMap::new();
            for (&probe, targets) in table {
                for &target in targets {
                    let count = highest.entry(target).or_default();
                    *count = count_of(probe).max(*count);
                }
            }
            for (target, count) in highest {
                sums.add(first_slot + target, count);
            }
        }
    }
}
