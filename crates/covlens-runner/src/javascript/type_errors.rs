//! Recognises a run that ended because ts-jest or ts-node rejected a file.

use covlens_model::Outcome;

use crate::Observed;

/// The name of the error that both throw.
const ERROR_NAME: &str = "TSError";

/// A test that ran may print or throw such an error as part of its work.
pub fn find(observed: &Observed, output: &str) -> Option<String> {
    let unrun = observed
        .tests
        .iter()
        .filter(|it| it.outcome == Outcome::Error);
    let messages = unrun.filter_map(|it| it.message.as_deref());
    let mut complaints = messages.chain(observed.tests.is_empty().then_some(output));
    complaints.find_map(|text| {
        let (_, complaint) = text.split_once(ERROR_NAME)?;
        let line = complaint.lines().find(|line| line.contains("error TS"))?;
        Some(line.trim_start_matches([':', ' ']).to_owned())
    })
}
