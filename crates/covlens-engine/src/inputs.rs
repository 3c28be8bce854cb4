//! Finds the files besides the sources that tests may depend on: tests, helpers, data and settings.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use covlens_model::{ContentHash, Input, ProjectPath, Record};
use covlens_runner::is_kept_by_build;
use rayon::prelude::*;

use crate::sources::Source;
use crate::walking;

/// Larger code is treated like data.
const MAX_TEXT_BYTES: usize = 1 << 20;
/// A larger file goes by its size and time, and is not read.
pub const MAX_HASHED_BYTES: u64 = 8 << 20;
/// Tools keep their own state in these.
const STATE_FOLDERS: [&str; 3] = [".covlens", ".git", ".hypothesis"];

pub struct FoundInput {
    pub path: ProjectPath,
    pub hash: ContentHash,
    /// Only of code.
    pub text: Option<Vec<u8>>,
}

impl FoundInput {
    pub fn into_code(self) -> Option<Source> {
        Some(Source {
            language: covlens_lang::by_file_name(self.path.file_name())?,
            text: self.text?,
            path: self.path,
            hash: self.hash,
        })
    }

    pub fn input(&self) -> Input {
        Input {
            path: self.path.clone(),
            hash: self.hash,
            has_text: self.text.is_some(),
            is_output: false,
            keepers: Vec::new(),
        }
    }
}

/// All files that git would track, but for those in hidden, installed or built folders.
pub fn paths(root: &Path) -> Vec<ProjectPath> {
    let mut walk = walking::respecting_gitignore(root);
    walk.hidden(false).filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        match entry.file_type().is_some_and(|kind| kind.is_dir()) {
            true => !name.starts_with('.') && !is_made_by_tools(entry.path()),
            false => name != ".git",
        }
    });
    let entries = walk.build().flatten();
    let files = entries.filter(|it| it.file_type().is_some_and(|kind| !kind.is_dir()));
    let mut paths: Vec<_> = files
        .filter_map(|it| ProjectPath::below(root, it.path()))
        .collect();
    paths.sort();
    paths
}

fn is_made_by_tools(folder: &Path) -> bool {
    let markers = ["CACHEDIR.TAG", covlens_runner::MIRROR_MARKER];
    STATE_FOLDERS.iter().any(|name| folder.ends_with(name))
        || folder.ends_with("node_modules")
        || walking::is_installed_or_built(folder)
        || markers.iter().any(|name| folder.join(name).exists())
}

/// Sorted by path.
pub fn find(root: &Path, is_source: impl Fn(&ProjectPath) -> bool + Sync) -> Vec<FoundInput> {
    let others = paths(root).into_par_iter().filter(|path| !is_source(path));
    let found = others.filter_map(|path| {
        let language = covlens_lang::by_file_name(path.file_name());
        let with_text =
            !walking::is_vendored(&path) && language.is_some_and(|it| !it.is_built(root, &path));
        read(root, path, with_text)
    });
    found.collect()
}

/// `None` unless it is a plain file that can be read.
pub fn read(root: &Path, path: ProjectPath, with_text: bool) -> Option<FoundInput> {
    let absolute = path.under(root);
    let metadata = fs::metadata(&absolute).ok().filter(fs::Metadata::is_file)?;
    if metadata.len() > MAX_HASHED_BYTES {
        let stamp = format!("{} {:?}", metadata.len(), metadata.modified().ok()?);
        let hash = ContentHash::of(stamp.as_bytes());
        return Some(FoundInput {
            path,
            hash,
            text: None,
        });
    }
    let content = fs::read(absolute).ok()?;
    let is_code = covlens_lang::by_file_name(path.file_name()).is_some();
    Some(FoundInput {
        path,
        hash: ContentHash::of(&content),
        text: (with_text && is_code && content.len() <= MAX_TEXT_BYTES).then_some(content),
    })
}

/// The paths that the record's tests read or looked for, whether or not they are files now.
pub fn read_by_tests(root: &Path, record: &Record) -> BTreeSet<ProjectPath> {
    let shared_uses = record.groups.iter().map(|group| &group.uses);
    let uses = record.tests.iter().map(|it| &it.uses).chain(shared_uses);
    let read: HashSet<&String> = uses.flat_map(|it| &it.read).collect();
    let paths = read
        .into_iter()
        .filter_map(|it| ProjectPath::from_relative(Path::new(it)));
    let unknown = paths.filter(|it| record.file(it).is_none() && record.input(it).is_none());
    // To judge a folder may take a listing of it.
    let mut verdicts = HashMap::new();
    let mut is_of_tools = |folder: &Path| {
        let verdict = verdicts.entry(folder.to_owned());
        *verdict.or_insert_with(|| is_made_by_tools(&root.join(folder)))
    };
    let own = unknown.filter(|path| {
        let mut folders = Path::new(path.folder()).ancestors();
        !folders.any(|it| !it.as_os_str().is_empty() && is_of_tools(it))
    });
    own.collect()
}

/// Adds the files that tests read although no walk finds them, such as those that git ignores.
pub fn add_those_read(root: &Path, record: &mut Record) {
    let paths = read_by_tests(root, record).into_iter();
    let found: Vec<_> = paths.filter_map(|path| read(root, path, false)).collect();
    if let Some(inputs) = &mut record.inputs {
        inputs.extend(found.iter().map(FoundInput::input));
        inputs.sort_by(|a, b| a.path.cmp(&b.path));
    }
}

/// Marks the data that was written since `start`. Code and settings are left as they were before,
/// so that an edit made while the tests ran still counts as a change.
pub fn note_outputs(root: &Path, record: &mut Record, start: SystemTime) {
    let is_written = |path: &ProjectPath| {
        let modified = fs::metadata(path.under(root)).and_then(|it| it.modified());
        modified.is_ok_and(|time| time >= start)
    };
    let candidates = paths(root).into_par_iter();
    let written: Vec<FoundInput> = candidates
        .filter(|path| record.file(path).is_none() && (is_data(path) || is_kept_by_build(path)))
        .filter(|path| record.input(path).is_none() || is_written(path))
        .filter_map(|path| read(root, path, false))
        .collect();
    let Some(inputs) = &mut record.inputs else {
        return;
    };
    let known_count = inputs.len();
    for found in written {
        match inputs[..known_count].binary_search_by(|it| it.path.cmp(&found.path)) {
            Ok(index) if is_kept_by_build(&found.path) => inputs[index] = found.input(),
            Ok(index) => inputs[index].is_output = inputs[index].hash != found.hash,
            Err(_) => inputs.push(Input {
                is_output: !is_kept_by_build(&found.path),
                ..found.input()
            }),
        }
    }
    inputs.sort_by(|a, b| a.path.cmp(&b.path));
}

pub fn is_data(path: &ProjectPath) -> bool {
    covlens_lang::by_file_name(path.file_name()).is_none()
        && covlens_runner::is_setting_of(path).is_empty()
}
