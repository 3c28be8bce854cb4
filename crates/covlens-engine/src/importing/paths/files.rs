//! The files that a report's path may mean. No other file is ever read for a report.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use covlens_model::ProjectPath;

use super::spelling::{Spelling, starts_of_names};
use crate::Project;
use crate::walking::respecting_gitignore;

/// Tools copy sources into these.
pub const COPY_FOLDERS: [&str; 3] = ["blib", "site-packages", "dist-packages"];
pub const DEPENDENCY_FOLDER: &str = "node_modules";

pub struct ProjectFiles<'a> {
    pub project: &'a Project,
    /// The folder that the user has narrowed the search to.
    pub within: Option<String>,
    /// Plain files that are neither hidden nor ignored by git, sorted.
    paths: Vec<ProjectPath>,
    /// Indexes of those, by each run of names at their end, in lower case.
    by_end: HashMap<String, Vec<u32>>,
}

impl<'a> ProjectFiles<'a> {
    pub fn find(project: &'a Project, within: Option<String>) -> Self {
        let mut walk = respecting_gitignore(&project.root);
        walk.filter_entry(|it| {
            !it.file_type()
                .is_some_and(|kind| kind.is_dir() && holds_copies(it.path()))
        });
        let files = walk.build().flatten();
        let files = files.filter(|it| it.file_type().is_some_and(|kind| kind.is_file()));
        let mut paths =
            Vec::from_iter(files.filter_map(|it| ProjectPath::below(&project.root, it.path())));
        paths.retain(|path| {
            within
                .iter()
                .all(|it| Path::new(path.as_str()).starts_with(it))
        });
        paths.sort();

        let mut by_end: HashMap<String, Vec<u32>> = HashMap::new();
        for (index, path) in (0..).zip(&paths) {
            let lower = path.as_str().to_lowercase();
            for start in starts_of_names(&lower) {
                by_end
                    .entry(lower[start..].to_owned())
                    .or_default()
                    .push(index);
            }
        }
        Self {
            project,
            within,
            paths,
            by_end,
        }
    }

    pub fn get(&self, path: &str) -> Option<&ProjectPath> {
        let index = self.paths.binary_search_by(|it| it.as_str().cmp(path));
        Some(&self.paths[index.ok()?])
    }

    /// The file at this path from the root, in any letter case where that means nothing.
    pub fn at(&self, path: &str, spelling: &Spelling) -> Option<&ProjectPath> {
        self.get(path).or_else(|| {
            let mut others = spelling
                .is_from_windows
                .then(|| self.ending_in(path, spelling))?;
            others.retain(|it| it.as_str().len() == path.len());
            others.pop().filter(|_| others.is_empty())
        })
    }

    /// The same, where the path may lead through links that stay in the project.
    pub fn through_links(&self, path: &str) -> Option<&ProjectPath> {
        let root = &self.project.root;
        let inside = ProjectPath::from_relative(Path::new(path))?;
        let real = inside.under(root).canonicalize().ok()?;
        self.get(ProjectPath::below(root, &real)?.as_str())
    }

    pub fn ending_in(&self, end: &str, spelling: &Spelling) -> Vec<&ProjectPath> {
        let indexes = self.by_end.get(&end.to_lowercase()).into_iter().flatten();
        let paths = indexes.map(|&index| &self.paths[index as usize]);
        let exact = Vec::from_iter(paths.clone().filter(|it| it.as_str().ends_with(end)));
        match exact.is_empty() && spelling.is_from_windows {
            true => paths.collect(),
            false => exact,
        }
    }

    /// A path for a file that the project lacks, which nobody can take for one that it has.
    pub fn name_for_absent(&self, name: &str) -> ProjectPath {
        let mut name = if name.is_empty() { "_" } else { name }.to_owned();
        loop {
            let path = ProjectPath::from_relative(Path::new(&name));
            match path.filter(|it| self.is_free(it)) {
                Some(path) => return path,
                None => name = format!("_unmatched/{}", Spelling::of(&name).as_name()),
            }
        }
    }

    /// What git ignores, such as generated code, keeps its own path.
    fn is_free(&self, path: &ProjectPath) -> bool {
        fs::symlink_metadata(path.under(&self.project.root)).is_err()
            || self.has_passed_over(path.as_str())
    }

    /// Whether a plain file lies at this path from the root, but is hidden, ignored or a copy.
    pub fn has_passed_over(&self, path: &str) -> bool {
        let is_searched = self.within.iter().all(|it| Path::new(path).starts_with(it));
        let place = self.project.root.join(path);
        is_searched
            && self.get(path).is_none()
            && place.is_file()
            && place.canonicalize().is_ok_and(|it| it == place)
    }
}

fn holds_copies(folder: &Path) -> bool {
    let markers = ["CACHEDIR.TAG", covlens_runner::MIRROR_MARKER];
    folder.ends_with(DEPENDENCY_FOLDER)
        || COPY_FOLDERS.iter().any(|name| folder.ends_with(name))
        || markers.iter().any(|name| folder.join(name).exists())
}
