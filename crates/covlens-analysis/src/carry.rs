//! Moves a record's hits onto later versions of its files.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use covlens_model::{Block, ContentHash, Counts, PackedOutline, ProjectPath, Record, Skipped};

use crate::LineDiff;
use crate::carried_sketch::carried_sketch;
use crate::counterparts::counterparts;
use crate::moves::{Destination, SlotMoves};

/// What has become of a file of the record, or a file that it lacks.
pub enum Succession {
    Gone(ProjectPath),
    Became(Successor),
    /// For a file of which the record has only a sketch.
    Revised(Revision),
}

pub struct Revision {
    pub path: ProjectPath,
    pub source: ContentHash,
    pub text: Vec<u8>,
    /// From the earlier version to its own.
    pub lines: LineDiff,
}

pub struct Successor {
    pub earlier_path: Option<ProjectPath>,
    pub path: ProjectPath,
    pub source: ContentHash,
    pub outline: Arc<PackedOutline>,
    /// The earlier version's and its own, if both parse.
    pub trees: Option<(Block, Block)>,
    /// From the earlier version to its own.
    pub lines: LineDiff,
}

impl Successor {
    fn means_the_same(&self) -> bool {
        let trees = self.trees.as_ref();
        trees.is_some_and(|(earlier, own)| earlier.means_same_as(own))
    }
}

/// Code that is gone drops out, new and edited code starts missed, and the rest keeps its hits.
pub fn carry(mut record: Record, successions: Vec<Succession>) -> Record {
    let earlier = Record {
        files: std::mem::take(&mut record.files),
        ..Record::default()
    };
    let mut files = BTreeMap::new();
    let mut fates = HashMap::new();
    let mut still_unobserved = Vec::new();
    for succession in successions {
        let successor = match succession {
            Succession::Gone(path) => {
                fates.insert(path, None);
                continue;
            }
            Succession::Revised(Revision {
                path,
                source,
                text,
                lines,
            }) => {
                let old = earlier.file(&path).and_then(|it| it.outline.sketch());
                let (sketch, table) = carried_sketch(&old.unwrap_or_default(), &lines, &text);
                let outline = Arc::new(PackedOutline::of_sketch(&sketch));
                files.insert(path.clone(), (Some(source), outline));
                let translation = Some(table);
                fates.insert(path.clone(), Some(Destination { path, translation }));
                continue;
            }
            Succession::Became(successor) => successor,
        };
        let mut outline = Arc::clone(&successor.outline);
        if let Some(old) = successor
            .earlier_path
            .iter()
            .find_map(|it| earlier.file(it))
        {
            let mut translation = None;
            if old.source == Some(successor.source) {
                outline = Arc::clone(&old.outline);
            } else {
                // A new statement may share a probe with an old one, whose hits it must not get.
                outline = Arc::new(PackedOutline::new(&outline.with_own_probes()));
                let (trees, lines) = (successor.trees.as_ref(), &successor.lines);
                translation = Some(counterparts((&old.outline, &outline), trees, lines));
            }
            // No test runs again for such an edit, so none would note this anew.
            if successor.means_the_same() {
                let notes = record.unobserved.iter().filter(|it| it.path == old.path);
                still_unobserved.extend(notes.map(|note| Skipped {
                    path: successor.path.clone(),
                    ..note.clone()
                }));
            }
            let path = successor.path.clone();
            fates.insert(old.path.clone(), Some(Destination { path, translation }));
        }
        files.insert(successor.path, (Some(successor.source), outline));
    }

    record.unobserved.retain(|it| !fates.contains_key(&it.path));
    record.unobserved.extend(still_unobserved);
    for file in earlier.files.iter() {
        if !fates.contains_key(&file.path) {
            files.insert(file.path.clone(), (file.source, Arc::clone(&file.outline)));
        }
    }
    for (path, (source, outline)) in files {
        record.push_file(path, source, outline);
    }
    let moves = SlotMoves::new(&earlier.files, &record, |file| {
        let stays = Some(Destination {
            path: file.path.clone(),
            translation: None,
        });
        fates.remove(&file.path).unwrap_or(stays)
    });
    moves.apply_to(&mut record.tests, &mut record.groups);
    moves.apply_to_platforms(&mut record.platforms);
    let counts = record.counts.take().filter(|_| !moves.translates_any());
    record.counts = counts.map(|counts| {
        let mut moved = Counts::default();
        moves.add_counts(&mut moved, &counts);
        moved
    });
    record.gather_reached();
    record
}
