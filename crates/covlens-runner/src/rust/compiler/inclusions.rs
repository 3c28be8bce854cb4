//! Which files a crate has turned out to have, and whether each was served as it should be.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use covlens_model::ProjectPath;

use super::dependencies::Dependencies;
use super::unit::Unit;
use crate::ProbedFile;

impl<'a> Unit<'a> {
    /// For a path as rustc gives it, in the shadow or not.
    pub(super) fn project_path(&self, path: &Path) -> Option<ProjectPath> {
        let original = self.shadow.original_of(path).canonicalize().ok()?;
        let is_built = original.starts_with(&self.plan.lane.folder);
        ProjectPath::below(&self.plan.root, &original).filter(|_| !is_built)
    }

    fn planned(&self, path: &Path) -> Option<&'a ProbedFile> {
        let (path, files) = (self.project_path(path)?, &self.plan.files);
        Some(&files[files.binary_search_by(|it| it.path.cmp(&path)).ok()?])
    }

    /// Returns whether the crate has to be compiled again.
    pub(super) fn adjust_to(&mut self, dependencies: &Dependencies) -> Result<bool> {
        let served_before: BTreeSet<&ProjectPath> = self.served.keys().copied().collect();
        let mut has_changed = false;
        for path in dependencies.files() {
            let Some(file) = self.planned(&path) else {
                continue;
            };
            let is_from_shadow = path.canonicalize()?.starts_with(&self.shadow.folder);
            if !served_before.contains(&file.path) {
                self.serve(file)?;
                has_changed |= self.served.contains_key(&file.path);
            } else if !is_from_shadow {
                let reason = "it is included by an absolute path, or through a link";
                self.refused.insert(&file.path, reason.to_owned());
            }
        }
        for path in dependencies
            .files()
            .flat_map(|it| self.taken_as_text(&it))
            .collect::<Vec<_>>()
        {
            if let Some(file) = self
                .planned(&path)
                .filter(|it| self.served.contains_key(&it.path))
            {
                self.refuse(
                    &file.path,
                    "`include_str!` or `include_bytes!` takes it in as text",
                );
                has_changed = true;
            }
        }
        Ok(has_changed)
    }

    /// The sources that this file would see probes in.
    fn taken_as_text(&self, file: &Path) -> Vec<PathBuf> {
        let original = self.shadow.original_of(file);
        let is_code = original.extension().is_some_and(|it| it == "rs");
        let text = is_code
            .then(|| fs::read_to_string(&original).ok())
            .flatten()
            .unwrap_or_default();
        let calls = ["include_str!", "include_bytes!"]
            .into_iter()
            .flat_map(|it| text.split(it).skip(1));
        let names = calls.filter_map(|call| {
            let literal = call.trim_start_matches(|it: char| it == '(' || it.is_whitespace());
            literal.strip_prefix('"')?.split('"').next()
        });
        names.map(|name| original.with_file_name(name)).collect()
    }
}
