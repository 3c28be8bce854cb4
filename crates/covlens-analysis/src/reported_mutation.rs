//! Joins what other tools' mutation testing found.

use std::collections::BTreeMap;

use covlens_model::{ProjectPath, ReportedMutation};

/// Of two results for one mutant, the one in which the tests did better stands.
pub fn join_mutation(files: impl IntoIterator<Item = ReportedMutation>) -> Vec<ReportedMutation> {
    let mut by_path: BTreeMap<ProjectPath, ReportedMutation> = BTreeMap::new();
    for file in files {
        let Some(known) = by_path.get_mut(&file.path) else {
            by_path.insert(file.path.clone(), file);
            continue;
        };
        known.source = known.source.max(file.source);
        known.text = known.text.take().max(file.text);
        known.language = file.language.max(std::mem::take(&mut known.language));
        known.mutants.extend(file.mutants);
    }
    for file in by_path.values_mut() {
        file.mutants.sort_by(|a, b| b.cmp(a));
        file.mutants.dedup_by(|later, first| {
            later.compare_change(first).is_eq() && later.occurrence == first.occurrence
        });
        file.mutants.reverse();
    }
    by_path.into_values().collect()
}
