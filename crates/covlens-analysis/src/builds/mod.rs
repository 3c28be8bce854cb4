//! Questions put to a build, which answers them without git.

mod joining;
mod narrowing;
mod trust;

use std::collections::HashMap;

use covlens_model::{
    Build, BuildChange, ChangedSource, ContentHash, FileRecord, Function, ProjectPath, Record,
};

pub use joining::join;
pub use narrowing::{narrow_to_features, without_files};
pub use trust::{caveats, obstacle_to_gate};

use crate::{FileChange, FileCoverage, Line, LineDiff, function_lines};

/// The changed lines that are executable, with their states.
pub fn changed_lines(record: &Record, changed: &ChangedSource) -> Vec<Line> {
    let file = record.file(&changed.path);
    let mut lines = file.map_or(Vec::new(), |it| FileCoverage::of(record, it).lines());
    lines.retain(|it| changed.lines.binary_search(&it.number).is_ok());
    lines
}

/// A file whose two texts are not both among `texts` has its lines, but no diff.
pub fn file_changes(
    record: &Record,
    change: &BuildChange,
    texts: &HashMap<ContentHash, Vec<u8>>,
) -> Vec<FileChange> {
    let changes = change.files.iter().map(|changed| {
        let source = record.file(&changed.path).and_then(|it| it.source);
        let text = |hash: Option<ContentHash>| texts.get(&hash?).cloned();
        let both = text(changed.old_text.or(source)).zip(text(source));
        let (old_text, new_text) = both.unwrap_or_default();
        FileChange {
            path: changed.path.clone(),
            previous_path: changed.previous_path.clone(),
            diff: LineDiff::between(&old_text, &new_text),
            old_text,
            new_text,
            lines: changed_lines(record, changed),
            lost_lines: changed.lost_lines.clone(),
        }
    });
    changes.collect()
}

/// Those with a changed line that nothing called.
pub fn untested_functions(build: &Build) -> Vec<(&ProjectPath, &Function)> {
    let mut untested = Vec::new();
    for changed in build.change.iter().flat_map(|it| &it.files) {
        if let Some(file) = build.record.file(&changed.path) {
            let functions = untested_in(&build.record, file, &changed.lines);
            untested.extend(functions.into_iter().map(|it| (&file.path, it)));
        }
    }
    untested
}

fn untested_in<'a>(record: &Record, file: &'a FileRecord, changed: &[u32]) -> Vec<&'a Function> {
    let functions = file.outline.functions.iter().zip(function_lines(file));
    let untested = functions.filter(|(function, lines)| {
        let first_changed = changed.get(changed.partition_point(|it| it < lines.start()));
        first_changed.is_some_and(|it| lines.contains(it))
            && !record.reached.contains(file.first_slot + function.probe)
    });
    let mut untested = Vec::from_iter(untested.map(|(function, _)| function));
    untested.sort_by_key(|it| it.line);
    untested
}
