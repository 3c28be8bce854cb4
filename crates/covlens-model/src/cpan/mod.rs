//! What CPAN Testers knows of a release. It all comes from strangers, so whatever becomes part of
//! a path, an address or a command has a type that is checked, also when it is read from the cache.

mod names;
mod version;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use names::{Archive, DistName, Guid, LocaleName, ModuleName};
pub use version::Version;

pub const LOCALE_VARIABLES: [&str; 9] = [
    "LC_ALL",
    "LANG",
    "LANGUAGE",
    "LC_COLLATE",
    "LC_CTYPE",
    "LC_MESSAGES",
    "LC_MONETARY",
    "LC_NUMERIC",
    "LC_TIME",
];

/// A time such as `2026-03-01T12:00:00Z`, which sorts as text.
pub type Time = String;

/// The `LOCALE_VARIABLES` that were set.
pub type Locale = BTreeMap<String, LocaleName>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Release {
    pub version: Version,
    pub archive: Option<Archive>,
    pub uploaded: Option<Time>,
}

/// All reports of one release, in brief.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub dist: DistName,
    pub release: Release,
    pub fetched: Time,
    /// Newest first.
    pub entries: Vec<Entry>,
    /// How many more entries had no grade.
    pub ungraded: usize,
    /// Sentences on how the release was chosen.
    pub notes: Vec<String>,
}

/// One report in brief. A text that the tester left out is empty.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub guid: Option<Guid>,
    pub grade: Grade,
    pub date: Option<Time>,
    pub perl: Option<Version>,
    /// In lower case, since testers differ in that.
    pub osname: String,
    pub osvers: String,
    pub platform: String,
    /// Tells testers apart, without keeping their names and addresses.
    pub tester: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Pass,
    Fail,
    /// The release did not build, or its tests gave no result.
    Unknown,
    /// The release says that it is not for that Perl or system.
    Na,
}

/// What a full report adds to its entry.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Report {
    pub modules: BTreeMap<ModuleName, Module>,
    /// How many more were listed with something that is no name or no version.
    pub invalid_modules: usize,
    /// `None` if the report does not tell.
    pub locale: Option<Locale>,
    pub failed_tests: Vec<String>,
    /// The first line of the output that looks like an error.
    pub message: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Module {
    pub installed: Installed,
    /// Otherwise it is only part of the toolchain.
    pub is_prerequisite: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Installed {
    /// Or it did not load.
    Missing,
    Unversioned,
    At(Version),
}

impl Grade {
    pub const ALL: [Self; 4] = [Self::Pass, Self::Fail, Self::Unknown, Self::Na];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Unknown => "unknown",
            Self::Na => "na",
        }
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::Fail | Self::Unknown)
    }
}

impl Release {
    pub fn of(version: Version) -> Self {
        Self {
            version,
            archive: None,
            uploaded: None,
        }
    }

    pub fn is_trial(&self) -> bool {
        let is_marked = |archive: &Archive| archive.as_str().contains("-TRIAL");
        self.version.is_trial() || self.archive.as_ref().is_some_and(is_marked)
    }
}

impl Summary {
    pub fn count(&self, grade: Grade) -> usize {
        self.entries.iter().filter(|it| it.grade == grade).count()
    }

    pub fn failures(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|it| it.grade.is_failure())
    }
}
