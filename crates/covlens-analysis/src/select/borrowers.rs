//! Where probes show that a test fills a cache of its own, only the other tests can share one.

use covlens_model::{FileRecord, Hits, Keeper, Probe, Record, Sharing};

/// The tests that may get at a value which another test left in the keeper. `None` if probes
/// cannot tell them from its other users.
pub fn of(record: &Record, file: &FileRecord, keeper: &Keeper) -> Option<Vec<usize>> {
    let (asking, making) = match &keeper.sharing {
        Sharing::Unknown => return None,
        Sharing::SingleValue => {
            let guard = file.outline.statement_at(keeper.span.start)?.probe;
            let store = keeper.probe.filter(|&it| it != guard);
            (slots(file, [guard]), slots(file, store))
        }
        Sharing::PerObject { creations } => {
            let creations = slots(file, creations.iter().copied());
            // An object from outside of tests may serve those that have their own as well.
            let mut groups = record.groups.iter();
            if groups.any(|group| !group.hits.is_disjoint(&creations)) {
                return None;
            }
            (methods_beside(file, keeper)?, creations)
        }
    };
    let borrows = |hits: &Hits| !hits.is_disjoint(&asking) && hits.is_disjoint(&making);
    let tests = (0..).zip(&record.tests);
    let borrowers = tests.filter(|(_, test)| borrows(&test.hits));
    Some(borrowers.map(|(index, _)| index).collect())
}

fn methods_beside(file: &FileRecord, keeper: &Keeper) -> Option<Hits> {
    let own = file.outline.function_at(keeper.span.start)?;
    let owner = &own.name[..=own.name.find('.')?];
    let functions = file.outline.functions.iter();
    let methods = functions.filter(|it| it.name.starts_with(owner));
    Some(slots(file, methods.map(|it| it.probe)))
}

fn slots(file: &FileRecord, probes: impl IntoIterator<Item = Probe>) -> Hits {
    probes.into_iter().map(|it| file.first_slot + it).collect()
}
