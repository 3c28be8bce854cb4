//! Walks the work tree, past what is not the project's own.

use std::path::Path;

use covlens_model::ProjectPath;
use ignore::WalkBuilder;

const VENDORED_FOLDERS: [&str; 5] = [
    "node_modules",
    "vendor",
    "vendored",
    "_vendor",
    "third_party",
];

pub fn is_installed_or_built(folder: &Path) -> bool {
    let languages = || covlens_lang::languages().iter();
    languages().any(|language| language.is_foreign_folder(folder))
        && !languages().any(|language| language.is_own_package(folder))
}

pub fn is_vendored(path: &ProjectPath) -> bool {
    let mut folders = path.folder().split('/');
    folders.any(|name| VENDORED_FOLDERS.contains(&name))
}

fn is_foreign(folder: &Path) -> bool {
    VENDORED_FOLDERS.iter().any(|name| folder.ends_with(name))
        || is_installed_or_built(folder)
        || folder.join(covlens_runner::MIRROR_MARKER).exists()
}

pub fn respecting_gitignore(folder: &Path) -> WalkBuilder {
    let in_repository = covlens_git::is_in_repository(folder);
    let mut builder = WalkBuilder::new(folder);
    builder.require_git(in_repository).parents(in_repository);
    // Rules that only this machine has would make a local run disagree with CI.
    builder.git_global(false).git_exclude(false).ignore(false);
    builder
}

/// Passes over what is hidden, ignored by git, vendored or installed.
pub fn walk(folder: &Path) -> ignore::Walk {
    let is_folder = |entry: &ignore::DirEntry| entry.file_type().is_some_and(|kind| kind.is_dir());
    let mut builder = respecting_gitignore(folder);
    builder.filter_entry(move |entry| !(is_folder(entry) && is_foreign(entry.path())));
    builder.build()
}

/// Whether a walk would pass over a file at this path, for its name or for a folder's.
pub fn is_out_of_sight(root: &Path, path: &ProjectPath) -> bool {
    let mut folders = Path::new(path.folder()).ancestors();
    path.as_str().split('/').any(|name| name.starts_with('.'))
        || folders.any(|it| !it.as_os_str().is_empty() && is_foreign(&root.join(it)))
}

/// The files of any kind below `folder`, as paths from there, sorted.
pub fn own_files(folder: &Path) -> Vec<ProjectPath> {
    let files = walk(folder)
        .flatten()
        .filter(|it| it.file_type().is_some_and(|kind| kind.is_file()));
    let mut paths: Vec<_> = files
        .filter_map(|it| ProjectPath::below(folder, it.path()))
        .collect();
    paths.sort();
    paths
}
