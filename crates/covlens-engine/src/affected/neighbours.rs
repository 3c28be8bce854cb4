//! Notices edits in the rest of the repository, which the tests may load but no record holds.

use std::collections::HashSet;
use std::path::Path;
use std::time::UNIX_EPOCH;

use covlens_analysis::words::text::some_names;
use covlens_model::{ProjectPath, Record};

use crate::Project;
use crate::parsing::language_of;

/// Only of code in the tests' own languages. With `base`, also of what is older than the record.
pub fn warn_of_edits_outside(project: &Project, record: &Record, base: Option<&str>) {
    // Then nothing lies outside, and git need not look for the base a second time.
    if project.root.join(".git").exists() {
        return;
    }
    let runtimes: HashSet<&str> = record.groups.iter().map(|it| &*it.runtime).collect();
    let is_loadable = |path: &String| {
        let name = Path::new(path).file_name().unwrap_or_default();
        let name = ProjectPath::from_relative(Path::new(name));
        let language = name.and_then(|it| language_of(&it, None));
        language.is_some_and(|it| runtimes.contains(it.name()))
    };
    let mut edited = match base {
        Some(revision) => since_base(&project.root, revision),
        None => since_record(&project.root, record),
    };
    edited.retain(is_loadable);
    if !edited.is_empty() {
        project.warn(format!(
            "code outside the project's root has changed, which selects no test: {}. If the tests \
             load it, record from a folder that holds both",
            some_names(edited.iter())
        ));
    }
}

fn since_base(root: &Path, revision: &str) -> Vec<String> {
    let base = covlens_git::base(root, Some(revision)).ok();
    let commit = base.and_then(|it| it.commit);
    commit.map_or_else(Vec::new, |it| covlens_git::changed_outside(root, &it))
}

fn since_record(root: &Path, record: &Record) -> Vec<String> {
    let Some(commit) = &record.origin.commit else {
        return Vec::new();
    };
    let mut paths = covlens_git::changed_outside(root, commit);
    paths.retain(|path| {
        let modified = root.join(path).metadata().and_then(|it| it.modified());
        let time = modified
            .ok()
            .and_then(|it| it.duration_since(UNIX_EPOCH).ok());
        time.is_none_or(|it| it.as_secs() >= record.origin.unix_time)
    });
    paths
}
