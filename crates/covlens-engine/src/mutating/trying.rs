//! Has mutants tried, and takes in the verdicts.

use std::collections::BTreeSet;
use std::sync::Mutex;

use anyhow::{Result, bail};
use covlens_model::Verdict;

use super::excuses::{Excuse, Excused};
use super::inventory::Inventory;
use super::journal::Journal;
use super::reuse::Earlier;
use super::workshop::Workshop;
use crate::{Progress, portable};

pub struct Trials<'a> {
    pub workshop: Workshop<'a>,
    pub progress: &'a dyn Progress,
    pub journal: &'a Journal,
}

impl Trials<'_> {
    /// Finds verdicts for the `open` entries.
    pub fn run(
        &self,
        inventory: &mut Inventory,
        open: &[usize],
        earlier: &Earlier,
        excused: &mut Excused,
        warnings: &mut BTreeSet<String>,
    ) -> Result<()> {
        let Workshop {
            project,
            record,
            texts,
            ..
        } = self.workshop;
        self.progress
            .announce(&format!("mutants to try: {}", open.len()));
        let mut candidates = inventory.candidates(record, texts, open)?;
        for candidate in &mut candidates {
            candidate.last_killer = earlier.witness_of(candidate.mutant.id);
        }

        let verdicts = Mutex::new(Vec::new());
        let report = |index: usize, mut verdict| {
            if let Verdict::Killed { message, .. }
            | Verdict::DidNotCompile { message }
            | Verdict::Skipped {
                reason: message, ..
            } = &mut verdict
            {
                *message = self.as_stored(message);
            }
            self.journal.note(candidates[index].mutant.id, &verdict)?;
            self.progress.step();
            let mut verdicts = verdicts.lock().expect("no panic under this lock");
            verdicts.push((open[index], verdict));
            Ok(())
        };
        let summary = self.workshop.with_setting(excused, warnings, |setting| {
            self.progress.begin("Trying mutants", open.len());
            let summary = covlens_mutate::try_all(setting, &candidates, &report);
            self.progress.end();
            summary
        })?;
        if let Some(path) = self.workshop.edited_file()? {
            self.journal.discard()?;
            bail!("{path} changed while mutants were being tried; run this again");
        }

        for (index, verdict) in verdicts.into_inner().expect("no panic under this lock") {
            inventory.entries[index].mutant.verdict = verdict;
        }
        excused.extend(summary.flaky.into_iter().map(|name| (name, Excuse::Flaky)));
        warnings.extend(summary.order_dependent.iter().map(|name| {
            let id = portable::local_test_id(&project.root, &name.id);
            format!(
                "{id} fails by itself, so mutants that it reaches need slow runs of its whole suite"
            )
        }));
        Ok(())
    }

    fn as_stored(&self, message: &str) -> String {
        const MAX_CHARACTERS: usize = 1000;
        let message = portable::text(&self.workshop.project.root, message.trim());
        message.chars().take(MAX_CHARACTERS).collect()
    }
}
