//! Decides which verdicts of the last run still hold.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use covlens_analysis::select::Exposure;
use covlens_model::{Mutant, MutantId, ProjectPath, Record, TestName, Verdict};
use covlens_store::Sources;

use super::excuses::{Excused, name_of};
use super::inventory::Inventory;
use super::journal::Journal;
use crate::Project;
use crate::impact::Impact;
use crate::snapshot::Snapshot;

#[derive(Default)]
pub struct Earlier {
    mutants: HashMap<MutantId, Mutant>,
    /// The tests of that time which passed, and which no change since then affects.
    unaffected: HashSet<TestName>,
    is_all_as_before: bool,
}

impl Earlier {
    /// `texts` has those of `record`.
    pub fn load(project: &Project, record: &Record, texts: &mut Sources) -> Result<Self> {
        let Some((id, mut then)) = project.store()?.last_mutated()? else {
            return Ok(Self::default());
        };
        let mut journalled = Journal::read(project, id)?;
        let mut mutants = HashMap::new();
        for mut mutant in then.mutation.take().unwrap_or_default().mutants {
            mutant.verdict = journalled.remove(&mutant.id).unwrap_or(mutant.verdict);
            mutants.insert(mutant.id, mutant);
        }

        let mut present = Snapshot::of(record);
        present.fill_in(&project.root, &then, texts);
        let impact = Impact::of(project, &then, &present, texts, None)?;
        let runs_as_before = |name: &str| then.suite(name) == record.suite(name);
        let mut unaffected: HashSet<TestName> = then.tests.iter().map(name_of).collect();
        for (test, reason) in then.tests.iter().zip(&impact.selection.reasons) {
            if reason.is_some() || !runs_as_before(&test.suite) {
                unaffected.remove(&name_of(test));
            }
        }
        let current: HashSet<TestName> = record.tests.iter().map(name_of).collect();
        unaffected.retain(|name| current.contains(name));
        Ok(Self {
            mutants,
            unaffected,
            is_all_as_before: then.suites == record.suites
                && !impact.changes.iter().any(|it| it.may_matter()),
        })
    }

    pub fn paths(&self) -> impl Iterator<Item = &ProjectPath> {
        self.mutants.values().map(|mutant| &mutant.path)
    }

    pub fn witness_of(&self, id: MutantId) -> Option<&TestName> {
        self.mutants.get(&id)?.verdict.witness()
    }

    /// Gives the entries that `may_inherit` the verdicts that still hold. Returns their indexes.
    pub fn hand_down(
        &self,
        record: &Record,
        texts: &Sources,
        excused: &Excused,
        inventory: &mut Inventory,
        may_inherit: impl Fn(&usize) -> bool,
    ) -> Result<HashSet<usize>> {
        let verdict_of = |mutant: &Mutant| {
            let earlier = self.mutants.get(&mutant.id)?;
            let is_same = earlier.surroundings == mutant.surroundings;
            (is_same && mutant.verdict == Verdict::Pending).then_some(&earlier.verdict)
        };
        let is_as_before = |name: &TestName| self.unaffected.contains(name);
        let mut holding = Vec::new();
        let mut survivors = Vec::new();
        for index in (0..inventory.entries.len()).filter(may_inherit) {
            let Some(verdict) = verdict_of(&inventory.entries[index].mutant) else {
                continue;
            };
            let holds = match (verdict, verdict.witness()) {
                (_, Some(name)) => is_as_before(name) && !excused.contains_key(name),
                (Verdict::Pending | Verdict::Skipped { .. }, _) => false,
                (Verdict::Survived | Verdict::NotCovered, _) => {
                    survivors.push(index);
                    false
                }
                _ => self.is_all_as_before,
            };
            holding.extend(holds.then_some(index));
        }

        let is_no_threat: Vec<bool> = (record.tests.iter().map(name_of))
            .map(|name| is_as_before(&name) || excused.contains_key(&name))
            .collect();
        let is_unchallenged = |exposure: &Exposure| {
            let mut tests = exposure.reaching.iter().chain(&exposure.dependent);
            tests.all(|it| is_no_threat[it as usize])
                && (exposure.programs.is_empty() || self.is_all_as_before)
        };
        let exposures = inventory.exposures(record, texts, &survivors)?;
        for (index, exposure) in survivors.into_iter().zip(exposures) {
            let was_reached =
                verdict_of(&inventory.entries[index].mutant) == Some(&Verdict::Survived);
            let counts = |it: u32| !excused.contains_key(&name_of(&record.tests[it as usize]));
            let is_reached = !exposure.programs.is_empty()
                || exposure
                    .reaching
                    .iter()
                    .chain(&exposure.dependent)
                    .any(counts);
            holding
                .extend((was_reached == is_reached && is_unchallenged(&exposure)).then_some(index));
        }

        for &index in &holding {
            let mutant = &mut inventory.entries[index].mutant;
            mutant.verdict = self.mutants[&mutant.id].verdict.clone();
        }
        Ok(holding.into_iter().collect())
    }
}
