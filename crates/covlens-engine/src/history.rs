//! The snapshots in `coverage_history/`, from which the trend is drawn.

use std::cmp::Reverse;
use std::fs::{self, DirEntry, File};

use anyhow::{Context, Result, ensure};
use covlens_formats::{Snapshot, read_snapshot, snapshot_name, write_snapshot};
use rayon::prelude::*;

use crate::Project;

const FOLDER: &str = "coverage_history";

/// Of older snapshots only the totals are kept, so that years of them fit into memory.
const NEWEST_WITH_FILES: usize = 24;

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
    let entries = fs::read_dir(&folder).with_context(|| format!("cannot read {FOLDER}"))?;
    let mut entries = entries.collect::<Result<Vec<_>, _>>()?;
    let path_of = |entry: &DirEntry| format!("{FOLDER}/{}", entry.file_name().display());
    entries.retain(|it| path_of(it).to_lowercase().ends_with(".json"));
    entries.sort_by_key(|it| Reverse(it.file_name()));
    let results = entries.par_iter().enumerate().map(|(age, entry)| {
        let path = path_of(entry);
        let snapshot = read(&path, entry, age < NEWEST_WITH_FILES);
        (path, snapshot)
    });
    for (path, result) in results.collect::<Vec<_>>() {
        match result {
            Ok(snapshot) => history.snapshots.push((path, snapshot)),
            Err(cause) => history.unreadable.push((path, format!("{cause:#}"))),
        }
    }
    history.unreadable.sort();
    sort(project, &mut history.snapshots);
    Ok(history)
}

fn read(path: &str, entry: &DirEntry, keeps_files: bool) -> Result<Snapshot> {
    ensure!(entry.file_type()?.is_file(), "it is no plain file");
    let mut snapshot = read_snapshot(path, File::open(entry.path())?)?;
    ensure!(snapshot.date.is_some(), "its name starts with no date");
    if !keeps_files {
        snapshot.files.clear();
    }
    Ok(snapshot)
}

/// Other tools tell only the day, so git decides within one.
fn sort(project: &Project, snapshots: &mut [(String, Snapshot)]) {
    snapshots.sort_by(|a, b| (&a.1.date, &a.0).cmp(&(&b.1.date, &b.0)));
    for day in snapshots.chunk_by_mut(|a, b| a.1.date == b.1.date) {
        day.sort_by_cached_key(|(_, snapshot)| {
            let time = || covlens_git::commit_time(&project.root, snapshot.commit.as_ref()?);
            snapshot.ancestors.or_else(time)
        });
    }
}

/// It takes the place of our earlier one for the same commit. Returns its path.
pub(crate) fn archive(project: &Project, snapshot: &Snapshot) -> Result<String> {
    let folder = project.root.join(FOLDER);
    ensure!(!folder.is_symlink(), "{FOLDER} is a symbolic link");
    let date = snapshot.date.as_deref().unwrap_or_default();
    let path = format!(
        "{FOLDER}/{}",
        snapshot_name(date, snapshot.commit.as_deref())
    );
    let write = || {
        fs::create_dir_all(&folder)?;
        covlens_store::replace_file(
            &project.root.join(&path),
            write_snapshot(snapshot).as_bytes(),
        )
    };
    write().with_context(|| format!("cannot write {path}"))?;
    Ok(path)
}
