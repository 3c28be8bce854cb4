//! The snapshots in `coverage_history/`, from which the trend is drawn.

use std::fs::{self, DirEntry, File};

use anyhow::{Context, Result, ensure};
use covlens_formats::{Snapshot, read_snapshot};

use crate::Project;

const FOLDER: &str = "coverage_history";

#[derive(Default)]
pub struct History {
    /// Oldest first, each with its path.
    pub snapshots: Vec<(String, Snapshot)>,
    /// Each path with the cause.
    pub unreadable: Vec<(String, String)>,
}

pub fn history(project: &Project) -> Result<History> {
    let folder = project.root.join(FOLDER);
    let mut history = History::default();
    if !folder.exists() {
        return Ok(history);
    }
    ensure!(!folder.is_symlink(), "{FOLDER} is a symbolic link");
    for entry in fs::read_dir(&folder).with_context(|| format!("cannot read {FOLDER}"))? {
        let entry = entry?;
        let path = format!("{FOLDER}/{}", entry.file_name().display());
        if path.to_lowercase().ends_with(".json") {
            match read(&path, &entry) {
                Ok(snapshot) => history.snapshots.push((path, snapshot)),
                Err(cause) => history.unreadable.push((path, format!("{cause:#}"))),
            }
        }
    }
    history.unreadable.sort();
    sort(project, &mut history.snapshots);
    Ok(history)
}

fn read(path: &str, entry: &DirEntry) -> Result<Snapshot> {
    ensure!(entry.file_type()?.is_file(), "it is no plain file");
    let snapshot = read_snapshot(path, File::open(entry.path())?)?;
    ensure!(snapshot.date.is_some(), "its name starts with no date");
    Ok(snapshot)
}

/// Most names tell only the day, so git decides within one.
fn sort(project: &Project, snapshots: &mut [(String, Snapshot)]) {
    snapshots.sort_by(|a, b| (&a.1.date, &a.0).cmp(&(&b.1.date, &b.0)));
    for day in snapshots.chunk_by_mut(|a, b| a.1.date == b.1.date) {
        day.sort_by_cached_key(|(_, snapshot)| {
            covlens_git::commit_time(&project.root, snapshot.commit.as_ref()?)
        });
    }
}
