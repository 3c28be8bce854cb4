//! Unites the branches of several accounts.

use std::collections::{BTreeMap, BTreeSet};

use covlens_model::{Branch, Probe, Way};

use super::{Account, Links, MIXED, index_in, sorted_set};

/// `None` if no account has measured them.
pub fn unite(accounts: &[Account], first_probe: Probe, links: &mut [Links]) -> Option<Vec<Branch>> {
    accounts.iter().find(|it| it.sketch.branches.is_some())?;
    let with_any = accounts
        .iter()
        .filter(|it| !it.sketch.all_branches().is_empty());
    let dialects = BTreeSet::from_iter(with_any.map(|it| it.sketch.dialect.as_str()));
    let is_alike =
        dialects.len() == 1 && (accounts.iter()).all(|it| dialects.contains(&*it.sketch.dialect));
    let renamed = match is_alike && !dialects.contains(MIXED) {
        true => Vec::from_iter(accounts.iter().map(|it| it.sketch.all_branches().to_vec())),
        false => as_counted(accounts),
    };
    let united = sorted_set(renamed.iter().flatten().cloned());
    for ((account, branches), links) in accounts.iter().zip(&renamed).zip(links) {
        let targets = branches
            .iter()
            .map(|it| first_probe + index_in(&united, it));
        links.extend((account.sketch.first_branch_probe()..).zip(targets));
    }
    Some(united)
}

/// Nothing tells which branch of one tool is which of another, so on each line those that were
/// taken get the lowest numbers. The union then has as many taken as the best of the tools.
fn as_counted(accounts: &[Account]) -> Vec<Vec<Branch>> {
    let mut taken: BTreeMap<(&str, &Branch), bool> = BTreeMap::new();
    for account in accounts {
        let sketch = &account.sketch;
        let reached = &account.reached[sketch.first_branch_probe() as usize..];
        for (branch, &is_taken) in sketch.all_branches().iter().zip(reached) {
            *taken.entry((&sketch.dialect, branch)).or_default() |= is_taken;
        }
    }
    let mut all = Vec::from_iter(taken);
    let mut numbers = BTreeMap::new();
    for line in all.chunk_by_mut(|(a, _), (b, _)| (a.0, a.1.line) == (b.0, b.1.line)) {
        line.sort_by_key(|&(_, is_taken)| !is_taken);
        numbers.extend(line.iter().map(|(key, _)| *key).zip(0..));
    }
    let renamed = accounts.iter().map(|Account { sketch, .. }| {
        let branches = sketch.all_branches().iter();
        Vec::from_iter(branches.map(|branch| Branch {
            line: branch.line,
            decision: 0,
            way: Way::Counted(numbers[&(&*sketch.dialect, branch)]),
        }))
    });
    renamed.collect()
}
