//! Decides which verdicts of the last run still hold.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use anyhow::Result;
use covlens_analysis::select::{Exposure, Site};
use covlens_model::{Mutant, MutantId, ProjectPath, Record, Test, TestName, Verdict};
use covlens_runner::trials::Limit;
use covlens_store::Sources;

use super::excuses::Excused;
use super::inventory::{Entry, Inventory};
use super::journal::Journal;
use crate::Project;
use crate::impact::Impact;
use crate::snapshot::Snapshot;

#[derive(Default)]
pub struct Earlier {
    record: Record,
    mutants: HashMap<MutantId, Mutant>,
    /// The tests that could kill then, that no change since affects, and that end as they did.
    unaffected: HashSet<TestName>,
    is_all_as_before: bool,
}

impl Earlier {
    /// `texts` has those of `now`.
    pub fn load(
        project: &Project,
        now: &Record,
        texts: &mut Sources,
        slack: Duration,
    ) -> Result<Self> {
        let Some((id, mut then)) = project.store()?.last_mutated()? else {
            return Ok(Self::default());
        };
        let mutation = then.mutation.take().unwrap_or_default();
        let mut journalled = Journal::read(project, id)?;
        let mut mutants = HashMap::new();
        for mut mutant in mutation.mutants {
            mutant.verdict = journalled.remove(&mutant.id).unwrap_or(mutant.verdict);
            let ran_out_of_time = matches!(&mutant.verdict, Verdict::TimedOut { limit, .. } if limit == Limit::Time.name());
            if !ran_out_of_time || slack <= mutation.slack {
                mutants.insert(mutant.id, mutant);
            }
        }

        let mut present = Snapshot::of(now);
        present.fill_in(&project.root, &then, texts);
        let impact = Impact::of(project, &then, &present, texts, None)?;
        let outcomes: HashMap<_, _> = (now
            .tests
            .iter()
            .map(|it| ((it.name(), it.occurrence), it.outcome)))
        .collect();
        let mut unaffected: HashSet<TestName> = then.tests.iter().map(Test::name).collect();
        for (test, reason) in then.tests.iter().zip(&impact.selection.reasons) {
            let is_as_before = reason.is_none()
                && then.suite(&test.suite) == now.suite(&test.suite)
                && outcomes.get(&(test.name(), test.occurrence)) == Some(&test.outcome);
            if !is_as_before {
                unaffected.remove(&test.name());
            }
        }
        unaffected.retain(|name| !mutation.excused.contains(name));
        Ok(Self {
            mutants,
            unaffected,
            is_all_as_before: then.suites == now.suites
                && !impact.changes.iter().any(|it| it.may_matter()),
            record: then,
        })
    }

    pub fn paths(&self) -> impl Iterator<Item = &ProjectPath> {
        self.mutants.values().map(|mutant| &mutant.path)
    }

    pub fn has(&self, id: MutantId) -> bool {
        self.mutants.contains_key(&id)
    }

    pub fn witness_of(&self, id: MutantId) -> Option<&TestName> {
        self.mutants.get(&id)?.verdict.witness()
    }

    /// Gives the entries that `may_inherit` the verdicts that still hold. Returns their indexes.
    pub fn hand_down(
        &self,
        now: &Record,
        texts: &Sources,
        excused: &Excused,
        inventory: &mut Inventory,
        may_inherit: impl Fn(&usize) -> bool,
    ) -> Result<HashSet<usize>> {
        let mut holding = HashSet::new();
        let mut unnoticed = Vec::new();
        for index in (0..inventory.entries.len()).filter(may_inherit) {
            let Some(Mutant { verdict, .. }) = self.twin_of(&inventory.entries[index].mutant)
            else {
                continue;
            };
            let holds = match (verdict, verdict.witness()) {
                (_, Some(name)) => self.unaffected.contains(name) && !excused.contains_key(name),
                (Verdict::Pending | Verdict::Skipped { .. }, _) => false,
                (Verdict::Survived | Verdict::NotCovered, _) => {
                    unnoticed.push(index);
                    false
                }
                _ => self.is_all_as_before,
            };
            holding.extend(holds.then_some(index));
        }

        let names: Vec<TestName> = now.tests.iter().map(Test::name).collect();
        let possible_killers = names
            .iter()
            .map(|it| (!excused.contains_key(it)).then_some(it));
        let possible_killers: Vec<_> = possible_killers.collect();
        for (&index, exposure) in unnoticed
            .iter()
            .zip(inventory.exposures(now, texts, &unnoticed)?)
        {
            let holds =
                self.is_unchallenged(&inventory.entries[index], &exposure, &possible_killers);
            holding.extend(holds.then_some(index));
        }

        for &index in &holding {
            let mutant = &mut inventory.entries[index].mutant;
            mutant.verdict = self.mutants[&mutant.id].verdict.clone();
        }
        Ok(holding)
    }

    fn twin_of(&self, mutant: &Mutant) -> Option<&Mutant> {
        let twin = self.mutants.get(&mutant.id)?;
        let is_open = mutant.verdict == Verdict::Pending;
        (is_open && twin.surroundings == mutant.surroundings).then_some(twin)
    }

    /// Whether a mutant that went unnoticed has faced all tests that could notice it now.
    /// `names` has an entry for each of today's tests, which is `None` if it kills nothing.
    fn is_unchallenged(
        &self,
        entry: &Entry,
        exposure: &Exposure,
        names: &[Option<&TestName>],
    ) -> bool {
        let twin = &self.mutants[&entry.mutant.id];
        let Some(file) = self.record.file_index(&twin.path) else {
            return false;
        };
        let site = Site::at(&self.record, file, twin.span, entry.edit.runs_at_definition);
        let reached_then = site.reaching_tests(&self.record).into_iter();
        let reached_then: HashSet<TestName> =
            (reached_then.map(|it| self.record.tests[it as usize].name())).collect();

        let reaching = || exposure.reaching.iter().filter_map(|it| names[it as usize]);
        let dependent = || {
            exposure
                .dependent
                .iter()
                .filter_map(|it| names[it as usize])
        };
        let runs_in_program = !exposure.programs.is_empty();
        let is_reached = runs_in_program || reaching().chain(dependent()).next().is_some();
        is_reached == (twin.verdict == Verdict::Survived)
            && reaching().all(|name| reached_then.contains(name))
            && reaching()
                .chain(dependent())
                .all(|name| self.unaffected.contains(name))
            && (!runs_in_program || self.is_all_as_before)
    }
}
