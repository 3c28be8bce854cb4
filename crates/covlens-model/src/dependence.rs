//! What tests depend on besides the probes that they reach.

use std::collections::{BTreeSet, HashMap, HashSet};

use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

use crate::{ContentHash, Hits, Keeper, ProjectPath, Suite, Test};

/// The files that a test, or the work that its group shares, made use of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Uses {
    /// Indexes of the record's files that were loaded as code.
    pub loaded: RoaringBitmap,
    /// Files that were read as data, and folders that were listed. The root is the empty path.
    pub read: BTreeSet<String>,
    /// Whether it started a program whose reading cannot be seen.
    pub read_unseen: bool,
}

impl Uses {
    pub fn add(&mut self, other: &Self) {
        self.loaded |= &other.loaded;
        self.read.extend(other.read.iter().cloned());
        self.read_unseen |= other.read_unseen;
    }
}

/// Tests that share their loaded code and its state, such as those of one process, with all that
/// happened there outside of tests.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// With the command that ran it, which may be another than the record has for that suite.
    pub suite: Suite,
    pub runtime: String,
    /// It has no tests of its own, and any test of the suite may depend on it.
    pub is_suite_wide: bool,
    pub hits: Hits,
    pub uses: Uses,
}

/// A file of the project that is no source, as it was when the tests ran.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    pub path: ProjectPath,
    pub hash: ContentHash,
    /// Tests and their helpers are stored with their text, as sources are.
    pub has_text: bool,
    /// Whether a run of the tests wrote it.
    pub is_output: bool,
    /// Those that look like caches. Their probes mean nothing, since the file runs without any.
    pub keepers: Vec<Keeper>,
}

/// Joins the groups without tests that are alike, drops those in which nothing happened, and tells
/// each test its group's new index.
pub fn tidy_groups(groups: Vec<Group>, tests: &mut [Test]) -> Vec<Group> {
    let with_tests: HashSet<u32> = tests.iter().map(|test| test.group).collect();
    let mut new_indexes = HashMap::new();
    let mut tidy = Vec::new();
    let mut testless: Vec<Group> = Vec::new();
    for (index, group) in (0..).zip(groups) {
        let is_alike = |other: &&mut Group| {
            (&other.suite, &other.runtime, other.is_suite_wide)
                == (&group.suite, &group.runtime, group.is_suite_wide)
        };
        if with_tests.contains(&index) {
            new_indexes.insert(index, tidy.len() as u32);
            tidy.push(group);
        } else if let Some(other) = testless.iter_mut().find(is_alike) {
            other.hits |= group.hits;
            other.uses.add(&group.uses);
        } else if !group.hits.is_empty() || group.uses != Uses::default() {
            testless.push(group);
        }
    }
    for test in tests {
        test.group = new_indexes.get(&test.group).copied().unwrap_or_default();
    }
    tidy.extend(testless);
    tidy
}
