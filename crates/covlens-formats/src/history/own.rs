//! What `dashboard --snapshot` writes. docs/records.md describes it.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use covlens_model::{Ratio, Totals};
use serde::Deserialize;
use serde_json::json;

use super::Snapshot;

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Versioned {
    covlens_snapshot: Option<u32>,
}

#[derive(Deserialize)]
struct Document {
    date: String,
    commit: Option<String>,
    ancestors: Option<u64>,
    totals: Totals,
    mutation: Option<Ratio>,
    mutation_is_partial: bool,
    files: BTreeMap<String, (u64, u64)>,
}

/// `None` if it is not one of ours.
pub fn read(text: &str) -> Result<Option<Snapshot>> {
    let Some(version) = serde_json::from_str::<Versioned>(text)?.covlens_snapshot else {
        return Ok(None);
    };
    ensure!(
        version == VERSION,
        "it has format version {version}, and this covlens reads version {VERSION}: upgrade covlens"
    );
    let document: Document = serde_json::from_str(text)?;
    let is_hash = |it: &String| it.bytes().all(|it| it.is_ascii_hexdigit());
    ensure!(document.commit.iter().all(is_hash), "`commit` is no hash");
    let files = document.files.into_iter();
    let files = files.map(|(path, (covered, total))| (path, Ratio { covered, total }));
    let snapshot = Snapshot {
        date: Some(document.date),
        commit: document.commit,
        ancestors: document.ancestors,
        totals: document.totals,
        mutation: document.mutation,
        is_mutation_partial: document.mutation_is_partial,
        files: files.collect(),
        is_own: true,
    };
    let measures = covlens_analysis::words::figures::measures(&snapshot.totals);
    let mut ratios = (measures.iter().flat_map(|(_, ratio)| ratio))
        .chain(&snapshot.mutation)
        .chain(snapshot.files.values());
    ensure!(
        ratios.all(|it| it.covered <= it.total),
        "a figure has more covered than there is"
    );
    Ok(Some(snapshot))
}

/// Each field and each file has a line, so that diffs are easy to read.
pub fn write_snapshot(snapshot: &Snapshot) -> String {
    let fields = [
        ("covlens_snapshot", json!(VERSION)),
        ("date", json!(snapshot.date)),
        ("commit", json!(snapshot.commit)),
        ("ancestors", json!(snapshot.ancestors)),
        ("totals", json!(snapshot.totals)),
        ("mutation", json!(snapshot.mutation)),
        ("mutation_is_partial", json!(snapshot.is_mutation_partial)),
    ];
    let fields = fields.map(|(name, value)| format!("  \"{name}\": {value},\n"));
    let files = snapshot.files.iter();
    let files =
        files.map(|(path, it)| format!("    {}: [{}, {}]", json!(path), it.covered, it.total));
    let files = Vec::from_iter(files).join(",\n");
    format!(
        "{{\n{}  \"files\": {{\n{files}\n  }}\n}}\n",
        fields.concat()
    )
}
