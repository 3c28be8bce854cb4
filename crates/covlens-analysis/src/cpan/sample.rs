//! Which reports are worth reading in full.

use std::collections::{HashMap, HashSet};

use covlens_model::cpan::{Entry, Grade, Guid, Summary};

const MOST_PASSES: usize = 60;

pub struct Sample<'a> {
    pub failures: Vec<&'a Guid>,
    pub passes: Vec<&'a Guid>,
}

impl<'a> Sample<'a> {
    /// The `top` newest failures, and passes to compare them with.
    pub fn of(summary: &'a Summary, top: usize) -> Self {
        let failures = Vec::from_iter(summary.failures().take(top));
        let passes = match failures.is_empty() {
            true => Vec::new(),
            false => passes_like(&failures, summary),
        };
        let guids = |entries: Vec<&'a Entry>| entries.into_iter().flat_map(|it| &it.guid).collect();
        Self {
            failures: guids(failures),
            passes: guids(passes),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &'a Guid> {
        self.failures.iter().chain(&self.passes).copied()
    }
}

/// A pass with the system and Perl of a failure shows best what else differs, so those come
/// first. No such pair gets a second pass before each has had one.
fn passes_like<'a>(failures: &[&Entry], summary: &'a Summary) -> Vec<&'a Entry> {
    let failing: HashSet<_> = failures.iter().map(|it| platform(it)).collect();
    let mut seen = HashMap::new();
    let mut ranked = Vec::new();
    for entry in &summary.entries {
        if entry.grade == Grade::Pass && entry.guid.is_some() {
            let turn: &mut usize = seen.entry(platform(entry)).or_default();
            ranked.push(((*turn, !failing.contains(&platform(entry))), entry));
            *turn += 1;
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    let passes = ranked.into_iter().map(|(_, entry)| entry);
    passes.take(MOST_PASSES).collect()
}

fn platform(entry: &Entry) -> (&str, Option<&str>) {
    (&entry.osname, entry.perl.as_ref().map(|it| it.as_str()))
}
