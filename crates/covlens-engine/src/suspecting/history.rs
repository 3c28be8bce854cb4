//! Finds the lines that have changed since the failing tests last passed.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use covlens_analysis::LineDiff;
use covlens_analysis::suspects::Case;
use covlens_model::{Outcome, Test};
use covlens_store::{RecordId, Store};

use crate::{Project, portable};

/// Which tests passed in an earlier record. The last marks a time before the fault best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Passed {
    /// It has none of the tests that fail now, and no others fail in it.
    Others,
    Some,
    /// Those that it has all passed.
    All,
}

pub fn note_changes(project: &Project, case: &mut Case) -> Result<()> {
    let store = project.store()?;
    let Some(id) = last_passing(project, &store, &case.failing)? else {
        return Ok(());
    };
    let Some(earlier) = store.listing(id)? else {
        return Ok(());
    };
    let sources = earlier.files.sources.iter().map(|it| (&it.path, it.source));
    let inputs = earlier.files.inputs.iter().flatten();
    let hashes: HashMap<_, _> = inputs.map(|it| (&it.path, None)).chain(sources).collect();
    for &index in &case.files {
        let file = &case.record.files[index];
        let (old, new) = match (hashes.get(&file.path), file.source) {
            (None, Some(now)) => (Vec::new(), store.source(now)?),
            (Some(&Some(then)), Some(now)) if then != now => {
                (store.source(then)?, store.source(now)?)
            }
            _ => continue,
        };
        case.changed.insert(index, changed_lines(&old, &new));
    }
    Ok(())
}

/// With the lines on both sides of a removal.
fn changed_lines(old: &[u8], new: &[u8]) -> BTreeSet<u32> {
    let hunks = LineDiff::between(old, new).hunks.into_iter();
    let ranges = hunks.map(|hunk| match hunk.new.is_empty() {
        true => hunk.new.start - 1..hunk.new.start + 1,
        false => hunk.new,
    });
    ranges.flatten().collect()
}

fn last_passing(project: &Project, store: &Store, failing: &[&Test]) -> Result<Option<RecordId>> {
    let local = |test: &Test| portable::local_test_id(&project.root, &test.id);
    let failing: HashSet<String> = failing.iter().map(|it| local(it)).collect();
    let mut best = None;
    for id in store.ids()?.into_iter().skip(1) {
        let tests = store.tests(id)?;
        let same = Vec::from_iter(tests.iter().filter(|it| failing.contains(&local(it))));
        let has_passed = |test: &&Test| test.outcome == Outcome::Passed && !test.is_due();
        let fitness = match same.iter().copied().filter(has_passed).count() {
            0 if tests.is_empty() || tests.iter().any(Test::is_due) => continue,
            0 => Passed::Others,
            passed if passed < same.len() => Passed::Some,
            _ => Passed::All,
        };
        if best.is_none_or(|(so_far, _)| fitness > so_far) {
            best = Some((fitness, id));
        }
        if fitness == Passed::All {
            break;
        }
    }
    Ok(best.map(|(_, id)| id))
}
