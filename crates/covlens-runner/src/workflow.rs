//! What a toolchain needs on a fresh machine of GitHub Actions before its tests can run.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::{ProjectTree, TOOLCHAINS};

/// A project, and the repository that it is or lies in. Both have canonical paths.
pub struct Checkout<'a> {
    pub repository: &'a Path,
    pub tree: ProjectTree<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Action {
    pub name: &'static str,
    /// What the tag named when it was looked up. A tag can be moved, and a commit cannot.
    pub commit: &'static str,
    pub tag: &'static str,
}

#[derive(Clone, PartialEq)]
pub enum Step {
    Use {
        action: Action,
        inputs: Vec<(&'static str, String)>,
    },
    /// The commands hold no text from the project, so none of it can become code.
    Run {
        name: &'static str,
        /// From the repository's root.
        folder: String,
        commands: Vec<String>,
    },
}

impl Checkout<'_> {
    /// `folder` and those above it within the repository, nearest first.
    pub(crate) fn upwards<'f>(&self, folder: &'f Path) -> impl Iterator<Item = &'f Path> {
        (folder.ancestors()).take_while(|it| it.starts_with(self.repository))
    }

    pub(crate) fn nearest_file(&self, folder: &Path, names: &[&str]) -> Option<PathBuf> {
        let mut files =
            (self.upwards(folder)).flat_map(|it| names.iter().map(|name| it.join(name)));
        files.find(|it| it.is_file())
    }

    /// How a workflow names a file or a folder.
    pub fn name_of(&self, path: &Path) -> String {
        let below = path.strip_prefix(self.repository).unwrap_or(path);
        let dotted: PathBuf = Path::new(".").join(below).components().collect();
        dotted.to_string_lossy().into_owned()
    }
}

/// The steps that install the toolchains of these languages, and the project's dependencies.
pub fn setup_steps(checkout: &Checkout, languages: &[&str]) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for toolchain in TOOLCHAINS {
        if languages.contains(&toolchain.name()) {
            steps.extend(toolchain.workflow_steps(checkout)?);
        }
    }
    Ok(steps)
}
