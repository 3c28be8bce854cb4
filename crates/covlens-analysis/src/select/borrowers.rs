//! Where probes show that a test fills a cache of its own, only the other tests can share one.

use std::collections::HashSet;

use covlens_model::{FileRecord, Hits, Keeper, Probe, Record, Sharing, Test};

/// The tests that may get at a value which another test left in the keeper. `None` if probes
/// cannot tell them from its other users.
pub fn of(record: &Record, file: &FileRecord, keeper: &Keeper) -> Option<Vec<usize>> {
    let (asking, making) = match &keeper.sharing {
        Sharing::Unknown | Sharing::Replaced => return None,
        Sharing::SingleValue => {
            let guard = file.outline.places().statement_at(keeper.span.start)?.probe;
            let store = keeper.probe.filter(|&it| it != guard);
            (slots(file, [guard]), slots(file, store))
        }
        Sharing::PerObject { creations } => {
            let creations = slots(file, creations.iter().copied());
            (methods_beside(file, keeper)?, creations)
        }
    };
    let tests = (0..).zip(&record.tests);
    let mut askers: Vec<_> = tests
        .filter(|(_, it)| !it.hits.is_disjoint(&asking))
        .collect();
    let makes_none = |test: &Test| test.hits.is_disjoint(&making);

    // An object from outside of tests that serves one of them may serve those with their own too.
    let is_common = |group: &u32| {
        keeper.sharing != Sharing::SingleValue
            && !record.groups[*group as usize].hits.is_disjoint(&making)
    };
    let served = askers.iter().filter(|(_, test)| makes_none(test));
    let served: HashSet<u32> = served.map(|(_, it)| it.group).filter(is_common).collect();
    askers.retain(|(_, test)| makes_none(test) || served.contains(&test.group));
    Some(askers.into_iter().map(|(index, _)| index).collect())
}

fn methods_beside(file: &FileRecord, keeper: &Keeper) -> Option<Hits> {
    let own = file.outline.places().function_at(keeper.span.start)?;
    let owner = &own.name[..=own.name.find('.')?];
    let functions = file.outline.functions.iter();
    let methods = functions.filter(|it| it.name.starts_with(owner));
    Some(slots(file, methods.map(|it| it.probe)))
}

fn slots(file: &FileRecord, probes: impl IntoIterator<Item = Probe>) -> Hits {
    probes.into_iter().map(|it| file.first_slot + it).collect()
}
