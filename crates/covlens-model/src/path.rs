use std::fmt;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

/// A path below the project's root, with `/`. It cannot name anything outside the project.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ProjectPath(String);

impl ProjectPath {
    /// `None` unless `relative` is Unicode and made of plain names only.
    pub fn from_relative(relative: &Path) -> Option<Self> {
        let mut names = Vec::new();
        for component in relative.components() {
            match component {
                Component::Normal(name) => names.push(name.to_str()?),
                Component::CurDir => {}
                _ => return None,
            }
        }
        (!names.is_empty()).then(|| Self(names.join("/")))
    }

    /// `None` unless `path` lies below `root`.
    pub fn below(root: &Path, path: &Path) -> Option<Self> {
        Self::from_relative(path.strip_prefix(root).ok()?)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn file_name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or(&self.0)
    }

    /// The path of its folder, which is empty for the root.
    pub fn folder(&self) -> &str {
        self.0.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    /// What follows the last dot of its name, or nothing.
    pub fn extension(&self) -> &str {
        let parts = self.file_name().rsplit_once('.');
        parts.map_or("", |(_, extension)| extension)
    }

    pub fn under(&self, root: &Path) -> PathBuf {
        root.join(&self.0)
    }
}

impl TryFrom<String> for ProjectPath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::from_relative(Path::new(&text))
            .ok_or_else(|| format!("{text:?} is not a path inside the project"))
    }
}

impl fmt::Display for ProjectPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_that_leave_the_project_are_refused() {
        for text in ["", ".", "/etc/passwd", "../a.py", "a/../../b.py"] {
            assert!(ProjectPath::try_from(text.to_owned()).is_err(), "{text}");
        }
    }

    #[test]
    fn redundant_parts_are_dropped() {
        let path = ProjectPath::try_from("./a//b.py".to_owned()).unwrap();
        assert_eq!(path.as_str(), "a/b.py");
        assert_eq!(path.file_name(), "b.py");
    }
}
