//! Finds common ground between different accounts of one file.

mod branches;
mod code;
mod functions;
mod of_outline;

use covlens_model::{Code, Probe, Sketch, Totals};

pub(crate) use of_outline::sketch_of;

/// The dialect of what several have in common.
pub(crate) const MIXED: &str = "mixed";

/// One account of a file.
pub struct Account {
    pub sketch: Sketch,
    /// For each probe.
    pub reached: Vec<bool>,
}

/// Pairs of a probe of an account and one of the united sketch that tells of the same code.
pub type Links = Vec<(Probe, Probe)>;

pub struct United {
    pub sketch: Sketch,
    /// For each account.
    pub links: Vec<Links>,
}

/// The finest sketch that all accounts can be expressed in, whatever their order.
pub fn unite(accounts: &[Account]) -> United {
    let summary_of = |account: &Account| match account.sketch.code {
        Code::Summary(totals) => Some(totals),
        _ => None,
    };
    let united = unite_details(accounts);
    // Nothing says how far a summary overlaps with others, so the best is all that is certain.
    let Some(summary) = accounts.iter().filter_map(summary_of).max() else {
        return united;
    };
    let has_details = accounts.iter().any(|it| summary_of(it).is_none());
    if has_details && covered(united.totals(accounts)) >= covered(summary) {
        return united;
    }
    United {
        sketch: Sketch {
            dialect: MIXED.to_owned(),
            code: Code::Summary(summary),
            ..Sketch::default()
        },
        links: vec![Links::new(); accounts.len()],
    }
}

fn covered(totals: Totals) -> Option<u64> {
    Some(totals.lines.or(totals.statements)?.covered)
}

fn unite_details(accounts: &[Account]) -> United {
    let mut links = vec![Links::new(); accounts.len()];
    let sketches = accounts.iter().map(|it| &it.sketch);
    let detailed = Vec::from_iter(sketches.filter(|it| !matches!(it.code, Code::Summary(_))));
    let mut dialects = detailed.iter().map(|it| it.dialect.as_str());
    let first = dialects.next().unwrap_or(MIXED);
    let is_alike = first != MIXED && dialects.all(|it| it == first);
    let mut sketch = Sketch {
        dialect: if is_alike { first } else { MIXED }.to_owned(),
        code: code::unite(accounts, &mut links),
        lacks_missed_lines: detailed.iter().all(|it| it.lacks_missed_lines),
        ..Sketch::default()
    };
    if sketch.code != Code::Unknown {
        let first_probe = sketch.first_branch_probe();
        sketch.branches = branches::unite(accounts, first_probe, &mut links);
    }
    sketch.functions = functions::unite(accounts, sketch.first_function_probe(), &mut links);
    United { sketch, links }
}

impl United {
    fn totals(&self, accounts: &[Account]) -> Totals {
        let mut reached = vec![false; self.sketch.probe_count() as usize];
        for (account, links) in accounts.iter().zip(&self.links) {
            for &(from, to) in links {
                reached[to as usize] |= account.reached[from as usize];
            }
        }
        self.sketch.totals(|probe| Some(reached[probe as usize]))
    }
}

fn sorted_set<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut set = Vec::from_iter(items);
    // A stable sort merges the runs that are sorted already.
    set.sort();
    set.dedup();
    set
}

/// Of an item that the set is known to hold.
fn index_in<T: Ord>(set: &[T], item: &T) -> Probe {
    set.partition_point(|it| it < item) as Probe
}
