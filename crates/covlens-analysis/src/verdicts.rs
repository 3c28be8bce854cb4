//! Joins what mutation testing found in several records of the same sources.

use std::collections::{BTreeMap, HashSet};

use covlens_model::{Mutant, Mutation, Record, Shards, Verdict};

/// Indexes of two records whose shards are of different divisions, if there are such.
pub fn clashing_shards(records: &[Record]) -> Option<(usize, usize)> {
    let all = records.iter().enumerate();
    let mut sharded = all.filter_map(|(index, it)| Some((index, shards_of(it)?)));
    let (first, known) = sharded.next()?;
    let clash = sharded.find(|(_, it)| (it.count, it.plan) != (known.count, known.plan));
    clash.map(|(index, _)| (first, index))
}

fn shards_of(record: &Record) -> Option<&Shards> {
    record.mutation.as_ref()?.shards.as_ref()
}

fn test_names(record: &Record) -> HashSet<(&str, &str)> {
    record
        .tests
        .iter()
        .map(|it| (&*it.suite, &*it.id))
        .collect()
}

pub(crate) fn merged(records: &[Record]) -> Option<Mutation> {
    records.iter().find(|it| it.mutation.is_some())?;
    let all_tests: HashSet<_> = records.iter().flat_map(test_names).collect();
    let mut by_id: BTreeMap<_, Mutant> = BTreeMap::new();
    for record in records {
        let knows_all_tests = test_names(record).len() == all_tests.len();
        for mutant in record.mutation.iter().flat_map(|it| &it.mutants) {
            let mut mutant = mutant.clone();
            if mutant.verdict.is_detected() == Some(false) && !knows_all_tests {
                mutant.verdict = Verdict::Pending;
            }
            let known = by_id.get(&mutant.id);
            if known.is_none_or(|it| weight(&it.verdict) < weight(&mutant.verdict)) {
                by_id.insert(mutant.id, mutant);
            }
        }
    }
    let mut mutants: Vec<Mutant> = by_id.into_values().collect();
    mutants.sort_by(|a, b| (&a.path, a.span.start).cmp(&(&b.path, b.span.start)));

    let mut shards = records.iter().find_map(shards_of).cloned();
    if let Some(shards) = &mut shards {
        let all = records.iter().filter_map(shards_of);
        shards.present = all.flat_map(|it| &it.present).copied().collect();
    }
    let all = || records.iter().filter_map(|it| it.mutation.as_ref());
    Some(Mutation {
        mutants,
        is_of_all_sources: all().all(|it| it.is_of_all_sources),
        shards,
        excused: all().flat_map(|it| it.excused.clone()).collect(),
        slack: all().map(|it| it.slack).min()?,
    })
}

fn weight(verdict: &Verdict) -> (Option<bool>, bool) {
    (verdict.is_detected(), *verdict != Verdict::Pending)
}
