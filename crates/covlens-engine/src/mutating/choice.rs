//! Decides which mutants a run is about.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use anyhow::{Result, bail};
use covlens_model::{ContentHash, ProjectPath, Record, Shards, Skipped};

use super::MutateOptions;
use super::inventory::Inventory;
use crate::{GitChange, Project, change, scope, sources, unmeasured};

/// The lines that are wanted of each file. `None` stands for all.
pub type Lines = BTreeMap<ProjectPath, Option<BTreeSet<u32>>>;

#[derive(Clone, Copy)]
pub struct Shard {
    /// From 1.
    number: u32,
    count: u32,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(number, count)| number.trim().parse().ok().zip(count.trim().parse().ok()));
        match numbers {
            Some((0, count @ 1..)) => Err(format!(
                "shards count from 1. In a Kubernetes indexed job, give \
                 $((JOB_COMPLETION_INDEX + 1))/{count}"
            )),
            Some((number, count @ 1..=Shards::MAX_COUNT)) if number <= count => {
                Ok(Self { number, count })
            }
            _ => Err(format!(
                "give K/N, such as 2/4, with K from 1 to N and N at most {}",
                Shards::MAX_COUNT
            )),
        }
    }
}

/// All that can be wrong with it shows before any test runs.
pub struct Choice<'a> {
    options: &'a MutateOptions,
    named: Option<BTreeSet<ProjectPath>>,
    in_git: Option<GitChange>,
}

impl<'a> Choice<'a> {
    pub fn of(project: &Project, options: &'a MutateOptions) -> Result<Self> {
        let patterns = options.paths.iter().map(|it| scope::from_root(project, it));
        let patterns = patterns.collect::<Result<Vec<_>>>()?;
        let mut named = None;
        if !patterns.is_empty() {
            let selection = sources::select(project, &patterns)?;
            if let Some(pattern) = selection.unmatched.first() {
                bail!("`{pattern}` matches no source file; give a file, a folder or a glob");
            }
            named = Some(selection.sources.into_iter().map(|it| it.path).collect());
        }
        let in_git = || GitChange::since(project, options.base.as_deref());
        Ok(Self {
            options,
            named,
            in_git: options.only_changed.then(in_git).transpose()?,
        })
    }

    /// Also gives the files that are wanted, but that the record lacks.
    pub fn lines(&mut self, project: &Project, record: &Record) -> Result<(Lines, Vec<Skipped>)> {
        let is_lacking = |path: &ProjectPath| record.file(path).is_none();
        let named = self.named.iter().flatten().filter(|it| is_lacking(it));
        let mut lacking = Vec::from_iter(named.map(unmeasured::outside));
        let mut lines: Lines = record
            .files
            .iter()
            .map(|it| (it.path.clone(), None))
            .collect();
        if let Some(named) = &self.named {
            lines.retain(|path, _| named.contains(path));
            if let Some(path) = named.first().filter(|_| lines.is_empty()) {
                bail!(
                    "{path} is not among the record's sources, as tests and ignored files are not. \
                     To mutate it all the same, record it with `covlens run --source {path}`"
                );
            }
        }
        if let Some(in_git) = self.in_git.take() {
            let change = change(project, record, in_git)?;
            let is_named = |path| self.named.as_ref().is_none_or(|it| it.contains(path));
            let skipped = change.skipped.iter();
            let skipped = skipped.filter(|it| is_lacking(&it.path) && is_named(&it.path));
            lacking = skipped.cloned().collect();
            let changed = change.files.into_iter();
            let changed = changed.filter(|file| lines.contains_key(&file.path));
            let added = changed.map(|file| (file.path, Some(file.diff.added().collect())));
            lines = added.collect();
        }
        Ok((lines, lacking))
    }

    /// Indexes of the inventory's entries, ascending. Neighbours cost about the same, so dealing
    /// them out in turn gives even shards, whatever each machine measured.
    pub fn among(&self, inventory: &Inventory, lines: &Lines) -> (Vec<usize>, Option<Shards>) {
        let entries = &inventory.entries;
        let all = (0..entries.len()).filter(|&index| inventory.is_on(&entries[index], lines));
        let all: Vec<usize> = all.collect();
        let Some(Shard { number, count }) = self.options.shard else {
            return (all, None);
        };
        let shards = Shards {
            count,
            present: [number].into(),
            plan: ContentHash::of_parts(all.iter().map(|&it| &entries[it].mutant.id.0[..])),
        };
        let own = all.into_iter().skip(number as usize - 1);
        (own.step_by(count as usize).collect(), Some(shards))
    }
}
