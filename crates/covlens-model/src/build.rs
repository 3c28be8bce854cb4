//! A record as the team server keeps it: with what git knew where it was made.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{ContentHash, ProjectPath, Record, Skipped};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Build {
    pub record: Record,
    pub provenance: Provenance,
    /// An error says why the change is not known.
    pub change: Result<BuildChange, String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Provenance {
    /// The first line of the commit's message.
    pub subject: Option<String>,
    pub commit_time: Option<u64>,
    pub default_branch: Option<String>,
    /// The repository's name and the project's folder in it, or else that folder's name.
    pub checkout: String,
    /// Sources or tests had edits that were not committed.
    pub has_edits: bool,
    /// Sources had changed between recording and pushing.
    pub is_stale: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BuildChange {
    pub base_name: String,
    pub base_commit: Option<String>,
    pub base_record: BaseRecord,
    /// Sorted by path.
    pub files: Vec<ChangedSource>,
    pub skipped: Vec<Skipped>,
    /// The sources that have changed, or may have, and in which no line has a verdict.
    pub unjudged: Vec<ProjectPath>,
    /// The branches that were merged since the base, by name.
    pub features: BTreeMap<String, Feature>,
    /// Whether they were merged into its branch, and that was not only cut from them.
    pub is_integration: bool,
    /// The branch's last commits, which another build must have traced to it to stand for it.
    pub latest_commits: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum BaseRecord {
    /// Then no line is known to be lost.
    Absent,
    /// It ran a command that the current record did not.
    OfOtherCommands,
    Found,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChangedSource {
    pub path: ProjectPath,
    pub previous_path: Option<ProjectPath>,
    /// `None` if the text is as in the base.
    pub old_text: Option<ContentHash>,
    /// The changed lines that are executable, ascending.
    pub lines: Vec<u32>,
    pub lost_lines: Vec<u32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Feature {
    pub commits: Vec<String>,
    /// For each changed source that it touched, the changed lines that it brought, ascending.
    pub lines: BTreeMap<ProjectPath, Vec<u32>>,
}

impl Build {
    /// The hashes of all texts that are stored with it.
    pub fn texts(&self) -> impl Iterator<Item = ContentHash> {
        let changed = self.change.iter().flat_map(|it| &it.files);
        (self.record.texts()).chain(changed.filter_map(|it| it.old_text))
    }

    /// Whether it is of just what its commit holds.
    pub fn is_exact(&self) -> bool {
        !self.provenance.has_edits && !self.provenance.is_stale
    }

    /// The labels of all that went into it.
    pub fn labels(&self) -> Vec<String> {
        let platforms = self.record.platforms.iter().map(|it| it.label.clone());
        match self.record.platforms.is_empty() {
            true => Vec::from_iter(self.record.origin.label.clone()),
            false => platforms.collect(),
        }
    }
}
