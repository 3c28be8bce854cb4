//! The copies of Devel::Cover's cover.json that App::Test::Generator keeps.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::Snapshot;
use crate::coverage::devel_cover::{ALL_FILES, Summary};

#[derive(Deserialize)]
struct Document {
    summary: BTreeMap<String, Summary>,
}

/// `Total` also counts installed modules that the tests have loaded, so it is the last resort.
pub fn read(text: &str) -> Result<Snapshot> {
    let Document { summary } = serde_json::from_str(text)?;
    let is_own = |path: &str| match path.strip_prefix("blib/") {
        Some(original) => !summary.contains_key(original),
        None => path.starts_with("lib/") || path.starts_with("bin/"),
    };
    let mut files = Vec::from_iter(summary.iter().filter(|(path, _)| is_own(path)));
    if files.is_empty() {
        let all = summary.get_key_value(ALL_FILES);
        files.push(all.context("`summary` lacks `Total`")?);
    }
    let mut snapshot = Snapshot::default();
    for (path, file) in files {
        let totals = file.totals().with_context(|| format!("in {path:?}"))?;
        snapshot.totals += totals;
        if path != ALL_FILES {
            let original = path.trim_start_matches("blib/");
            snapshot.files.insert(original.to_owned(), totals.gated());
        }
    }
    Ok(snapshot)
}
