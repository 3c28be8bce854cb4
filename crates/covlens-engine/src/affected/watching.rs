//! Tells cheaply whether any file of the project has changed.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use covlens_model::ProjectPath;

use crate::inputs;

/// Each file's size and time.
#[derive(PartialEq)]
pub struct Fingerprint(BTreeMap<ProjectPath, (u64, SystemTime)>);

impl Fingerprint {
    pub fn of(root: &Path) -> Self {
        let stamps = inputs::paths(root).into_iter().filter_map(|path| {
            let metadata = fs::metadata(path.under(root)).ok()?;
            Some((path, (metadata.len(), metadata.modified().ok()?)))
        });
        Self(stamps.collect())
    }

    /// Data is left out, since a run of the tests may write that itself.
    pub fn has_same_code_as(&self, other: &Self) -> bool {
        let is_code = |(path, _): &(&ProjectPath, _)| !inputs::is_data(path);
        (self.0.iter().filter(is_code)).eq(other.0.iter().filter(is_code))
    }
}
