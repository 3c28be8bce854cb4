//! The share of each file's mutants that tests detect.

use std::collections::HashMap;

use covlens_model::{
    Mutant, Mutation, ProjectPath, Ratio, Record, ReportedMutation, mutation_score,
};

/// Imported mutants count in the files that have none of `ours`.
pub fn mutation_scores<'a>(
    record: &'a Record,
    ours: Option<&'a Mutation>,
) -> HashMap<&'a ProjectPath, Ratio> {
    let reported = record.reported_mutation.iter();
    let mut scores =
        HashMap::from_iter(reported.map(|it| (&it.path, ReportedMutation::score([it]))));
    let mut own: HashMap<&ProjectPath, Vec<&Mutant>> = HashMap::new();
    for mutant in ours.iter().flat_map(|it| &it.mutants) {
        own.entry(&mutant.path).or_default().push(mutant);
    }
    scores.extend(own.into_iter().map(|(path, it)| (path, mutation_score(it))));
    scores
}
