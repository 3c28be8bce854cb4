//! How far a build's figures can be trusted.

use covlens_model::{Build, Provenance};

const STALE: &str = "the build is stale, since sources changed between recording and pushing";

/// Those that its record does not tell by itself.
pub fn caveats(provenance: &Provenance) -> Vec<String> {
    let edited = "the build includes edits that were not committed";
    let all = [(provenance.is_stale, STALE), (provenance.has_edits, edited)];
    let holding = all.into_iter().filter(|(holds, _)| *holds);
    holding.map(|(_, text)| text.to_owned()).collect()
}

/// Why a verdict on its changed lines would mean nothing.
pub fn obstacle_to_gate(build: &Build) -> Option<String> {
    if build.provenance.is_stale {
        return Some(STALE.to_owned());
    }
    if let Some(gap) = build.record.gaps.first() {
        return Some(format!("the record is incomplete: {gap}"));
    }
    if build.record.tests.iter().any(|it| it.owed.is_some()) {
        return Some("tests have not run since a change that affects them".to_owned());
    }
    match &build.change {
        Err(reason) => Some(format!("the change is not known: {reason}")),
        Ok(change) => {
            let path = change.unjudged.first()?;
            Some(format!("the change to {path} is not measured"))
        }
    }
}
